"""Small facts about a tensor, for drawing it and for talking about it."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional as F

from transformer_core.tracing.explain import Index
from transformer_core.tracing.trace import Trace


def colour_limit(values: Tensor) -> float:
    """The size that gets full colour. A few huge features would otherwise wash out the rest."""
    sizes = values[values.isfinite()].abs().float()
    if not sizes.any():
        return 1.0
    typical = float(sizes.kthvalue(max(1, round(0.98 * len(sizes)))).values)
    return typical or float(sizes.max())


def peak(values: Tensor) -> float:
    """The largest size among the values that are not hidden, or 1 if there is none."""
    return float(values.nan_to_num(neginf=0).abs().max()) or 1.0


def largest(values: Tensor, count: int) -> list[int]:
    """Where the values farthest from zero are, farthest first."""
    return values.flatten().abs().topk(min(count, values.numel())).indices.tolist()


def as_drawn(trace: Trace, name: str, index: Index) -> Tensor:
    """Part of a tensor. Hidden attention weights read −∞, to look different from mere zeros."""
    values = trace.read(name, index)
    if trace.step(name).kind != "pattern":
        return values
    return values + trace.read(name.removesuffix("pattern") + "mask", index)


def mean_weights(trace: Trace, patterns: Sequence[str], heads: tuple[int, ...] | None) -> Tensor:
    """[query, key] over some blocks and heads. It is −∞ where all of them hide the key."""
    chosen = list(heads) if heads else slice(None)
    weights = torch.stack([trace.view(name)[chosen].mean(0) for name in patterns]).mean(0)
    masks = [name.removesuffix("pattern") + "mask" for name in patterns]
    usual = [name for name in masks if name not in trace.plan][:1]  # unedited ones are all alike
    distinct = usual + [name for name in masks if name in trace.plan]
    return weights + torch.stack([trace.view(name)[chosen].amax(0) for name in distinct]).amax(0)


def thumbnails(patterns: Tensor, side: int) -> Tensor:
    """[head, query, key] at most `side` cells each way. Taking maxima keeps thin lines visible."""
    return F.adaptive_max_pool2d(patterns, [min(side, size) for size in patterns.shape[1:]])


def telling_key(trace: Trace, pattern: str, head: int, query: int) -> int:
    """The key with the most weight, leaving aside the first, which soaks up spare weight."""
    others = trace.read(pattern, (head, query, slice(1, None)))
    return int(others.argmax()) + 1 if others.any() else 0


def window(size: int, around: int, most: int) -> range:
    """At most `most` neighbouring places, which move in pages so that they hold still."""
    start = min(around - around % most, max(0, size - most))
    return range(start, min(size, start + most))
