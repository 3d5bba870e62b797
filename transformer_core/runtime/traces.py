"""Recent work, kept within a memory budget so that looking again costs nothing."""

from __future__ import annotations

import threading
from collections import Counter, OrderedDict
from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from transformer_core.checkpoints.native import edits_for
from transformer_core.errors import InputError
from transformer_core.prompt import Prompt
from transformer_core.runtime import settings
from transformer_core.runtime.queue import QUEUE
from transformer_core.tracing.passes import Pass, Recording, first_positions
from transformer_core.tracing.trace import Trace

if TYPE_CHECKING:
    from transformer_core.loaded import Model

MOST_PROMPTS = 512  # bounds the search for a shared start
WORTH_REUSING = 8  # tokens; a shorter shared start is as quick to run again
CACHED_FOR_ONE = 8  # cached tokens that count as one new one

Key = tuple[object, Prompt]


class TraceCache:
    """A decoder's earlier positions never depend on later ones, so a shared start is reused."""

    def __init__(self) -> None:
        self._passes: OrderedDict[Key, tuple[Pass, ...]] = OrderedDict()
        self._holders: Counter[Pass | Recording] = Counter()  # how many prompts share each
        self._lock = threading.Lock()

    def trace(self, model: Model, prompt: Prompt, after: Trace | None = None) -> Trace:
        """`after` is a decoder's trace to continue from, even if the cache has let go of it."""
        prompt = _as_trained(model, prompt)
        if passes := self._touch(model, prompt):
            return Trace(model, prompt, passes)
        _refuse_if_too_large(model, prompt)
        length, passes = self._shared_start(model, prompt)
        if after and after.done >= length and _continues(model, prompt, after):
            trace = after.followed_by(prompt)
        else:
            trace = Trace(model, prompt, first_positions(passes, length))
        if trace.done == len(prompt.last_ids):
            self._keep([trace])
            return trace
        kind = None if prompt.edits else (model.key, bool(trace.passes))
        return QUEUE.together(self._run, trace, _work_left(trace), kind)

    def nbytes(self) -> int:
        return sum(one.nbytes for one in self._holders)

    def clear(self) -> None:
        with self._lock:
            self._passes.clear()
            self._holders.clear()

    def _run(self, traces: list[Trace]) -> list[Trace]:
        """The same prompt may be here twice, or have been run while it waited."""
        known = {trace.prompt: self._touch(trace.model, trace.prompt) for trace in traces}
        new = {trace.prompt: trace for trace in traces if not known[trace.prompt]}
        if new:
            Trace.finish(list(new.values()))
            self._keep(new.values())
        for trace in traces:
            trace.passes = known[trace.prompt] or new[trace.prompt].passes
        return traces

    def _touch(self, model: Model, prompt: Prompt) -> tuple[Pass, ...]:
        with self._lock:
            if passes := self._passes.get((model.key, prompt), ()):
                self._passes.move_to_end((model.key, prompt))
            return passes

    def _shared_start(self, model: Model, prompt: Prompt) -> tuple[int, tuple[Pass, ...]]:
        """The longest start that a known prompt shares with this one, and that prompt's passes."""
        saves_encoder = prompt.target is not None
        least = 1 if saves_encoder else min(WORTH_REUSING, max(1, len(prompt.ids) - 1))
        start = prompt.last_ids[:least]
        with self._lock:
            known = list(self._passes.items()) if model.config.generates else []
        shared = [
            (_shared_length(prompt, other), passes)
            for (key, other), passes in reversed(known)
            if key is model.key and other.last_ids[:least] == start
        ]
        return max(shared, key=lambda pair: pair[0], default=(0, ()))

    def _keep(self, traces: Iterable[Trace]) -> None:
        with self._lock:
            for trace in traces:
                self._drop((trace.model.key, trace.prompt))
                self._passes[trace.model.key, trace.prompt] = trace.passes
                self._holders.update(_held_by(trace.passes))
                if len(trace.passes) > 2:  # a text being written needs no entry for every token
                    self._drop((trace.model.key, _without_last(trace)))
            excess = self.nbytes() - settings.trace_budget()
            while len(self._passes) > 1 and (len(self._passes) > MOST_PROMPTS or excess > 0):
                excess -= self._drop(next(iter(self._passes)))

    def _drop(self, key: Key) -> int:
        """Returns the bytes that it frees."""
        held = _held_by(self._passes.pop(key, ()))
        self._holders.subtract(held)
        unheld = [one for one in held if not self._holders[one]]
        for one in unheld:
            del self._holders[one]
        return sum(one.nbytes for one in unheld)


def _held_by(passes: tuple[Pass, ...]) -> set[Pass | Recording]:
    """A batch stays in memory, whole, for as long as any of its texts does."""
    return {*passes, *(one.recording for one in passes)}


def _continues(model: Model, prompt: Prompt, earlier: Trace) -> bool:
    return earlier.model is model and _shared_length(prompt, earlier.prompt) == earlier.done


def _work_left(trace: Trace) -> int:
    """In tokens. Those in the KV cache are not run again, but a batch has to copy them."""
    prompt = trace.prompt
    source = len(prompt.ids) * (prompt.target is not None)
    if not trace.passes:
        return source + len(prompt.last_ids)
    return len(prompt.last_ids) - trace.done + (source + trace.done) // CACHED_FOR_ONE


def _without_last(trace: Trace) -> Prompt:
    """The prompt as it was before the trace's last pass."""
    prompt, kept = trace.prompt, trace.prompt.last_ids[: trace.passes[-1].positions.start]
    return replace(prompt, ids=kept) if prompt.target is None else replace(prompt, target=kept)


def _refuse_if_too_large(model: Model, prompt: Prompt) -> None:
    """Attention weights grow with the square of the length, and soon outweigh all the rest."""
    config, source, last = model.config, len(prompt.ids), len(prompt.last_ids)
    keys = last + source * (prompt.target is not None)
    cells = config.encoder_layers * source**2 + config.decoder_layers * last * keys
    if (size := 4 * config.n_heads * cells) > settings.largest_trace():
        raise InputError(
            f"A trace of this text would take {size / 1e9:,.1f} GB for its attention weights. "
            "Shorten the text, or raise GLASSFORMER_LARGEST_TRACE_MB."
        )


def _as_trained(model: Model, prompt: Prompt) -> Prompt:
    """A model that learned without some part never runs with it, unless a later edit says so."""
    own = edits_for(model.entry.without)
    return prompt if prompt.edits[: len(own)] == own else replace(prompt, edits=own + prompt.edits)


def _shared_length(prompt: Prompt, other: Prompt) -> int:
    if prompt.edits != other.edits or prompt.looks_ahead:
        return 0
    if prompt.target is not None and (prompt.ids, prompt.segments) != (other.ids, other.segments):
        return 0
    if prompt.last_ids[: len(other.last_ids)] == other.last_ids:
        return len(other.last_ids)
    pairs = list(zip(prompt.last_ids, other.last_ids, strict=False))
    return next((i for i, (ours, theirs) in enumerate(pairs) if ours != theirs), len(pairs))


TRACES = TraceCache()
