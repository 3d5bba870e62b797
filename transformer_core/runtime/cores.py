"""Which threads compute on every core.

PyTorch starts a team of helpers for each thread that computes, and every click is a new thread.
Starting a team takes longer than a click's own arithmetic. So a page's thread keeps to one core,
and hands large work to one lasting thread, whose team is always ready.
"""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial, wraps
from typing import ParamSpec, TypeVar

import torch

from transformer_core.runtime.turns import TURNS

Given = ParamSpec("Given")
Result = TypeVar("Result")

ALL = torch.get_num_threads()

_this_thread = threading.local()


def use(count: int) -> None:
    """For the calling thread. OpenMP keeps a count for each, and new ones get the last one set."""
    torch.get_num_threads()  # makes PyTorch set this thread up now, and not over the new count
    torch.set_num_threads(count)
    _this_thread.hands_over = count < ALL


_lasting = ThreadPoolExecutor(1, "cores", partial(use, ALL))


def on_all_cores(work: Callable[Given, Result]) -> Callable[Given, Result]:
    """Put it above `torch.inference_mode`, which holds for one thread only."""

    @wraps(work)
    def run(*given: Given.args, **named: Given.kwargs) -> Result:
        if not getattr(_this_thread, "hands_over", False):
            return work(*given, **named)
        with TURNS.stepping_aside():
            return _lasting.submit(work, *given, **named).result()

    return run
