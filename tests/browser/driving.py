"""Starting the app, and doing what a student does."""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import expect

from transformer_core.commands.network import listening


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def serving(*arguments, command=(sys.executable, "-m", "transformer_core.cli"), cwd=None, **env):
    port = free_port()
    whole = [*command, "--no-browser", "--port", str(port), *arguments]
    return running(whole, port, env=os.environ | env, cwd=cwd)


@contextmanager
def running(command, port, **options):
    """Any server that listens on that port of this machine, for as long as the block lasts."""
    with subprocess.Popen(command, **options) as process:
        try:
            deadline = time.monotonic() + 120
            while not listening(port):
                assert process.poll() is None, "the server ended"
                assert time.monotonic() < deadline, "the server did not start"
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.terminate()


# The server says nothing of a quick run until it has ended, so the page looks idle meanwhile.
NOTE_REQUESTS = """window.WebSocket = class extends WebSocket {
  send(message) {
    const asked = (window.askedAt = performance.now());
    const answered = () => window.askedAt === asked && delete window.askedAt;
    this.addEventListener("message", () => setTimeout(answered, 30), { once: true });
    super.send(message);
  }
}"""
ANSWERED = "!window.askedAt || performance.now() - askedAt > 2000"  # some requests get no answer


def settled(page):
    """Wait until a run of the script has drawn something and ended."""
    expect(page.get_by_test_id("stHeaderLogo")).to_be_visible(timeout=90_000)
    page.wait_for_function(ANSWERED)
    idle = expect(page.get_by_test_id("stApp"))
    idle.to_have_attribute("data-test-script-state", "notRunning", timeout=90_000)
    views = """[class*="st-key-view_"]:not(:has(.gf[aria-busy="false"]))"""
    expect(page.locator(f'[data-testid="stSkeleton"], {views}')).to_have_count(0)
    return page


def type_prompt(page, text):
    page.get_by_label("Prompt", exact=True).fill(text)
    page.keyboard.press("Enter")


def go_to(page, title, section=None):
    if section:
        page.get_by_role("navigation").get_by_role("button", name=section).click()
    page.locator("a:visible").get_by_text(title, exact=True).click()
    expect(page).to_have_title(f"{title} · Glassformer")
    return settled(page)


def link_of(page):
    return dict(parse_qsl(urlsplit(page.evaluate("location.href")).query))


def scrolls(page):
    return page.get_by_test_id("stMain").evaluate("main => main.scrollHeight > main.clientHeight")
