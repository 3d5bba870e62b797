"""A class on one server: many at once, a long lesson, and short requests beside long ones.

It starts `glassformer --classroom` on loopback. Every visitor holds a real Streamlit session.
"""

import argparse
import asyncio
import statistics
import subprocess
import sys
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

import psutil
from websockets.exceptions import WebSocketException

from benchmarks.answers import Answers
from benchmarks.goals import at_least, at_most, milliseconds
from benchmarks.timing import unseen_text
from benchmarks.visitor import Screen, Visitor
from tests.browser.driving import free_port, running
from transformer_core.checkpoints import catalogue
from transformer_core.runtime.models import load_vocabulary

SHORT, LONGER, LONGEST = 12, 64, 256  # tokens
WRITTEN = 32  # tokens that each visitor generates
PLAY_PAUSE = 0.45  # seconds, as in views/generate.js
EVERY = 10  # seconds between one student's prompts in a lesson
CHECKED = 10  # in a lesson, every answer's tokens are checked, and the numbers of one in this many
PAUSE = 0.15  # seconds between the requests of a student who is timed alone
SAMPLES = 10  # of the server's memory in a lesson
GIGABYTE = 1e9


class Room:
    def __init__(self, address: str, answers: Answers) -> None:
        self.address, self.model, self.answers = address, answers.model, answers
        self.vocabulary = load_vocabulary(catalogue.find(self.model))

    def text(self, length: int = SHORT) -> str:
        return unseen_text(self.vocabulary, length)

    @asynccontextmanager
    async def visitors(
        self, count: int, page: str = "", **settings: object
    ) -> AsyncIterator[list[Visitor]]:
        arriving = (
            Visitor.arrive(self.address, page, model=self.model, **settings) for _ in range(count)
        )
        present = await asyncio.gather(*arriving)
        try:
            yield present
        finally:
            await asyncio.gather(*(visitor.leave() for visitor in present))

    async def alone(self, visitor: Visitor, count: int) -> list[float]:
        """How long one visitor waits for each of some new short prompts."""
        waits = []
        for text in [self.text() for _ in range(count)]:
            await asyncio.sleep(PAUSE)
            self.answers.note_prediction(text, await visitor.type(text))
            waits.append(visitor.screen.seconds)
        return waits


async def at_once(room: Room, options: argparse.Namespace) -> None:
    async def timed(visitors: list[Visitor], length: int, together: bool) -> float:
        asked = {visitor: room.text(length) for visitor in visitors}
        started = time.perf_counter()
        if together:
            await asyncio.gather(*(visitor.type(text) for visitor, text in asked.items()))
        else:
            for visitor, text in asked.items():
                await visitor.type(text)
        taken = time.perf_counter() - started
        for visitor, text in asked.items():
            room.answers.note_prediction(text, visitor.screen)
        return taken

    async with room.visitors(options.burst) as visitors:
        for length, must, goal in ((SHORT, 2, 3), (LONGER, None, None)):
            rounds = [
                (await timed(visitors, length, True), await timed(visitors, length, False))
                for _ in range(options.rounds)
            ]
            together, in_turn = map(statistics.median, zip(*rounds, strict=True))
            work = f"{len(visitors)} prompts at once, {length} tokens"
            detail = f"{together:.2f} s; one after another {in_turn:.2f} s"
            at_least(work, in_turn / together, must, goal, detail)


async def generating(room: Room, options: argparse.Namespace) -> None:
    """Quick presses of Step add up to 16 in one request. Play asks for one, and then pauses."""

    async def write(visitor: Visitor, stride: int, pause: float) -> None:
        for length in range(stride, WRITTEN + 1, stride):
            await visitor.send("generate", to=length)
            await asyncio.sleep(pause)

    async def rate(visitors: list[Visitor], stride: int, pause: float) -> float:
        asked = {visitor: room.text() for visitor in visitors}
        await asyncio.gather(*(visitor.type(text) for visitor, text in asked.items()))
        started = time.perf_counter()
        await asyncio.gather(*(write(visitor, stride, pause) for visitor in visitors))
        taken = time.perf_counter() - started
        made = (room.answers.note_generation(text, one.screen) for one, text in asked.items())
        return sum(made) / taken

    async with room.visitors(options.writers, "generate", temperature=0) as visitors:
        for stride, pause in ((16, 0.0), (1, 0.0), (1, PLAY_PAUSE)):
            rounds = [
                (await rate(visitors, stride, pause), await rate(visitors[:1], stride, pause))
                for _ in range(options.rounds)
            ]
            many, one = map(statistics.median, zip(*rounds, strict=True))
            work = f"{len(visitors)} generating at once, {stride} a request" + ", as Play" * bool(
                pause
            )
            at_least(work, many / one, 4, 8, f"{many:.1f} tokens a second; one user {one:.1f}")


