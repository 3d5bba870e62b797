"""Every page in Chromium, with GPT-2: a click, a new prompt, hovering and animation.

Clicks go back and forth between two screens, so after the first two none needs a new trace. Each
is followed by one on an empty Streamlit page, which is the floor.
"""

import argparse
import shutil
import statistics
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlencode

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.goals import at_most, milliseconds
from benchmarks.timing import unseen_text
from tests.browser.driving import free_port, running, serving, settled
from transformer_core.checkpoints.catalogue import CATALOGUE
from transformer_core.places import APP
from transformer_core.runtime.models import load_vocabulary

MUST, GOAL = 3, 2  # times the floor
LENGTHS = (12, 256)
WARM_UP = 2  # clicks
STEPPING = ('.transport button:text-is("Next")', '.transport button:text-is("Back")')


def _two(selector: str) -> tuple[str, str]:
    return f"{selector} >> nth=1", f"{selector} >> nth=0"


# The page's address: what to click, in turn.
CLICKS = {
    "": STEPPING,
    "tokens": _two(".st-key-control_tokens_under button"),
    "embeddings": _two(".gf-prompt-tokens .token"),
    "attention": _two(".gf-attention .thumbnail"),
    "residual": _two(".gf-token-picker .token"),
    "generate": (".transport .primary", STEPPING[1]),
    "what-if": _two(".st-key-control_what_if_view button"),
    "tasks": _two(".gf-tasks-blank .word"),
    "models": _two(".st-key-control_models_view button"),
    "lessons": _two(".gf-lesson .dot"),
    "by-hand": (".st-key-control_by_hand_causal input",) * 2,
    "train": _two(".gf-train-exercises .card"),
}
WITHOUT_PROMPT = ("lessons", "by-hand", "train")
SETTINGS = {"model": "gpt2", "temperature": 0, "lessons.lesson": "01-one-token-at-a-time"}


class Tab:
    def __init__(self, browser: Browser) -> None:
        self.page: Page = browser.new_page(viewport={"width": 1280, "height": 720})
        self.page.add_init_script(path=Path(__file__).with_name("repaint.js"))
        self.sent = 0  # messages to the server
        self.page.on("websocket", lambda socket: socket.on("framesent", self._count))

    def click(self, selector: str) -> tuple[float, float]:
        """Seconds to the repaint, and to the server's answer."""
        painted, heard = self.page.locator(selector).evaluate("(it) => clocks.click(it)")
        return painted / 1e3, heard / 1e3

    def type(self, text: str) -> float:
        box = self.page.get_by_label("Prompt", exact=True)
        return box.evaluate("(box, text) => clocks.type(box, text)", text)[0] / 1e3

    def animation(self) -> tuple[float | None, int]:
        """Wait for it to end. Gives its frames a second, if there was one, and messages sent."""
        before = self.sent
        return self.page.evaluate("clocks.animation()"), self.sent - before

    def hover(self) -> tuple[float, int]:
        """Across the page and back. Gives frames a second, and messages sent."""
        before = self.sent
        self.page.mouse.move(60, 200)
        self.page.evaluate("clocks.startPointing()")
        for x, y in ((1220, 420), (60, 640)):
            self.page.mouse.move(x, y, steps=15)
        rate = self.page.evaluate("clocks.stopPointing()")
        self.page.mouse.move(0, 0)
        return rate, self.sent - before

    def _count(self, _frame: object) -> None:
        self.sent += 1


def prompt_for(path: str, length: int) -> str:
    """Generate needs room for one more token, and Tasks needs a blank."""
    vocabulary = load_vocabulary(CATALOGUE["gpt2"])
    if path == "tasks":
        return f"{unseen_text(vocabulary, length - 3)} ___ now"
    return unseen_text(vocabulary, length - (path == "generate"))


def measure(tab: Tab, floor: Tab, path: str, length: int, rounds: int) -> tuple[str, int]:
    """Prints the click. Gives a line about the rest, and the messages that should not be sent."""
    ours, empty, animations, sent = [], [], [], 0
    for turn in range(WARM_UP + rounds):
        ours.append(tab.click(CLICKS[path][turn % 2]))
        rate, messages = tab.animation()
        animations += [rate] if rate else []
        sent += messages
        empty.append(floor.click('[data-testid="stButton"] button')[0])
    click, server = map(statistics.median, zip(*ours[WARM_UP:], strict=True))
    least = statistics.median(empty[WARM_UP:])
    where = f"/{path}" + f", {length} tokens" * (path not in WITHOUT_PROMPT)
    detail = f"{milliseconds(click)}; empty page {milliseconds(least)}"
    detail += f"; our server answers after {milliseconds(server)}"
    at_most(f"A click on {where}", click / least, MUST, GOAL, detail)

    hovering, messages = tab.hover()
    said = f"{where:28} hover {hovering:3.0f} frames/s"
    if animations:
        said += f", animation {statistics.median(animations):3.0f} frames/s"
    if path not in WITHOUT_PROMPT:
        typed = [tab.type(prompt_for(path, length)) for _ in range(max(1, rounds // 3))]
        said += f", new prompt to repaint {milliseconds(statistics.median(typed))}"
    if faults := tab.page.locator('.gf-notice.refusal, [data-testid="stException"]').all():
        raise SystemExit(f"{where} did not draw: {faults[0].inner_text()}")
    return said, sent + messages


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", nargs="+", choices=CLICKS, default=CLICKS, metavar="PATH")
    parser.add_argument("--rounds", type=int, default=10, help="timed clicks on each page")
    options = parser.parse_args(arguments)

    port, script = free_port(), Path(__file__).with_name("empty_page.py")
    command = [sys.executable, "-m", "streamlit", "run", script, f"--server.port={port}"]
    with (
        serving() as address,
        running(command, port, cwd=APP, stdout=subprocess.DEVNULL) as empty,  # with our config
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        tab, floor, rest = Tab(browser), Tab(browser), []
        floor.page.goto(empty)
        for path in options.pages:
            for length in LENGTHS[:1] if path in WITHOUT_PROMPT else LENGTHS:
                query = SETTINGS | {"text": prompt_for(path, length)}
                tab.page.goto(f"{address}/{path}?{urlencode(query)}")
                settled(tab.page)
                rest.append(measure(tab, floor, path, length, options.rounds))
    print(*(said for said, _ in rest), sep="\n")
    sent = sum(messages for _, messages in rest)
    at_most("Server calls while hovering and animating", sent, 0, None, "goal: 60 frames/s", "")


if __name__ == "__main__":
    main()
