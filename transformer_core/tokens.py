"""Between text and token ids, and how a token is shown."""

import codecs
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from typing import Any, NamedTuple

from tokenizers import Encoding, Tokenizer, decoders

from transformer_core.errors import InputError, within_length

MAX_CHARACTERS = 200_000  # far more than any context holds; refused before it is tokenized
BLANK = re.compile(r"\[MASK\]|<mask>|_{3,}", re.IGNORECASE)
SPACES = str.maketrans({" ": "·", "\n": "↵", "\t": "⇥"})

# Byte-level tokenizers spell each byte as one printable character.
_PRINTABLE = [*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x100)]
_OTHERS = [byte for byte in range(256) if byte not in _PRINTABLE]
_BYTE_OF = {chr(b): b for b in _PRINTABLE} | {chr(256 + i): b for i, b in enumerate(_OTHERS)}


class Group(NamedTuple):
    """Neighbouring tokens that spell whole characters only together. Most groups have one."""

    text: str
    positions: range


def visible(token: str) -> str:
    """A token with its spaces, newlines and control characters made visible."""
    shown = token.translate(SPACES)
    if shown.isprintable():
        return shown
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in shown)


def with_blanks(texts: list[str], blank: str) -> list[str]:
    """Every blank written as `blank`. T5 numbers its own, so those take the numbers not in use."""
    used = set(re.findall(r"<extra_id_\d+>", " ".join(texts)))
    fresh = (own for n in count() if (own := blank.replace("0", str(n))) not in used)
    return [BLANK.sub(lambda _: next(fresh), text) for text in texts]


@contextmanager
def blaming_the_tokenizer() -> Iterator[None]:
    """A faulty file can make `tokenizers` panic, which is no `Exception` and cannot be imported."""
    try:
        yield
    except BaseException as error:
        if type(error) is not Exception and type(error).__name__ != "PanicException":
            raise
        raise InputError(f"This model's tokenizer is faulty ({error}). Use another.") from error


class Vocabulary:
    """A checkpoint's own tokenizer, and its settings from tokenizer_config.json."""

    def __init__(self, tokenizer: Tokenizer, settings: dict[str, Any] | None = None) -> None:
        tokenizer.no_truncation()  # a tokenizer file may ask for either; text is never cut
        tokenizer.no_padding()
        self.tokenizer = tokenizer
        self.settings = settings or {}
        self.byte_level = isinstance(tokenizer.decoder, decoders.ByteLevel)
        self._added = tokenizer.get_added_tokens_decoder()
        self.special_ids = frozenset(i for i, token in self._added.items() if token.special)
        added = {token.content for token in self._added.values()}
        self._bytes: dict[int, bytes] = {}
        self.blank = next((t for t in ("[MASK]", "<mask>", "<extra_id_0>") if t in added), None)

    def encode(
        self, text: str, pair: str | None = None, *, specials: bool = True, blanks: bool = True
    ) -> Encoding:
        """With `blanks`, any way of writing a blank becomes this model's own, if it has one."""
        texts = [checked_text(part) for part in (text, pair) if part is not None]
        if blanks and self.blank:
            texts = with_blanks(texts, self.blank)
        second = None if pair is None else texts[1]
        with blaming_the_tokenizer():
            return self.tokenizer.encode(texts[0], second, add_special_tokens=specials)

    def decode(self, ids: Sequence[int], *, specials: bool = True) -> str:
        return self.tokenizer.decode(list(ids), skip_special_tokens=not specials)

    def bytes_of(self, token_id: int) -> bytes:
        if token_id not in self._bytes:
            self._bytes[token_id] = self._spell(token_id)
        return self._bytes[token_id]

    def _spell(self, token_id: int) -> bytes:
        piece = self.tokenizer.id_to_token(token_id)
        if piece is None:  # some embedding tables have spare rows
            return f"<unused {token_id}>".encode()
        if token_id in self._added:
            return piece.encode()
        if self.byte_level and _BYTE_OF.keys() >= set(piece):  # else its decoder takes it as text
            return bytes(_BYTE_OF[character] for character in piece)
        if re.fullmatch(r"<0x[0-9A-F]{2}>", piece):
            return bytes.fromhex(piece[3:5])
        return piece.replace("▁", " ").encode()

    def token(self, token_id: int) -> str:
        r"""The token's text. Bytes that are only part of a character read like \xf0."""
        return self.bytes_of(token_id).decode(errors="backslashreplace")

    def label(self, token_id: int) -> str:
        return visible(self.token(token_id))

    def groups(self, ids: Sequence[int]) -> list[Group]:
        decoder = codecs.getincrementaldecoder("utf-8")("backslashreplace")
        groups, text, start = [], "", 0
        for position, token_id in enumerate(ids):
            text += decoder.decode(self.bytes_of(token_id), final=position == len(ids) - 1)
            waiting, _ = decoder.getstate()
            if not waiting:
                groups.append(Group(text, range(start, position + 1)))
                text, start = "", position + 1
        return groups

    def labels(self, ids: Sequence[int]) -> list[str]:
        """A label for each token of a text. The pieces of one character read "🦉 1/3" and so on."""
        return [
            visible(text) + (f" {piece + 1}/{len(positions)}" if len(positions) > 1 else "")
            for text, positions in self.groups(ids)
            for piece in range(len(positions))
        ]


def checked_text(text: str) -> str:
    within_length(text, MAX_CHARACTERS)
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise InputError(
            f"Character {error.start + 1} of the text is half of a surrogate pair. Remove it."
        ) from error
    return text