async def beside(room: Room, options: argparse.Namespace) -> None:
    """One student's short prompts, while another keeps the server busy."""

    async def long_prompts(other: Visitor) -> Screen:
        return await other.type(await asyncio.to_thread(room.text, LONGEST))

    async def sweeps(other: Visitor) -> Screen:
        return await other.type(room.text())

    async def training(other: Visitor) -> Screen:
        """The page asks for the board twice a second."""
        if "train.learn" not in other.screen.link:
            return await other.click("train_start")
        await asyncio.sleep(0.5)
        return await other.rerun()

    jobs: dict[str, tuple[Callable[[Visitor], Awaitable[Screen]], str, dict[str, object]]] = {
        f"{LONGEST}-token prompts": (long_prompts, "", {}),
        "sweeps of every head": (sweeps, "what-if", {"what_if.view": "heads"}),
        "a training run": (training, "train", {"train.steps": 2000, "train.size": "large"}),
    }
    for name, (job, page, settings) in jobs.items():
        async with room.visitors(1) as (student,), room.visitors(1, page, **settings) as (other,):
            quiet = statistics.median(await room.alone(student, 5 * options.rounds))
            await job(other)
            timed = asyncio.create_task(room.alone(student, 5 * options.rounds))
            while not timed.done():
                room.answers.errors += (await job(other)).problems()
            if job is training:
                await other.click("train_end")
        waits = timed.result()
        usual = statistics.median(waits)
        detail = f"{milliseconds(usual)}, at worst {milliseconds(max(waits))}"
        work = f"A short prompt beside {name}"
        at_most(work, usual / quiet, None, None, f"{detail}; alone {milliseconds(quiet)}")


async def lesson(room: Room, options: argparse.Namespace) -> None:
    """A prompt that falls due while its student is still waiting counts from when it was due."""
    seconds, waits = options.minutes * 60, []

    async def study(visitor: Visitor, texts: list[str], first: float) -> None:
        try:
            for turn, text in enumerate(texts):
                due = first + turn * EVERY
                await asyncio.sleep(due - time.perf_counter())
                screen = await visitor.type(text)
                waits.append(time.perf_counter() - due)
                room.answers.note_prediction(text, screen, numbers=turn % CHECKED == 0)
        except (WebSocketException, LookupError, TimeoutError) as error:
            room.answers.errors.append(repr(error))

    async def watch_memory() -> list[float]:
        samples = []
        for _ in range(SAMPLES):
            await asyncio.sleep(seconds / SAMPLES)
            samples.append(_memory())
        return samples

    async with room.visitors(options.users) as visitors:
        turns = max(1, round(seconds / EVERY))
        texts = [[room.text() for _ in range(turns)] for _ in visitors]
        lone = _p95(await room.alone(visitors[0], 10 * options.rounds))
        errors, started = len(room.answers.errors), time.perf_counter()
        watching = asyncio.create_task(watch_memory())
        starts = [started + EVERY * place / len(visitors) for place in range(len(visitors))]
        await asyncio.gather(*map(study, visitors, texts, starts))
        memory = await watching

    work = f"{len(visitors)} users for {options.minutes:g} min"
    errors = len(room.answers.errors) - errors
    at_most(f"{work}: errors", errors, 0, None, f"in {len(waits):,} prompts", "")
    over_time = " ".join(f"{sample:.2f}" for sample in memory)
    at_most(f"{work}: most memory", max(memory), 2.5, None, f"over time: {over_time}", " GB")
    detail = f"{milliseconds(_p95(waits))}, median {milliseconds(statistics.median(waits))}"
    detail += f"; a lone user's p95 {milliseconds(lone)}"
    at_most(f"{work}: p95 wait", _p95(waits) / lone, None, 4, detail)


def _p95(waits: list[float]) -> float:
    return sorted(waits)[int(0.95 * len(waits))]


def _memory() -> float:
    """Gigabytes that the server and its launcher hold."""
    return sum(one.memory_info().rss for one in psutil.Process().children(True)) / GIGABYTE


PARTS = {"burst": at_once, "generate": generating, "beside": beside, "lesson": lesson}


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--model", default="gpt2", help="a decoder of the catalogue, on disk")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--burst", type=int, default=60, help="users who send a prompt at once")
    parser.add_argument("--writers", type=int, default=16, help="users who generate at once")
    parser.add_argument("--users", type=int, default=200, help="in the lesson")
    parser.add_argument("--minutes", type=float, default=5, help="of the lesson")
    options = parser.parse_args(arguments)

    answers = Answers(options.model)
    for part in options.only:  # each on a new server, so that none inherits another's memory
        port = free_port()
        command = [sys.executable, "-m", "transformer_core.cli", "--no-browser", f"--port={port}"]
        command += ["--classroom", "--listen", "127.0.0.1"]
        with running(command, port, stdout=subprocess.DEVNULL) as address:
            asyncio.run(PARTS[part](Room(address, answers), options))
    print(f"Checking {len(answers.predicted) + len(answers.generated):,} answers", flush=True)
    if faults := answers.errors + [f"A wrong answer to {text!r}" for text in answers.wrong()]:
        raise SystemExit("\n".join([f"{len(faults)} faults, starting with:", *faults[:5]]))
    print("Every user got their own right answer.")


if __name__ == "__main__":
    main()
