"""Training runs. They belong to the process, so no click, page change or reload can end one.

One worker thread takes them in turn, and is the only thread that touches their networks.
"""

import logging
import secrets
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

import torch

from transformer_core.checkpoints.native import DiskFullError
from transformer_core.errors import InputError
from transformer_core.runtime import cores
from transformer_core.runtime.foreground import FOREGROUND
from transformer_core.runtime.settings import MEGABYTE
from transformer_core.runtime.trained import TRAINED
from transformer_core.training.live.experiment import Experiment

LONGEST_RUN = 300  # seconds of the worker's time
ABANDONED_AFTER = 15 * 60  # seconds since anybody asked for the run
LONGEST_LINE = 40
MOST_RUNS = 200
PAUSED_BUDGET = 1_500 * MEGABYTE  # for the networks and optimisers of runs that are not going on
SWEEP_EVERY = 30  # seconds

State = Literal["waiting", "running", "paused", "finished", "failed"]


@dataclass(eq=False)
class Run:
    prepare: Callable[[], Experiment] | None  # called when its turn first comes
    topic: tuple[str, ...] = ()  # what it is about, in the terms of whoever started it
    id: str = field(default_factory=lambda: secrets.token_hex(10))
    experiment: Experiment | None = None
    state: State = "paused"
    message: str = ""  # why it failed, or ended early
    seconds: float = 0.0
    seen: float = field(default_factory=time.monotonic)
    steps_wanted: int | None = 0  # before it pauses; None is all the rest
    ending: bool = False
    unsaved: bool = False  # paused, because the disk had no room for its model

    @property
    def over(self) -> bool:
        return self.state in ("finished", "failed")

    @property
    def active(self) -> bool:
        return self.state in ("waiting", "running")

    @property
    def nbytes(self) -> int:
        return self.experiment.nbytes if self.experiment else 0


class RunQueue:
    def __init__(self) -> None:
        self._runs: dict[str, Run] = {}
        self._line: list[Run] = []
        self._changed = threading.Condition()
        self._worker: threading.Thread | None = None

    def start(
        self,
        prepare: Callable[[], Experiment],
        steps: int | None = None,
        topic: tuple[str, ...] = (),
    ) -> Run:
        run = Run(prepare, topic)
        with self._changed:
            self.resume(run, steps)
            self._runs[run.id] = run
        return run

    def find(self, run_id: str) -> Run | None:
        """Asking for a run is what keeps it from being abandoned."""
        if run := self._runs.get(run_id):
            run.seen = time.monotonic()
        return run

    def resume(self, run: Run, steps: int | None = None) -> None:
        """Join the back of the line, for that many more steps or else to the end."""
        with self._changed:
            if run.over:
                return
            if run not in self._line:
                if len(self._line) >= LONGEST_LINE:
                    raise InputError(f"{LONGEST_LINE} runs are in line. Try again in a minute.")
                self._line.append(run)
                run.state = "waiting"
            if run.unsaved:
                run.unsaved, run.message = False, ""
            run.steps_wanted = steps and steps + (run.steps_wanted or 0)
            self._wake()

    def pause(self, run: Run) -> None:
        with self._changed:
            run.steps_wanted = 0
            if run.state == "waiting" and not run.ending:
                self._leave(run, "paused")

    def end(self, run: Run, message: str = "") -> None:
        """Stop for good, and keep the models as they are. That is quick, so it jumps the line."""
        with self._changed:
            if not run.over:
                run.ending, run.unsaved, run.message = True, False, message
                if run not in self._line:
                    self._line.append(run)
                    run.state = "waiting"
                self._wake()

    def ahead_of(self, run: Run) -> int:
        with self._changed:
            return self._line.index(run) if run in self._line else 0

    def _wake(self) -> None:
        if not self._worker:
            self._worker = threading.Thread(target=self._work, name="training", daemon=True)
            self._worker.start()
        self._changed.notify()

    def _leave(self, run: Run, state: State) -> None:
        with self._changed:
            run.state = state
            if run in self._line:
                self._line.remove(run)

    def _work(self) -> None:
        cores.keep_all()
        while threading.main_thread().is_alive():
            self._sweep()
            self._serve_next()

    def _serve_next(self) -> None:
        with self._changed:
            if not self._changed.wait_for(lambda: self._line, SWEEP_EVERY):
                return
            run = next((run for run in self._line if run.ending), self._line[0])
            run.state = "running"
        started = time.monotonic() - FOREGROUND.waited
        try:
            self._serve(run)
        except DiskFullError:
            self._hold(run)
        except InputError as error:
            self._fail(run, str(error))
        except (MemoryError, torch.OutOfMemoryError):
            self._fail(run, "The run ran out of memory. Choose a smaller model.")
        except Exception as error:  # one run's fault must not stop the line
            logging.getLogger(__name__).exception("A training run failed")
            self._fail(run, f"The run stopped on an unexpected {type(error).__name__}.")
        run.seconds += time.monotonic() - FOREGROUND.waited - started
        if run.seconds > LONGEST_RUN and not run.unsaved:
            self.end(run, f"It reached the limit of {LONGEST_RUN} seconds, and ended early.")

    def _serve(self, run: Run) -> None:
        """One step's worth of whatever the run needs next."""
        if run.prepare and not run.ending:
            run.experiment, run.prepare = run.prepare(), None
        if not run.experiment:
            raise InputError("The run was ended before its turn came.")
        if run.ending or run.experiment.finished:
            run.experiment.finish()
            self._leave(run, "finished")
        elif run.steps_wanted == 0:
            run.experiment.look()
            with self._changed:
                if run.steps_wanted == 0 and not run.ending:
                    self._leave(run, "paused")
        else:
            run.experiment.step()
            with self._changed:
                run.steps_wanted = run.steps_wanted and run.steps_wanted - 1

    def _hold(self, run: Run) -> None:
        with self._changed:
            run.unsaved, run.ending, run.steps_wanted = True, False, 0
            run.message = "The disk has no room for its model. Free some space, then resume."
            self._leave(run, "paused")

    def _fail(self, run: Run, message: str) -> None:
        run.message, run.prepare = message, None
        if run.experiment:
            run.experiment.release()
        self._leave(run, "failed")

    def _sweep(self) -> None:
        with self._changed:
            held = 0
            for rank, run in enumerate(sorted(self._runs.values(), key=lambda run: -run.seen)):
                if rank >= MOST_RUNS or time.monotonic() - run.seen > ABANDONED_AFTER:
                    self._fail(run, "Nobody was watching this run, so it was dropped.")
                    del self._runs[run.id]
                elif run not in self._line[:1] and not run.ending:
                    held += run.nbytes
                    if held > PAUSED_BUDGET and run.unsaved:
                        self._fail(run, "Neither the disk nor the memory had room for its model.")
                    elif held > PAUSED_BUDGET and run.nbytes:
                        self.end(run, "It was ended while paused, to make room for other runs.")
            idle = not self._line
        if idle:
            TRAINED.sweep()


RUNS = RunQueue()
