"""An objective and some data make a course: exercises to learn from, and others to be tested on."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice
from random import Random

import torch
from tokenizers import AddedToken, Tokenizer
from torch import Tensor

from transformer_core.errors import InputError
from transformer_core.runtime.foreground import FOREGROUND
from transformer_core.training import objectives, vocabulary
from transformer_core.training.live import corruption
from transformer_core.training.live.data import Pair, Pairs, Text
from transformer_core.training.objectives import Exercise, Rows, pad
from transformer_core.training.vocabulary import id_of

CONTEXT = 64
VOCABULARY = 1024  # tokens at most
VOCABULARY_SAMPLE = 120_000  # characters that the tokenizer is learned from
LONG_RUN = re.compile(r"(\S{200}|\s{200})")  # learning from one word takes quadratic time
CHUNK = 20_000  # characters that are tokenized at a time
BATCH_TOKENS, BATCH_PAIRS, HELD_OUT_BATCHES = 768, 32, 5
MASKED_SHARE = 0.2
PROBES, PROBE_TOKENS = 4, 11
SENTINELS, GAP = [f"<extra_id_{i}>" for i in range(4)], "<mask>"


@dataclass(frozen=True)
class Objective:
    title: str
    like: str  # a well-known model that was trained this way
    about: str
    kind: str  # of model
    widths: range = range(0)  # how many tokens a stretch of text may have
    blanks: Sequence[str] = ()


# fmt: off
OBJECTIVES = {
    "next": Objective(
        "Next token", "GPT", "Every position predicts the token after it, all in one pass.",
        "decoder", range(CONTEXT + 1, CONTEXT + 2)),
    "masked": Objective(
        "Masked token", "BERT", "Some tokens are hidden, and only those positions are scored.",
        "encoder", range(8, CONTEXT - 1)),
    "span": Objective(
        "Span corruption", "T5", "Spans are cut out, and the decoder writes only what is missing.",
        "encoder-decoder", range(6, 25), SENTINELS),
    "denoise": Objective(
        "Denoising", "BART", "Spans are cut out, and the decoder writes the whole text again.",
        "encoder-decoder", range(6, 25), [GAP]),
    "pairs": Objective(
        "Sequence to sequence", "the 2017 model",
        "Text is not enough: each input needs its answer.", "encoder-decoder"),
}
# fmt: on

_TOKENIZERS: dict[str, Callable[[Iterable[str], int], Tokenizer]] = {
    "decoder": vocabulary.gpt_tokenizer,
    "encoder": vocabulary.bert_tokenizer,
    "encoder-decoder": vocabulary.seq2seq_tokenizer,
}


@lru_cache(maxsize=16)
def learn_tokenizer(objective: str, *samples: str) -> Tokenizer:
    pieces = [piece for sample in samples for piece in LONG_RUN.split(sample)]
    tokenizer = _TOKENIZERS[OBJECTIVES[objective].kind](pieces, VOCABULARY)
    blanks = OBJECTIVES[objective].blanks
    tokenizer.add_special_tokens([AddedToken(blank, lstrip=True) for blank in blanks])
    return tokenizer


@lru_cache(maxsize=16)
def _short_lines(tokenizer: Tokenizer, text: str) -> list[list[int]]:
    """The starts of the lines that are nearest to a probe's length. No two open alike."""
    lines = dict.fromkeys(line.strip() for line in text.split("\n"))
    encoded = {line: tokenizer.encode(line, add_special_tokens=False).ids for line in lines if line}

    def misfit(line: str) -> tuple[bool, bool, int]:
        spare = len(encoded[line]) - PROBE_TOKENS
        return spare < -3, not line[0].isupper(), abs(spare)

    by_opening: dict[int, list[int]] = {}
    for line in sorted(encoded, key=misfit):
        by_opening.setdefault(encoded[line][0], encoded[line][:PROBE_TOKENS])
    return list(by_opening.values())[:PROBES]


