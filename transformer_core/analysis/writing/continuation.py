"""Looking at generation from outside: how likely each token was, and what the cache holds."""

from typing import NamedTuple

import torch
from torch import Tensor

from transformer_core.sampling import Funnel
from transformer_core.tracing.trace import Trace


class Shares(NamedTuple):
    """One candidate, or all the others together, at each stage of the funnel."""

    model: float
    tempered: float
    top_k: float
    top_p: float


def token_probabilities(trace: Trace, count: int) -> list[float]:
    """What the model gave each of the last `count` tokens, one position before it."""
    ids = trace.prompt.last_ids
    positions = range(len(ids) - count, len(ids))
    rows = trace.view_rows("probs", [position - 1 for position in positions])
    return [float(row[ids[position]]) for row, position in zip(rows, positions, strict=True)]


def shares(funnel: Funnel, ranks: list[int]) -> tuple[list[Shares], Shares]:
    """The stages for the candidates at these ranks, and for everything else."""
    stages = torch.stack([funnel.model, funnel.tempered, funnel.top_k, funnel.top_p])
    listed = stages[:, ranks].T.tolist()
    others = stages.index_fill_(1, torch.tensor(ranks), 0).sum(1)
    return [Shares(*row) for row in listed], Shares(*others.tolist())


def survivors(funnel: Funnel) -> list[int]:
    """How many tokens can still be drawn after each stage."""
    stages = funnel.model, funnel.tempered, funnel.top_k, funnel.top_p
    return [int(stage.count_nonzero()) for stage in stages]


def stretch(funnel: Funnel, rank: int) -> tuple[float, float]:
    """The part of the line from 0 to 1 on which a dart draws this candidate."""
    start = float(funnel.top_p[:rank].sum())
    return start, start + float(funnel.top_p[rank])


def newest_attention(trace: Trace, part: str) -> tuple[Tensor, int, float]:
    """The last position's weights as [layer, key], averaged over each layer's heads.

    Also the key that gets the most over all layers, and how much.
    """
    newest = trace.passes[-1]
    steps = trace.model.steps.values()
    names = [s.name for s in steps if (s.kind, s.stack, s.part) == ("pattern", "decoder", part)]
    weights = torch.stack([newest[name][:, -1].mean(0) for name in names]).cpu()
    share, best = weights.mean(0).max(0)
    return weights, int(best), float(share)


def cache_size(trace: Trace) -> int:
    """How many numbers the decoder's own KV cache holds."""
    config = trace.model.config
    per_token = 2 * config.decoder_layers * config.n_kv_heads * config.d_head
    return per_token * len(trace.prompt.last_ids)
