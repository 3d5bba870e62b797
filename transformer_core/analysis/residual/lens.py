"""The logit lens: what the model would answer if it stopped after each block."""

from collections.abc import Collection
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import torch
from torch import Tensor

from transformer_core.analysis.stacks import last_stack, streams
from transformer_core.model import NO_TAP
from transformer_core.runtime.cores import on_all_cores
from transformer_core.tracing.passes import Pass
from transformer_core.tracing.trace import Trace

FOLLOWED = 3  # of the model's final answers


class Reading(NamedTuple):
    """One position, read at every level: the input, then after each block."""

    best: list[str]  # the likeliest answer at each level
    probabilities: list[float]  # of that answer
    ranks: list[int]  # of the model's final answer, from 1
    followed: list[tuple[str, list[float]]]  # the best final answers' probability at each level

    @property
    def settled(self) -> int:
        """The level from which the final answer stays in the lead."""
        return max((level + 1 for level, rank in enumerate(self.ranks) if rank > 1), default=0)


# Scoring a vocabulary at every level costs as much as a run. Readings last as long as their run.
_READINGS: WeakKeyDictionary[Pass, dict[int, Reading]] = WeakKeyDictionary()


@on_all_cores
@torch.inference_mode()
def lens_logits(trace: Trace, positions: list[int]) -> Tensor:
    """[level, position, answer]. A classifier or a span finder has one answer for the text.

    Each level is normalised once, by its own mean and spread. Where the norm comes after the
    add, the block has done that already. The last level is what the head really read.
    """
    model, config = trace.model, trace.model.config

    def read_rows(name: str) -> Tensor:
        if config.head != "tokens":
            return trace[name]
        return torch.stack([trace.read(name, (position,)) for position in positions])

    *earlier, _ = streams(config, last_stack(config))
    vectors = torch.stack([read_rows(name) for name in earlier])
    if config.norm_first:
        stack: Any = model.network.get_submodule(last_stack(config))
        vectors = stack.ln_final(vectors, NO_TAP)
    final = next(step for step in model.steps.values() if step.in_head).inputs[0]
    logits = model.network.head(torch.cat([vectors, read_rows(final)[None]]), NO_TAP)
    if config.head == "tokens":
        return logits
    return (logits[..., 0] if config.head == "span" else logits)[:, None]  # a span's start


def read(trace: Trace, positions: list[int]) -> list[Reading]:
    known = _READINGS.setdefault(trace.passes[-1], {})
    if new := [position for position in positions if position not in known]:
        logits = lens_logits(trace, new).expand(-1, len(new), -1)
        known.update({p: _reading(trace, logits[:, i]) for i, p in enumerate(new)})
    return [known[position] for position in positions]


def halfway(readings: Collection[Reading]) -> tuple[int, int]:
    """The level after half of the blocks, and how many readings give their final answer there."""
    level = max(len(reading.ranks) for reading in readings) // 2
    return level, sum(reading.ranks[level] == 1 for reading in readings)


def _reading(trace: Trace, logits: Tensor) -> Reading:
    probabilities = logits.contiguous().softmax(dim=-1)  # [level, answer]
    best = probabilities.max(dim=-1)
    final = probabilities[-1].topk(min(FOLLOWED, logits.shape[1])).indices.tolist()
    ranks = 1 + (probabilities > probabilities[:, final[:1]]).sum(dim=-1)
    return Reading(
        [_label(trace, answer) for answer in best.indices.tolist()],
        best.values.tolist(),
        ranks.tolist(),
        [(_label(trace, answer), probabilities[:, answer].tolist()) for answer in final],
    )


def _label(trace: Trace, answer: int) -> str:
    config, vocabulary = trace.model.config, trace.model.vocabulary
    if config.head == "class":
        return config.labels[answer]
    return vocabulary.label(trace.ids[answer] if config.head == "span" else answer)
