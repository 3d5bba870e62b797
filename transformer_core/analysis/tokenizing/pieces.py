"""One text as a tokenizer cuts it: the pieces, their ids and their bytes."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from tokenizers import Encoding

from transformer_core.errors import within_length
from transformer_core.tokens import BLANK, Vocabulary

MOST_CHARACTERS = 20_000  # every tokenizer reads all of the text

Kind = Literal["text", "bytes", "special", "unknown"]  # "bytes" are only part of a character


class Piece(NamedTuple):
    id: int
    kind: Kind
    span: range  # the characters that it stands for; none, if the tokenizer added it
    spelling: bytes  # in UTF-8; a special or unknown token has none


@lru_cache(maxsize=16)
def cut(vocabulary: Vocabulary, text: str) -> list[Piece]:
    """The tokens that a model would read, special ones included."""
    within_length(text, MOST_CHARACTERS)
    encoding = vocabulary.encode(text)
    spans = _spans(vocabulary, encoding, text)
    return [
        _piece(vocabulary, token_id, span)
        for token_id, span in zip(encoding.ids, spans, strict=True)
    ]


def method(vocabulary: Vocabulary) -> str:
    name = type(vocabulary.tokenizer.model).__name__
    return f"byte-level {name}" if vocabulary.byte_level else name


def most_split_word(text: str, pieces: list[Piece]) -> tuple[str, int]:
    """The word that takes the most tokens, and how many. A text may have no word at all."""
    words = list(re.finditer(r"\w+", text))
    owner = {place: word for word in words for place in range(*word.span())}
    counts = Counter(
        word for piece in pieces for word in {owner[p] for p in piece.span if p in owner}
    )
    word = max(counts, key=lambda word: (counts[word], -word.start()), default=None)
    return (word[0], counts[word]) if word else ("", 0)


def spellings(vocabulary: Vocabulary, token_id: int) -> dict[str, tuple[int, ...]]:
    """The ids of a token's letters with and without a space in front, and in each case."""
    letters = vocabulary.token(token_id).removeprefix("##").strip()
    if not letters.isalpha():
        return {}
    cases = (letters.lower(), letters.capitalize(), letters.upper())
    written = (space + case for case in cases for space in (" ", ""))
    return {text: tuple(vocabulary.encode(text, specials=False).ids) for text in written}


def read_back(vocabulary: Vocabulary, pieces: list[Piece]) -> str:
    """The text that the ids give back, without the special tokens that the tokenizer added."""
    return vocabulary.decode([p.id for p in pieces if p.span or p.kind != "special"])


def by_character(spelling: bytes) -> list[tuple[str, bytes]]:
    """Bytes, each with the character that they spell. A stray byte spells nothing."""
    text = spelling.decode(errors="surrogateescape")
    stray = range(0xDC80, 0xDD00)  # where that decoding keeps a byte that it cannot read
    return [("" if ord(c) in stray else c, c.encode(errors="surrogateescape")) for c in text]


def _piece(vocabulary: Vocabulary, token_id: int, span: range) -> Piece:
    if token_id in vocabulary.special_ids:
        unknown = vocabulary.token(token_id) in ("[UNK]", "<unk>")
        return Piece(token_id, "unknown" if unknown else "special", span, b"")
    spelling = vocabulary.bytes_of(token_id)
    if method(vocabulary) == "WordPiece":
        spelling = spelling.removeprefix(b"##")  # a mark that it continues a word, and not text
    whole = all(character for character, _ in by_character(spelling))
    return Piece(token_id, "text" if whole else "bytes", span, spelling)


def _spans(vocabulary: Vocabulary, encoding: Encoding, text: str) -> Iterator[range]:
    """Places in the text as it was typed, before each blank became this model's own."""
    blanks = BLANK.finditer(text if vocabulary.blank else "")
    blank, shift = next(blanks, None), 0
    for token_id, (start, stop) in zip(encoding.ids, encoding.offsets, strict=True):
        span = range(start + shift, stop + shift)
        if blank and blank.start() in span and token_id in vocabulary.special_ids:
            span, shift = range(span.start, blank.end()), blank.end() - stop
            blank = next(blanks, None)
        yield span
