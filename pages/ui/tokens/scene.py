"""What the tokenizers view draws: a row for each tokenizer, and one token close up."""

from functools import lru_cache
from typing import NamedTuple

from pages.ui.canvas import Scene
from transformer_core.analysis.tokenizing import pieces
from transformer_core.analysis.tokenizing.pieces import Piece
from transformer_core.analysis.tokenizing.shared_tokenizers import Sharing
from transformer_core.tokens import Vocabulary, visible
from transformer_core.wording import counted

EXCERPT = 120  # characters of a long text that are quoted

KINDS = {
    "text": "The model never sees these letters, only the id: a row of its embedding table.",
    "bytes": "Only part of a character. With a token for each of the 256 bytes, any text can be "
    "spelled, so nothing is unknown.",
    "special": "A special token. It marks a start, an end or a blank instead of spelling text.",
    "unknown": "The unknown token. The vocabulary cannot spell this text, so it is lost.",
}


class Reading(NamedTuple):
    sharing: Sharing
    vocabulary: Vocabulary
    pieces: list[Piece]

    @property
    def ids(self) -> list[int]:
        return [piece.id for piece in self.pieces]


def sentence(text: str, readings: list[Reading]) -> str:
    if not readings:
        return "No tokenizer could be read."
    first, counts = readings[0], [len(reading.pieces) for reading in readings[1:]]
    said = (
        f"{first.sharing.entry.title} reads {counted(len(text), 'character')} "
        f"as {counted(len(first.pieces), 'token')}"
    )
    word, parts = pieces.most_split_word(text, first.pieces)
    said += f"; “{_excerpt(word, 30)}” alone takes {parts:,}." if parts > 1 else "."
    if counts:
        extremes = " to ".join(f"{count:,}" for count in sorted({min(counts), max(counts)}))
        said += f" The other tokenizers need {extremes}."
    return said


def rows(readings: list[Reading], most: int) -> list[Scene]:
    longest = max([1, *(len(reading.pieces) for reading in readings)])
    return [
        _names(reading.sharing)
        | {
            "about": f"{pieces.method(reading.vocabulary)} · "
            f"{reading.vocabulary.tokenizer.get_vocab_size():,}",
            "total": len(reading.pieces),
            "share": len(reading.pieces) / longest,
            "groups": _groups(reading.vocabulary, tuple(reading.pieces[:most])),
            "more": max(0, len(reading.pieces) - most),
        }
        for reading in readings
    ]


def missing(sharing: Sharing) -> Scene:
    size = f" · {sharing.megabytes} MB" if sharing.megabytes else ""
    return _names(sharing) | {"button": f"Get the tokenizer{size}"}


def picked(text: str, reading: Reading, position: int) -> Scene:
    vocabulary, piece = reading.vocabulary, reading.pieces[position]
    source = text[piece.span.start : piece.span.stop]
    spelled = pieces.by_character(piece.spelling)
    spellings = pieces.spellings(vocabulary, piece.id)
    inputs = len(set(spellings.values()))
    decoded = pieces.read_back(vocabulary, reading.pieces)
    return {
        "of": reading.sharing.entry.name,
        "position": position,
        "label": vocabulary.label(piece.id),
        "title": f"id {piece.id} in {reading.sharing.entry.title}",
        "about": _origin(piece, source, vocabulary.label(piece.id)) + KINDS[piece.kind],
        "bytes": [[visible(character), _hex(stored)] for character, stored in spelled],
        "spellings": [
            {"text": visible(written), "ids": ids, "labels": vocabulary.labels(ids)}
            for written, ids in spellings.items()
        ],
        "spelled": f"{len(spellings)} spellings become "
        + ("the same input" if inputs == 1 else f"{inputs} different inputs"),
        "decoded": visible(_excerpt(decoded, EXCERPT)),
        "verdict": "The ids give the text back exactly"
        if decoded == text
        else "The ids do not give the text back exactly",
    }


def _names(sharing: Sharing) -> Scene:
    others = ", ".join(entry.title for entry in sharing.others)
    return {"name": sharing.entry.name, "title": sharing.entry.title, "others": others}


@lru_cache(maxsize=32)
def _groups(vocabulary: Vocabulary, shown: tuple[Piece, ...]) -> list[Scene]:
    """Tokens that spell a character only together share one box."""
    return [
        {
            "label": visible(group.text),
            "kind": shown[group.positions[0]].kind,
            "tokens": [
                {
                    "position": position,
                    "ids": shown[position].id,
                    "bytes": _hex(shown[position].spelling) or "none",
                    "span": [shown[position].span.start, shown[position].span.stop],
                }
                for position in group.positions
            ],
        }
        for group in vocabulary.groups([piece.id for piece in shown])
    ]


def _origin(piece: Piece, source: str, label: str) -> str:
    if piece.kind == "special" and not source:
        return "The tokenizer added this. "
    if piece.kind == "unknown":
        return f"It stands for “{visible(_excerpt(source, 30))}”. "
    continues = piece.kind == "text" and label != source and label.startswith("##")
    return "## marks a piece that continues a word. " * continues


def _hex(stored: bytes) -> str:
    return stored.hex(" ").upper()


def _excerpt(text: str, most: int) -> str:
    return text if len(text) <= most else text[:most] + "…"
