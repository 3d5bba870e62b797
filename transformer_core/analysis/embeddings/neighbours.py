"""The embedding table as a space: which tokens lie near a word, and a flat map of some words.

A few features are far larger than the rest, and all tokens share an offset. So each feature is
standardised over the vocabulary before any cosine is taken.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple
from weakref import WeakKeyDictionary

import torch
from torch import Tensor
from torch.nn import functional as F

from transformer_core.errors import InputError
from transformer_core.loaded import Model
from transformer_core.model.linear import linear
from transformer_core.runtime.cores import on_all_cores

BLOCK = 128  # rows that are made at a time, so that no table is ever copied whole
LONGEST_WORD = 40  # characters

Word = tuple[int, ...]  # its token ids

# What `_measure` gave for each loaded model. An entry goes when its model does.
_measured: WeakKeyDictionary[Model, tuple[Tensor, Tensor, Tensor]] = WeakKeyDictionary()


class Neighbour(NamedTuple):
    id: int
    cosine: float


class Projection(NamedTuple):
    points: Tensor  # [word, axis]
    kept: float  # the share of the words' variance that these axes show


def word_ids(model: Model, word: str) -> Word:
    """A word as it stands inside a sentence, after a space. "#123" is the token with that id."""
    if by_id := re.fullmatch(r"#([0-9]{1,9})", word):
        if int(by_id[1]) >= model.config.vocab_size:
            raise InputError(f"{word} is no token. Use ids up to #{model.config.vocab_size - 1}.")
        return (int(by_id[1]),)
    if len(word) > LONGEST_WORD:
        raise InputError(f"A word may have up to {LONGEST_WORD} characters. Shorten it.")
    ids = model.vocabulary.encode(f" {word}", specials=False).ids
    if not (word and ids):
        raise InputError("There is no word to look up. Type one, such as hot.")
    return tuple(ids)


def typed_as(model: Model, token_id: int) -> str:
    """What to give `word_ids` to get this token."""
    word = model.vocabulary.token(token_id).strip()
    plain = word.isalpha() and len(word) <= LONGEST_WORD and word_ids(model, word) == (token_id,)
    return word if plain else f"#{token_id}"


class TrainedTable:
    """The model's own embeddings."""

    def __init__(self, model: Model) -> None:
        self.weights = model.network.embed.detach()  # [vocab, d_model]
        if model not in _measured:
            _measured[model] = _measure(self.weights)
        self.mean, self.spread, self.lengths = _measured[model]

    def vector(self, word: Word) -> Tensor:
        """A word of several tokens gets the mean of their rows."""
        return ((self.weights[list(word)].mean(0) - self.mean) / self.spread).cpu()

    @on_all_cores
    @torch.no_grad()
    def cosines(self, word: Word) -> Tensor:
        """With every token. The standardising moves onto the word, so the table is only read."""
        probe = F.normalize(self.vector(word), dim=0).to(self.spread) / self.spread
        return ((linear(probe[None], self.weights)[0] - self.mean @ probe) / self.lengths).cpu()


@dataclass(frozen=True)
class RandomTable:
    """A table as it is before training: independent normal draws, which are standard already."""

    size: int
    width: int
    seed: int

    def vector(self, word: Word) -> Tensor:
        return torch.stack([_random_row(self, token_id) for token_id in word]).mean(0)

    def cosines(self, word: Word) -> Tensor:
        return _random_cosines(self, word)

    def block(self, index: int) -> Tensor:
        generator = torch.Generator().manual_seed((self.seed * 1_000_003 + index) % 2**32)
        rows = min(BLOCK, self.size - index * BLOCK)
        return torch.randn(rows, self.width, generator=generator)


Table = TrainedTable | RandomTable


def nearest(cosines: Tensor, word: Word, count: int) -> list[Neighbour]:
    """The word's own tokens are left out."""
    best = cosines.topk(min(len(cosines), count + len(word)))
    found = map(Neighbour, best.indices.tolist(), best.values.tolist())
    return [neighbour for neighbour in found if neighbour.id not in word][:count]


def compare(table: Table, cosines: Tensor, word: Word, other: Word) -> tuple[float, int]:
    """The cosine of two words, and where `other` ranks among the word's neighbours, from 1."""
    cosine = float(F.cosine_similarity(table.vector(word), table.vector(other), dim=0))
    nearer = cosines > cosine
    nearer[[*word, *other]] = False
    return cosine, int(nearer.sum()) + 1


def directions(table: Table, words: Sequence[Word]) -> Tensor:
    """[word, d_model], each of length 1, so that distance means what cosine does."""
    return F.normalize(torch.stack([table.vector(word) for word in words]), dim=1)


def project(vectors: Tensor, axes: int) -> Projection:
    """Onto the principal components: the directions along which these vectors differ most."""
    left, sizes, _ = torch.linalg.svd(vectors - vectors.mean(0), full_matrices=False)
    points = (left * sizes)[:, :axes]
    farthest = points.gather(0, points.abs().argmax(0, keepdim=True))
    points = points * farthest.sign()  # an axis's sign is arbitrary: pin it, so the map holds still
    kept = sizes[:axes].square().sum() / sizes.square().sum()
    return Projection(F.pad(points, (0, axes - points.shape[1])), float(kept.nan_to_num(1.0)))


def among_their_own(vectors: Tensor, groups: Sequence[int]) -> int:
    """How many words are nearest to one of their own group. It uses every feature, not the map."""
    closest = (vectors @ vectors.T).fill_diagonal_(-torch.inf).argmax(1).tolist()
    return sum(i != j and groups[i] == groups[j] for i, j in enumerate(closest))


@on_all_cores
def _measure(weights: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Each feature's mean and spread, and each row's length once it is standardised."""
    blocks, mean = weights.split(BLOCK), weights.mean(0)
    squares = torch.stack([(block - mean).square().sum(0) for block in blocks]).sum(0)
    spread = (squares / len(weights)).sqrt().clamp(min=1e-12)
    lengths = torch.cat([((block - mean) / spread).norm(dim=1) for block in blocks])
    return mean, spread, lengths.clamp(min=1e-12)


@lru_cache(maxsize=1024)
def _random_row(table: RandomTable, token_id: int) -> Tensor:
    """Remembered, because a row can only be drawn with its whole block."""
    return table.block(token_id // BLOCK)[token_id % BLOCK].clone()


@lru_cache(maxsize=64)
def _random_cosines(table: RandomTable, word: Word) -> Tensor:
    probe = F.normalize(table.vector(word), dim=0)
    blocks = (table.block(start // BLOCK) for start in range(0, table.size, BLOCK))
    return torch.cat([block @ probe / block.norm(dim=1) for block in blocks])