class TextCourse:
    """Stretches of one text. Those of a batch have one length, so no token is padding."""

    def __init__(self, objective: str, text: Text, tokenizer: Tokenizer | None = None) -> None:
        self.name, self.objective, self.data = objective, OBJECTIVES[objective], text
        self.tokenizer = tokenizer or learn_tokenizer(objective, text.training[:VOCABULARY_SAMPLE])

    def feed(self, seed: int) -> Iterator[Exercise]:
        return self._exercises(self.training_ids, Random(seed))

    @cached_property
    def training_ids(self) -> Tensor:
        return self._encode(self.data.training, "to train on")

    @cached_property
    def held_out(self) -> list[Exercise]:
        ids = self._encode(self.data.held_out, "to hold out")
        return list(islice(self._exercises(ids, Random(0)), HELD_OUT_BATCHES))

    @cached_property
    def probes(self) -> list[Exercise]:
        """A few short held-out exercises, of one row each, to show and to watch."""
        rows = _short_lines(self.tokenizer, self.data.held_out[:CHUNK])
        rng = Random(1)
        return [self.pose([row if len(row) > 1 else row * 2], rng) for row in rows]

    def pose(self, rows: Rows, rng: Random) -> Exercise:
        """Turn rows of plain token ids into this objective's questions and answers."""
        if self.name == "next":
            return objectives.next_token(pad(rows))
        if self.name == "masked":
            first, last, mask = self._specials("[CLS]", "[SEP]", vocabulary.MASK)
            text = pad([[first, *row, last] for row in rows])
            chance = MASKED_SHARE * ((text.ids != first) & (text.ids != last))
            generator = torch.Generator().manual_seed(rng.getrandbits(32))
            return objectives.masked_token(text, chance, mask, generator)
        start, end, *blanks = self._specials(
            vocabulary.START, vocabulary.END, *self.objective.blanks
        )
        if self.name == "span":
            pairs = [corruption.span_corruption(row, blanks, rng) for row in rows]
        else:
            pairs = [corruption.denoising(row, blanks[0], rng) for row in rows]
        source, target = (pad([[*row, end] for row in side]) for side in zip(*pairs, strict=True))
        return objectives.sequence_to_sequence(source, target, start)

    def _exercises(self, ids: Tensor, rng: Random) -> Iterator[Exercise]:
        tokens = BATCH_TOKENS // (2 if self.objective.kind == "encoder-decoder" else 1)
        while True:
            width = rng.choice(self.objective.widths)
            starts = [rng.randint(0, len(ids) - width) for _ in range(round(tokens / width))]
            yield self.pose([ids[start : start + width].tolist() for start in starts], rng)

    def _encode(self, text: str, purpose: str) -> Tensor:
        ids: list[int] = []
        for start in range(0, len(text), CHUNK):
            FOREGROUND.give_way()
            ids += self.tokenizer.encode(text[start : start + CHUNK], add_special_tokens=False).ids
        if len(ids) <= CONTEXT:
            raise InputError(
                f"The text leaves only {len(ids)} tokens {purpose}, and a context of {CONTEXT} "
                f"needs {CONTEXT + 1}. Use at least {CONTEXT // len(ids) + 1} times as much text."
            )
        return torch.tensor(ids)

    def _specials(self, *tokens: str) -> list[int]:
        return [id_of(self.tokenizer, token) for token in tokens]


class PairCourse:
    """Sources, each with its target."""

    def __init__(self, pairs: Pairs) -> None:
        self.name, self.objective, self.data = "pairs", OBJECTIVES["pairs"], pairs
        sample = "\n".join(text for pair in pairs.training for text in pair)
        self.tokenizer = learn_tokenizer("pairs", sample[:VOCABULARY_SAMPLE])

    def feed(self, seed: int) -> Iterator[Exercise]:
        rng = Random(seed)
        while True:
            yield self.pose(rng.sample(self.data.training, BATCH_PAIRS))

    @cached_property
    def held_out(self) -> list[Exercise]:
        return [self.pose(self.data.held_out)]

    @cached_property
    def probes(self) -> list[Exercise]:
        """The first is short enough for a map of its attention; the others are of any length."""
        first = next(pair for pair in self.data.held_out if 5 <= len(pair[0].split()) <= 6)
        others = [pair for pair in self.data.held_out if pair != first][: PROBES - 1]
        return [self.pose([pair]) for pair in (first, *others)]

    def pose(self, pairs: Sequence[Pair]) -> Exercise:
        source, target = (
            pad([self.tokenizer.encode(text).ids for text in side])
            for side in zip(*pairs, strict=True)
        )
        start = id_of(self.tokenizer, vocabulary.START)
        return objectives.sequence_to_sequence(source, target, start)


Course = TextCourse | PairCourse


def course_for(objective: str, data: Text | Pairs) -> Course:
    return PairCourse(data) if isinstance(data, Pairs) else TextCourse(objective, data)
