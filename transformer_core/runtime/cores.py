"""Which threads compute on every core.

PyTorch starts a team of helpers for each thread that computes, and every click is a new thread.
Starting a team takes longer than a click's own arithmetic, and many teams slow each other down.
So threads hand large work to one lasting thread, whose team is always ready.
"""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial, wraps
from queue import SimpleQueue
from typing import Any, ParamSpec, TypeVar

import torch

from transformer_core.runtime.turns import TURNS

Given = ParamSpec("Given")
Result = TypeVar("Result")


class Lasting(threading.Thread):
    """Unlike an executor's thread, it still works for the others after the main one has ended."""

    def __init__(self) -> None:
        super().__init__(name="cores", daemon=True)
        self._jobs: SimpleQueue[tuple[Callable[[], Any], Future[Any]]] = SimpleQueue()
        self._starting = threading.Lock()
        self._cores = 0

    def cores(self) -> int:
        """As many as PyTorch was set to use when this was first asked."""
        with self._starting:
            if not self._cores:
                self.start()
                self._cores = self.do(torch.get_num_threads)
        return self._cores

    def do(self, work: Callable[[], Result]) -> Result:
        outcome: Future[Result] = Future()
        self._jobs.put((work, outcome))
        return outcome.result()

    def run(self) -> None:
        _this_thread.has_a_team = True
        while True:
            _settle(*self._jobs.get())


_lasting, _this_thread = Lasting(), threading.local()


def keep_to_one() -> None:
    """For a thread whose own arithmetic is small, as a page's is."""
    _lasting.cores()
    _use(1)


def keep_all() -> None:
    """For a thread with long work of its own, which others must not wait behind."""
    _use(_lasting.cores())
    _this_thread.has_a_team = True


def handed_over() -> bool:
    """Whether this is another thread's work."""
    return threading.current_thread() is _lasting


def on_all_cores(work: Callable[Given, Result]) -> Callable[Given, Result]:
    """Put it above `torch.inference_mode`, which holds for one thread only.

    The work must not wait in the queue, whose first in line may be waiting for the same thread.
    """

    @wraps(work)
    def run(*given: Given.args, **named: Given.kwargs) -> Result:
        is_main = threading.current_thread() is threading.main_thread()  # where Ctrl+C arrives
        if is_main or getattr(_this_thread, "has_a_team", False):
            return work(*given, **named)
        _lasting.cores()
        with TURNS.stepping_aside():
            return _lasting.do(partial(work, *given, **named))

    return run


def _use(count: int) -> None:
    """OpenMP keeps a count for each thread. PyTorch gives a new thread the last one set."""
    torch.get_num_threads()  # makes that happen now, and not later over this count
    torch.set_num_threads(count)


def _settle(work: Callable[[], Result], outcome: Future[Result]) -> None:
    try:
        outcome.set_result(work())
    except BaseException as error:
        outcome.set_exception(error)
