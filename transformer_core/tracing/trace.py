"""One run of a model, with every tensor within reach by name."""

from __future__ import annotations

import difflib
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

import torch
from torch import Tensor
from torch.nn import functional as F

from transformer_core.editing.edit import Edit
from transformer_core.editing.editor import Plan, plan
from transformer_core.errors import InputError
from transformer_core.model import KVCache
from transformer_core.prompt import Prompt
from transformer_core.runtime import cores
from transformer_core.tracing import replay
from transformer_core.tracing.explain import Explanation, Index
from transformer_core.tracing.padding import CacheRow, Place, joined
from transformer_core.tracing.passes import FINAL, Pass
from transformer_core.tracing.recording import REPLAYED, Line, record
from transformer_core.tracing.rules import explain
from transformer_core.tracing.steps import Step

if TYPE_CHECKING:
    from transformer_core.loaded import Model


class Trace:
    """Tensors have no batch axis. Indexing and `read` give copies, so a trace never changes.

    A trace is made of passes: the prompt's, then one for each token added with a KV cache.
    They are joined on the way out, so it always reads as one run over every position.
    """

    _cache: CacheRow | None = None  # left by the last pass, for the next token's

    def __init__(
        self, model: Model, prompt: Prompt, passes: tuple[Pass, ...], planned: Plan | None = None
    ) -> None:
        self.model, self.prompt, self.passes = model, prompt, passes
        # What the edits do, by the name of the tensor that they change.
        self.plan = plan(model, prompt.edits) if planned is None else planned
        self._tensors: dict[str, Tensor] = {}

    @classmethod
    def run(cls, model: Model, prompt: Prompt) -> Trace:
        """From scratch, and at once. `Model.trace` reuses earlier work, and waits its turn."""
        cls.finish([trace := cls(model, prompt, ())])
        return trace

    @staticmethod
    def finish(traces: Sequence[Trace]) -> None:
        """Run what these traces of one model still lack, as one batch. Edited ones come alone."""
        traces = sorted(traces, key=lambda trace: trace._cache.row if trace._cache else 0)
        model, first = traces[0].model, traces[0]
        cache = joined([trace._kv_cache() for trace in traces]) if first.passes else None
        prompts, cached = [trace.prompt for trace in traces], [trace.done for trace in traces]
        passes = record(model, prompts, first.plan, cached, cache)
        # The next token is nearly always wanted. Now, the table is read once for the whole batch,
        # and no thread has to wait for the cores a second time.
        if model.config.generates and (len(traces) > 1 or cores.handed_over()):
            _score(model, [(one, one.positions[-1]) for one in passes])
        for trace, one in zip(traces, passes, strict=True):
            trace.passes += (one,)
            trace._cache = CacheRow(cache, one.row, len(traces), one.place) if cache else None

    @property
    def done(self) -> int:
        """How many positions the passes cover. Once a trace is handed out, that is all of them."""
        return self.passes[-1].positions.stop if self.passes else 0

    def followed_by(self, longer: Prompt) -> Trace:
        """The unfinished trace of a longer prompt, which takes over this one's KV cache."""
        following = Trace(self.model, longer, self.passes, self.plan)
        following._cache = vars(self).pop("_cache", None)  # in one step, so only one thread gets it
        return following

    def _kv_cache(self) -> CacheRow:
        """Handed over, not shared: it is about to grow."""
        kept, self._cache = self._cache, None
        if kept and kept.length == self.done:  # not so if another's passes finished this trace
            return kept
        cache = KVCache(self.done)
        for step in self.model.steps.values():
            if step.kind == "dots" and step.stack == "decoder":
                scope = step.name.removesuffix("dots")
                k, v = (self._join(name) for name in (step.inputs[1], scope + "v"))
                cache.extend(scope, k.transpose(0, 1)[None], v.transpose(0, 1)[None])
        every = slice(0, self.done)
        return CacheRow(cache, 0, 1, Place(every, every, slice(0, len(self.prompt.ids))))

    def __repr__(self) -> str:
        return f"<Trace of {self.model.entry.name}: {self.tokens}>"

    @property
    def edits(self) -> tuple[Edit, ...]:
        return self.prompt.edits

    @property
    def ids(self) -> list[int]:
        return list(self.prompt.ids)

    @property
    def tokens(self) -> list[str]:
        return [self.model.vocabulary.token(token_id) for token_id in self.prompt.ids]

    @property
    def logits(self) -> Tensor:
        return self["logits"]

    @property
    def next_logits(self) -> Tensor:
        """The last position's scores alone, which spares the work for all the others."""
        if self.model.config.head != "tokens":
            raise InputError(f"{self.model.entry.title} does not score tokens. Use trace.logits.")
        return self.read("logits", (-1,))

    def names(self) -> list[str]:
        """Every tensor, in the order in which it is made."""
        return list(self.model.steps)

    def __iter__(self) -> Iterator[str]:
        return iter(self.model.steps)

    def __getitem__(self, name: str) -> Tensor:
        return _copy(self._whole(name))

    def view(self, name: str) -> Tensor:
        """`trace[name]` without the copy, for code that only reads. Never write to it."""
        return self._whole(name)

    def read(self, name: str, index: Index) -> Tensor:
        """`trace[name][index]`, without copying the rest or scoring rows that are not wanted."""
        if self._by_row(self.step(name)) and index and isinstance(position := index[0], int):
            return _copy(self.view_rows(name, [position])[0][index[1:]])
        return _copy(self._whole(name)[index])

    def view_rows(self, name: str, positions: Iterable[int]) -> list[Tensor]:
        """Rows of a tensor of the token head, uncopied. New ones are scored in one go."""
        every = range(len(self.prompt.last_ids))
        wanted = [every[position] for position in positions]
        owners = {p: next(one for one in self.passes[::-1] if p in one.positions) for p in wanted}
        _score(self.model, [(one, p) for p, one in owners.items() if p not in one.head_rows])
        for p, one in owners.items():
            if name not in one.head_rows[p]:  # the softmax, which generation does without
                one.add_to_head_row(p, replay.run_softmax(self.model, one.head_rows[p]["logits"]))
        return [owners[p].head_rows[p][name] for p in wanted]

    def explain(self, name: str, index: int | Sequence[int]) -> Explanation:
        """Where one number came from."""
        return explain(self, self.step(name), index)

    def source(self, name: str) -> Line:
        """The line of the model that made the tensor."""
        if name not in self.model.lines:
            self.read(name, (0,))
        return self.model.lines[name]

    def step(self, name: str) -> Step:
        if not isinstance(name, str) or name not in self.model.steps:
            close = difflib.get_close_matches(str(name), self.model.steps, n=1)
            advice = f"Did you mean {close[0]!r}?" if close else "See trace.names()."
            raise InputError(f"{self.model.entry.title} has no tensor called {name!r}. {advice}")
        return self.model.steps[name]

    def ids_of(self, stack: str) -> tuple[int, ...]:
        return self.prompt.last_ids if stack == "decoder" else self.prompt.ids

    def shape(self, name: str) -> tuple[int, ...]:
        """Known from the table of steps, without making the tensor."""
        step, config = self.step(name), self.model.config
        sizes = {
            **dict.fromkeys(("pos", "query", "key"), len(self.ids_of(step.stack))),
            "source": len(self.prompt.ids),
            "head": config.n_heads,
            "kv_head": config.n_kv_heads,
            "d_model": config.d_model,
            "d_head": config.d_head,
            "d_mlp": config.d_mlp,
            "frequency": config.d_head // 2,
            "vocab": config.vocab_size,
            "label": 2 if step.part == "Next sentence" else len(config.labels),
            "edge": 2,
            "one": 1,
        }
        return tuple(sizes[axis] for axis in step.axes)

    def _whole(self, name: str) -> Tensor:
        step = self.step(name)
        if name not in self._tensors:
            if step.part == "Next sentence":
                self._tensors |= replay.run_next_sentence(self.model, self._final)
            elif step.kind == "probs":
                self._tensors |= replay.run_softmax(self.model, self._whole("logits"))
            elif step.in_head:
                self._tensors |= self._whole_head()
            elif step.kind in REPLAYED:
                self._tensors |= replay.replay(self, step)
            else:
                self._tensors[name] = self._join(name)
        return self._tensors[name]

    def _by_row(self, step: Step) -> bool:
        return step.in_head and step.part == "Output" and self.model.config.head == "tokens"

    @property
    def _final(self) -> Tensor:
        return torch.cat([one[FINAL] for one in self.passes])

    @torch.inference_mode()
    def _whole_head(self) -> dict[str, Tensor]:
        tensors = replay.run_head(self.model, self._final)
        for one in self.passes:  # rows that were handed out already stay as they were, to the bit
            for position, row in one.head_rows.copy().items():
                for name, whole in tensors.items():
                    whole[position] = row[name]
        return tensors

    @torch.inference_mode()
    def _join(self, name: str) -> Tensor:
        step = self.model.steps[name]
        if step.growing_axis is None or len(self.passes) == 1:
            return self.passes[0][name]
        parts = [one[name] for one in self.passes]
        if "key" in step.axes:  # an earlier pass had fewer keys, and gave the later ones no weight
            parts = [F.pad(part, (0, parts[-1].shape[-1] - part.shape[-1])) for part in parts]
        return torch.cat(parts, dim=step.growing_axis)


def _score(model: Model, rows: list[tuple[Pass, int]]) -> None:
    """Run the token head on these positions, and leave the results with their passes."""
    if not rows:
        return
    final = [one[FINAL][position - one.positions.start] for one, position in rows]
    made = replay.run_head(model, torch.stack(final))
    for row, (one, position) in enumerate(rows):  # copied, or one row would keep them all alive
        one.add_to_head_row(position, {name: _copy(tensor[row]) for name, tensor in made.items()})


def _copy(tensor: Tensor) -> Tensor:
    """Laid out in the usual order, which the fast matrix product's results are not."""
    return tensor.clone(memory_format=torch.contiguous_format)
