"""From scores to one token: temperature, then top-k, then top-p, then the draw."""

import math
import random
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral, Real

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from transformer_core.errors import InputError

HOTTEST = 3.0  # the highest temperature that the app offers
ROUNDING = 1e-6  # so that 0.5 + 0.25 counts as reaching a top-p of 0.75


@dataclass(frozen=True)
class Funnel:
    """The whole vocabulary at each stage, best token first. Each stage sums to 1."""

    scores: Tensor  # by token id, unlike the rest
    logits: Tensor
    model: Tensor  # softmax of the logits
    tempered: Tensor
    top_k: Tensor
    top_p: Tensor

    @cached_property
    def ids(self) -> Tensor:
        """Of tokens with equal scores, the lower id comes first."""
        return self.scores.argsort(descending=True, stable=True)

    def id_at(self, rank: int) -> int:
        """`ids[rank]`, without the time that sorting every id takes."""
        score = self.logits[rank]
        better = int((self.logits[:rank] > score).sum())
        return int(np.flatnonzero(self.scores.numpy() == score.item())[rank - better])

    def draw(self, dart: float) -> int:
        """Lay the tokens' shares end to end from 0 to 1: the rank of the one that `dart` hits."""
        edges = self.top_p.cumsum(0)
        return int(torch.searchsorted(edges, dart * edges[-1], right=True))


@dataclass(frozen=True)
class Sampling:
    temperature: float = 1.0  # 0 always takes the best token
    top_k: int | None = None
    top_p: float | None = None

    def __post_init__(self) -> None:
        if not (isinstance(self.temperature, Real) and 0 <= self.temperature < math.inf):
            raise InputError(f"temperature is {self.temperature!r}. Use a number from 0 upwards.")
        if self.top_k is not None and not (isinstance(self.top_k, Integral) and self.top_k >= 1):
            raise InputError(f"top_k is {self.top_k!r}. Use a whole number from 1, or None.")
        if self.top_p is not None and not (isinstance(self.top_p, Real) and 0 < self.top_p <= 1):
            raise InputError(f"top_p is {self.top_p!r}. Use a number above 0 and at most 1.")

    def funnel(self, scores: Tensor) -> Funnel:
        """In float64 on the CPU, so that a seed gives the same text on any device."""
        scores = scores.detach().cpu().double()
        logits = torch.from_numpy(np.sort(scores.numpy())).flip(0)  # many times as fast as torch's
        model = logits.softmax(0)
        if self.temperature == 0:
            tempered = _keep(model, 1)
        else:
            tempered = ((logits - logits[0]) / self.temperature).softmax(0)
        top_k = top_p = _keep(tempered, min(self.top_k or len(logits), len(logits)))
        if self.top_p is not None and self.top_p < 1:
            better = top_k.cumsum(0) - top_k  # what the tokens ahead of each one add up to
            top_p = _keep(top_k, max(1, int((better < self.top_p - ROUNDING).count_nonzero())))
        return Funnel(scores, logits, model, tempered, top_k, top_p)


def dart(seed: int, step: int) -> float:
    """A number in [0, 1) that depends on nothing but the seed and the step."""
    return random.Random(f"{seed}:{step}").random()


def _keep(probs: Tensor, count: int) -> Tensor:
    """The first `count` share out what the others had."""
    return F.pad(probs[:count] / probs[:count].sum(), (0, len(probs) - count))
