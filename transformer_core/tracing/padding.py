"""Several texts as one batch, and each text's own part of what the batch makes.

A row is laid out as [padding, cached tokens, new tokens, padding], so that the new tokens of
every row start in the same column. An encoder-decoder's source is padded on the left.
"""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from transformer_core.model import Batch, KVCache
from transformer_core.prompt import Prompt


class Place(NamedTuple):
    """The columns that belong to one text."""

    new: slice  # among the new tokens
    keys: slice  # among the cached and the new
    source: slice

    def own_part(self, axes: tuple[str, ...], *, of_source: bool) -> tuple[slice, ...]:
        """The text's own part of its row of a tensor with these axes."""
        own = {"pos": self.new, "query": self.new, "key": self.keys, "source": self.source}
        own = dict.fromkeys(own, self.source) if of_source else own
        return tuple(own.get(axis, slice(None)) for axis in axes)

    def without_last(self, count: int) -> "Place":
        new, keys = (slice(span.start, span.stop - count) for span in (self.new, self.keys))
        return Place(new, keys, self.source)


def places(prompts: Sequence[Prompt], cached: Sequence[int]) -> list[Place]:
    start, source = max(cached), max(len(prompt.ids) for prompt in prompts)
    return [
        Place(
            slice(0, len(prompt.last_ids) - old),
            slice(start - old, start - old + len(prompt.last_ids)),
            slice(source - len(prompt.ids), source),
        )
        for prompt, old in zip(prompts, cached, strict=True)
    ]


def batches(
    prompts: Sequence[Prompt], where: Sequence[Place], device: torch.device
) -> tuple[Batch, Batch | None]:
    """The prompts and their targets, as the network takes them."""

    def batch(texts: list[tuple[int, ...]], columns: list[slice], *, segments: bool) -> Batch:
        width = max(span.stop for span in columns)
        rows = []
        for prompt, ids, span in zip(prompts, texts, columns, strict=True):
            kinds = (segments and prompt.segments) or (0,) * len(ids)
            before, after = (0,) * span.start, (0,) * (width - span.stop)
            rows.append([before + part + after for part in (ids, (1,) * len(ids), kinds)])
        all_ids, real, all_kinds = torch.tensor(rows, device=device).unbind(1)
        return Batch(all_ids, real.bool(), all_kinds)

    last, keys = [prompt.last_ids for prompt in prompts], [place.keys for place in where]
    if prompts[0].target is None:
        return batch(last, keys, segments=True), None
    sources = [prompt.ids for prompt in prompts], [place.source for place in where]
    return batch(*sources, segments=True), batch(last, keys, segments=False)


class CacheRow(NamedTuple):
    """One text's share of a batch's KV cache."""

    whole: KVCache
    row: int
    rows: int  # in the batch
    place: Place

    @property
    def length(self) -> int:
        return self.place.keys.stop - self.place.keys.start

    def read(self, layer: str, which: int) -> Tensor:
        """[head, pos, d_head]: the keys if `which` is 0, and the values if it is 1."""
        own = self.place.source if "cross_attn" in layer else self.place.keys
        return self.whole.layers[layer][which][self.row, :, own]


def joined(caches: Sequence[CacheRow]) -> KVCache:
    """A batch that goes on with the same rows keeps its cache. Any other gets a new one."""
    whole = caches[0].whole
    if len(caches) == caches[0].rows and all(
        one.whole is whole and (one.row, one.place.keys.stop) == (row, whole.length)
        for row, one in enumerate(caches)
    ):
        return whole

    cache = KVCache(max(one.length for one in caches))
    for layer in whole.layers:
        cache.gather(layer, *([one.read(layer, which) for one in caches] for which in (0, 1)))
    return cache
