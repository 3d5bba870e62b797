"""Whose turn it is on the cores, and who can share that turn.

A pass over a short text spends most of its time reading the weights, so texts that wait together
run as one batch. The thread whose turn has come runs the batch for them all.
"""

import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any, TypeVar

from transformer_core.errors import within_memory
from transformer_core.runtime.cores import on_all_cores
from transformer_core.runtime.foreground import FOREGROUND
from transformer_core.runtime.turns import ON_WAIT, REMIND_EVERY, TURNS

Job = TypeVar("Job")
Result = TypeVar("Result")

LARGEST_BATCH = 240  # tokens, with padding; a larger one is no more efficient, and blocks longer
LONGEST_SHARED = 48  # tokens; a longer text keeps the cores busy by itself
PASS_COST = 24  # tokens: what a pass costs before it has worked on any
GATHER = 0.02  # seconds that a shared turn waits for the next of the last one's users to return


@dataclass(eq=False)
class Ticket:
    job: Any
    tokens: int
    kind: Hashable
    due: float  # the line's order
    outcome: Future[Any] = field(default_factory=Future)


class Queue:
    """Jobs go in the order in which they would end if all shared the cores equally.

    So a short one passes the long ones, and a long one still gets its turn.
    """

    def __init__(self) -> None:
        self._line: list[Ticket] = []
        self._changed = threading.Condition()
        self._runner: threading.Thread | None = None
        self._worker: threading.Thread | None = None  # the runner, or the one it hands over to
        self._share = 0.0  # tokens that a job would have had, had it been in line from the start
        self._expected, self._gather_until = 0, 0.0

    def __len__(self) -> int:
        return len(self._line)

    def alone(self, work: Callable[[], Result], tokens: int) -> Result:
        return self.together(lambda _: [work()], None, tokens, kind=None)

    def together(
        self, work: Callable[[list[Job]], list[Result]], job: Job, tokens: int, kind: Hashable
    ) -> Result:
        """`work([job])[0]`, perhaps beside other jobs of the same `kind`. None shares with none."""
        if self._worker is threading.current_thread():  # a job that needs another
            return work([job])[0]
        kind = kind if tokens <= LONGEST_SHARED else None
        with FOREGROUND.working(), TURNS.stepping_aside():
            with self._changed:
                ticket = Ticket(job, tokens, kind, self._share + PASS_COST + tokens)
                self._line = sorted([*self._line, ticket], key=lambda one: one.due)
                if time.monotonic() < self._gather_until:  # they are still coming back
                    self._gather_until = time.monotonic() + GATHER
                if len(self._line) == self._expected:  # the last one is back
                    self._changed.notify_all()
            try:
                if self._wait(ticket):
                    self._run(work, self._batch(ticket))
            finally:
                self._leave(ticket)
        return ticket.outcome.result()

    def _wait(self, ticket: Ticket) -> bool:
        """Until it is this ticket's turn. False if another thread has run it instead."""
        arrived, remind = time.monotonic(), ON_WAIT.get()
        while True:
            with self._changed:
                if ticket.outcome.done():
                    return False
                ahead = self._line.index(ticket) if ticket in self._line else 0
                first = not self._runner and self._line[:1] == [ticket]
                gathering = self._gather_until - time.monotonic()
                if first and (len(self._line) >= self._expected or gathering <= 0):
                    self._runner = threading.current_thread()
                    return True
                self._changed.wait(gathering if first else REMIND_EVERY)
            if remind:
                remind(ahead, time.monotonic() - arrived)

    def _batch(self, first: Ticket) -> list[Ticket]:
        """The first in line, and others for whom padding costs less than a pass of their own."""
        if first.kind is None:
            return [first]
        TURNS.let_others_go_first()  # their pages may be about to ask for the same
        batch, width = [first], first.tokens
        for other in self._line:
            if other is not first and other.kind == first.kind:
                padded = (len(batch) + 1) * max(width, other.tokens)
                if padded <= min(LARGEST_BATCH, len(batch) * width + other.tokens + PASS_COST):
                    batch, width = [*batch, other], max(width, other.tokens)
        return batch

    def _run(self, work: Callable[[list[Any]], list[Any]], batch: list[Ticket]) -> None:
        """After an interrupt, such as Ctrl+C, the others are still in line."""
        failure, results = None, []
        try:
            results = self._work(work, [ticket.job for ticket in batch])
        except Exception as error:
            failure = error
        with self._changed:
            for row, ticket in enumerate(batch):
                if failure:
                    ticket.outcome.set_exception(failure)
                else:
                    ticket.outcome.set_result(results[row])
            self._share += (PASS_COST + sum(one.tokens for one in batch)) / len(self._line)
            self._expected = sum(one.kind == batch[0].kind is not None for one in self._line)
            self._gather_until = time.monotonic() + GATHER
            self._line = [ticket for ticket in self._line if ticket not in batch]

    @on_all_cores
    def _work(self, work: Callable[[list[Any]], list[Any]], jobs: list[Any]) -> list[Any]:
        self._worker = threading.current_thread()
        try:
            with within_memory():
                return work(jobs)
        finally:
            self._worker = None

    def _leave(self, ticket: Ticket) -> None:
        with self._changed:
            was_running = self._runner is threading.current_thread()
            if was_running or ticket in self._line:
                self._line = [one for one in self._line if one is not ticket]
                self._runner = None if was_running else self._runner
                self._changed.notify_all()


QUEUE = Queue()
