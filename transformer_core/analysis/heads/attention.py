"""The heads of one kind of attention, and what there is to say about their weights."""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor

from transformer_core.analysis.prediction import SEPARATORS
from transformer_core.analysis.stacks import depths, in_stack, opening_position
from transformer_core.analysis.summaries import thumbnails
from transformer_core.tracing.trace import Trace

STAGES = ("dots", "scaled", "biased", "scores", "pattern")
CARRIED = "carried"  # one more stage, which the model never makes: weight × the value's length


class Terms(NamedTuple):
    """What one dot product is made of. Each is [d_head]."""

    q: Tensor
    k: Tensor
    products: Tensor


@dataclass(frozen=True)
class Heads:
    """A stack's self-attention or, with `cross`, the decoder's attention to the encoder."""

    trace: Trace
    stack: str
    cross: bool = False

    @property
    def layers(self) -> range:
        return range(depths(self.trace.model.config)[self.stack])

    @property
    def query_ids(self) -> tuple[int, ...]:
        return self.trace.ids_of(self.stack)

    @property
    def key_ids(self) -> tuple[int, ...]:
        return self.trace.ids_of("encoder" if self.cross else self.stack)

    @property
    def stages(self) -> list[str]:
        """From dot products to weights, as this model does it."""
        return [*(s for s in STAGES if self.name(0, s) in self.trace.model.steps), CARRIED]

    @property
    def opening_query(self) -> int:
        return opening_position(self.trace, self.stack)

    def name(self, layer: int, short: str) -> str:
        attention = "cross_attn" if self.cross else "attn"
        return in_stack(self.trace.model.config, self.stack, f"blocks.{layer}.{attention}.{short}")

    def at(self, layer: int, stage: str = "pattern", *, without_first: bool = False) -> Tensor:
        """[head, query, key]. Leaving out the first key zeroes it, and changes no other number."""
        if stage == CARRIED:
            values = self.at(layer) * self.value_lengths(layer)[:, None, :]
        else:
            values = self.trace[self.name(layer, stage)]
        return _without_first(values) if without_first else values

    def of(self, layer: int, head: int, stage: str = "pattern") -> Tensor:
        """[query, key]: one head, without copying the others."""
        if stage == CARRIED:
            return self.of(layer, head) * self.value_lengths(layer)[head]
        return self.trace.read(self.name(layer, stage), (head,))

    def value_lengths(self, layer: int) -> Tensor:
        """[head, key]. The heads of a group read the same values."""
        lengths = self.trace[self.name(layer, "v")].norm(dim=-1).T  # [kv_head, key]
        return lengths.repeat_interleave(self.trace.model.config.group_size, dim=0)

    def drawn(self, layer: int, head: int, stage: str, *, without_first: bool = False) -> Tensor:
        """[query, key], where a hidden weight reads −∞, to look different from a mere zero."""
        values = self.of(layer, head, stage)
        values = _without_first(values) if without_first else values
        if stage not in ("pattern", CARRIED):
            return values
        return values + self.trace.read(self.name(layer, "mask"), (head,))

    def terms(self, layer: int, head: int, query: int, key: int) -> Terms:
        """With rotary positions, q and k are the rotated ones."""
        queries, keys = self.trace.step(self.name(layer, "dots")).inputs
        q = self.trace.read(queries, (query, head))
        k = self.trace.read(keys, (key, head // self.trace.model.config.group_size))
        return Terms(q, k, q * k)


def overview(heads: Heads, side: int, stage: str, *, without_first: bool) -> Tensor:
    """Every head as a small picture, [layer, head, side, side], with values from 0 to 1.

    Plain weights are left as they are. Anything else is divided by its head's largest value.
    """
    layers = (heads.at(layer, stage, without_first=without_first) for layer in heads.layers)
    small = torch.stack([thumbnails(values, side) for values in layers])
    if stage == "pattern" and not without_first:
        return small
    return (small / small.amax(dim=(-2, -1), keepdim=True)).nan_to_num(0)


def telling(heads: Heads, layer: int | None = None) -> tuple[int, int, int]:
    """A layer, head and query worth opening on: the most weight on one distant word.

    Self-attention is judged at the opening query, cross-attention over all of them. The first
    token, special tokens, punctuation and neighbours draw weight in any text, and only break ties.
    """
    query, vocabulary = heads.opening_query, heads.trace.model.vocabulary
    words = [
        key > 0
        and (heads.cross or abs(key - query) > 1)
        and token not in vocabulary.special_ids
        and any(character.isalnum() for character in vocabulary.token(token))
        for key, token in enumerate(heads.key_ids)
    ]
    worth = torch.where(torch.tensor(words, device=heads.trace.model.device), 1, 1e-4)
    layers = heads.layers if layer is None else [layer]
    queries = slice(0, None) if heads.cross else slice(query, query + 1)
    rows = (heads.trace.view(heads.name(one, "pattern"))[:, queries] for one in layers)
    best = torch.stack([(weights * worth).amax(dim=-1) for weights in rows])
    place, head = divmod(int(best.mean(dim=-1).argmax()), best.shape[1])  # [layer, head, query]
    return layers[place], head, queries.start + int(best[place, head].argmax())


def first_share(weights: Tensor) -> float:
    """The mean weight on the first key. The first query is left out: it may have no choice."""
    later = weights[..., 1:, 0] if weights.shape[-2] > 1 else weights[..., 0]
    return float(later.mean())


def row_shares(values: Tensor) -> Tensor:
    return (values / values.sum(dim=-1, keepdim=True)).nan_to_num(0)


def mean_first_share(heads: Heads) -> float:
    patterns = [heads.trace.view(heads.name(layer, "pattern")) for layer in heads.layers]
    return sum(map(first_share, patterns)) / len(patterns)


def second_text_start(heads: Heads) -> int | None:
    """Where the keys of a pair's second text begin, if there is one."""
    if heads.stack == "decoder" and not heads.cross:
        return None
    tokens = heads.trace.tokens
    starts = (p for p in range(2, len(tokens)) if tokens[p - 1] in SEPARATORS)
    return next((p for p in starts if tokens[p] not in SEPARATORS), None)


def crossing_share(weights: Tensor, start: int) -> float:
    """The mean weight that a token gives to the other text of a pair."""
    return float(weights[:start, start:].sum() + weights[start:, :start].sum()) / len(weights)


def _without_first(values: Tensor) -> Tensor:
    return values.index_fill(-1, torch.tensor([0], device=values.device), 0)
