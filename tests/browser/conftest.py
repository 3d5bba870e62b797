"""The real app in a real browser."""

import os
import shutil
from urllib.parse import urlencode, urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.driving import NOTE_REQUESTS, serving, settled
from tests.references import unavailable

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    path = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, names)), None)
    if not path:
        unavailable("needs Chromium: put it on PATH, or set CHROMIUM to its path")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture(scope="session")
def server():
    with serving() as address:
        yield address


@pytest.fixture
def browse(browser, server):
    """browse("generate", text="Hi") opens that link at 1280×720. The model defaults to tiny-gpt.

    A script error, a Python exception or a request to another host fails the test.
    """
    contexts, faults = [], []

    def open_link(path="", *, at=server, context=None, **query):
        options = {"viewport": {"width": 1280, "height": 720}} | (context or {})
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.add_init_script(NOTE_REQUESTS)
        page.on("pageerror", lambda error: faults.append(error.stack or error.message))
        page.on("request", lambda request: outside(request.url) and faults.append(request.url))
        settings = {k: v for k, v in ({"model": "tiny-gpt"} | query).items() if v is not None}
        page.goto(f"{at}/{path}?{urlencode(settings)}")
        return settled(page)

    yield open_link
    for context in contexts:
        faults += context.pages[0].get_by_test_id("stException").all_inner_texts()
        context.close()
    assert not faults


def outside(url):
    return urlsplit(url).scheme.startswith("http") and urlsplit(url).hostname != "127.0.0.1"
