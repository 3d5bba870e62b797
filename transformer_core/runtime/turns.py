"""Pages are drawn one after another, in the order in which they were asked for.

Python runs one thread at a time in any case. Left to themselves, many busy threads interrupt each
other so often that everyone waits longer.
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

LONGEST_TURN = 0.08  # seconds; a slower page goes on beside the next
REMIND_EVERY = 0.25  # seconds

# Called now and then while this thread waits, with the number of jobs ahead and the seconds so
# far. If it raises, the job is dropped: that is how a page gives up work that it no longer needs.
ON_WAIT: ContextVar[Callable[[int, float], None] | None] = ContextVar("on_wait", default=None)


@dataclass(eq=False)
class Turn:
    called: threading.Event = field(default_factory=threading.Event)
    thread: threading.Thread = field(default_factory=threading.current_thread)


class Turns:
    def __init__(self) -> None:
        self._line: list[Turn] = []  # the first has the turn
        self._lock = threading.Lock()
        self._ends = 0.0

    def __len__(self) -> int:
        return len(self._line)

    @contextmanager
    def taken(self) -> Iterator[None]:
        try:
            self._join()
            yield
        finally:
            self._leave()

    @contextmanager
    def stepping_aside(self) -> Iterator[None]:
        """While this thread waits for something else. Then it goes to the end of the line."""
        was_in_line = self._leave()
        yield
        if was_in_line:
            self._join()

    def let_others_go_first(self) -> None:
        """Wait for the pages that are in line now, and for no later ones."""
        with self.taken():
            pass

    def _join(self) -> None:
        mine, arrived, remind = Turn(), time.monotonic(), ON_WAIT.get()
        with self._lock:
            self._line.append(mine)
            self._call_next()
        while not mine.called.wait(self._patience(mine)):
            with self._lock:
                if time.monotonic() >= self._ends and not mine.called.is_set():
                    del self._line[0]
                    self._call_next()
            if remind:
                remind(self._ahead_of(mine), time.monotonic() - arrived)

    def _patience(self, mine: Turn) -> float:
        """The next in line watches the clock."""
        return self._ends - time.monotonic() if self._ahead_of(mine) == 1 else REMIND_EVERY

    def _ahead_of(self, mine: Turn) -> int:
        with self._lock:
            return self._line.index(mine) if mine in self._line else 0

    def _leave(self) -> bool:
        with self._lock:
            mine = [turn for turn in self._line if turn.thread is threading.current_thread()]
            self._line = [turn for turn in self._line if turn not in mine]
            self._call_next()
        return bool(mine)

    def _call_next(self) -> None:
        if self._line and not self._line[0].called.is_set():
            self._ends = time.monotonic() + LONGEST_TURN
            self._line[0].called.set()


TURNS = Turns()
