"""A word's neighbours and a map of some words: in the trained table, and in a random one."""

from typing import NamedTuple

import streamlit as st

import transformer_core as tc
from pages.ui import canvas, controls, figures, layout, link, notices, seeds
from pages.ui.canvas import Scene
from pages.ui.embeddings import exports, fields, word_map
from transformer_core.analysis.embeddings import neighbours
from transformer_core.analysis.embeddings.neighbours import RandomTable, Table, TrainedTable, Word
from transformer_core.runtime import settings
from transformer_core.tokens import visible
from transformer_core.wording import counted, decimals, percent, quoted

GROUPS = """king queen prince princess man woman
cat dog horse cow pig goat
red blue green white black
happy sad angry glad proud
kitchen bedroom attic cellar garage"""
MOST_WORDS = 80
MOST_COMPARED = 3
NEAREST = 9
LONGEST_NAME = 16  # characters
MAPS = ("word_map_trained", "word_map_random")


class Question(NamedTuple):
    word: str
    compared: list[str]
    groups: list[list[str]]  # the words on the map
    axes: int = 2
    seed: int = 7


def options(model: tc.Model) -> Question:
    for view in ("prompt_tokens", "near_trained", "near_random", *MAPS):
        match canvas.event(view):
            case {"id": int(clicked)} if 0 <= clicked < model.config.vocab_size:
                link.change(**{"embeddings.word": neighbours.typed_as(model, clicked)})
            case {"word": str(clicked)}:
                link.change(**{"embeddings.word": clicked})
    word = fields.text("Word", "embeddings.word", "hot", width=130)
    compared = fields.text("Compare with", "embeddings.compare", "cold soup", width=170).split()
    axes = controls.segments(
        "Axes", "embeddings.axes", {"2": "2-D", "3": "3-D"}, label_visibility="collapsed"
    )
    with st.popover("Words on the map"):
        label = f"One group to a line, up to {MOST_WORDS} words in all"
        lines = link.text("embeddings.map", GROUPS)
        controls.linked(st.text_area, label, "embeddings.map", lines, height=190, width=440)
        seed = seeds.field("Seed of the random table")
    groups = [line.split() for line in lines.splitlines() if line.strip()]
    return Question(word, compared, groups, int(axes), seed)


def offer_tokens(model: tc.Model, text: str, question: Question) -> None:
    ids = model.vocabulary.encode(text, specials=False).ids[: settings.max_tokens()]
    tokens = [
        {"id": i, "label": label, "chosen": neighbours.typed_as(model, i) == question.word}
        for i, label in zip(ids, model.vocabulary.labels(ids), strict=True)
    ]
    canvas.draw("prompt_tokens", {"tokens": tokens})


def show(model: tc.Model, question: Question) -> None:
    if (count := sum(map(len, question.groups))) > MOST_WORDS:
        raise tc.InputError(f"The map takes {MOST_WORDS} words. Remove {count - MOST_WORDS:,}.")
    if len(question.compared) > MOST_COMPARED:
        raise tc.InputError(f"Compare with at most {MOST_COMPARED} words.")
    word, config = neighbours.word_ids(model, question.word), model.config
    if len(word) > 1:
        parts = " + ".join(model.vocabulary.labels(word))
        notices.inform(f"“{question.word}” is {parts} to this model, so it gets their mean vector.")
    elif word[0] in model.vocabulary.special_ids:
        notices.inform(f"To this model, “{question.word}” is {model.vocabulary.label(word[0])}.")

    own = "As loaded" if model.entry.origin == "random" else "Trained"
    random = RandomTable(config.vocab_size, config.d_model, question.seed)
    tables: dict[str, tuple[str, Table]] = {
        "trained": (f"{own}: the embedding table of {model.entry.title}", TrainedTable(model)),
        "random": ("Random: a table of that size before any training", random),
    }
    for column, (key, (title, table)) in zip(st.columns(2), tables.items(), strict=True):
        with column:
            _card(model, table, question, key, title)


def _card(model: tc.Model, table: Table, question: Question, key: str, title: str) -> None:
    word = neighbours.word_ids(model, question.word)
    cosines = table.cosines(word)
    nearest = [
        {"id": found.id, "label": model.vocabulary.label(found.id), **_cosine(found.cosine)}
        for found in neighbours.nearest(cosines, word, NEAREST)
    ]
    compared = []
    for other in question.compared:
        ids = neighbours.word_ids(model, other)
        cosine, rank = neighbours.compare(table, cosines, word, ids)
        compared.append({"label": _label(model, ids), "rank": rank, **_cosine(cosine)})

    sentence = _sentence(_label(model, word), nearest, compared)
    with layout.card(f"table_{key}", title, sentence):
        listed, mapped = st.columns([1, 1.9])
        with listed:
            about = f"cosine, among {counted(model.config.vocab_size, 'token')}"
            lists = {"word": _label(model, word), "nearest": nearest, "compared": compared}
            canvas.draw("neighbours", lists | {"about": about}, key=f"near_{key}")
            asked = question.word, question.compared
            figures.offer(figures.view(f"near_{key}"), exports.nearest, model, table, *asked, lists)
        with mapped, st.container(key=f"map_{key}"):
            caption = _map(model, table, question, key)
        notices.plain(caption)


def _map(model: tc.Model, table: Table, question: Question, key: str) -> str:
    """Draws the map, and gives its caption."""
    group_of = {word: group for group, words in enumerate(question.groups) for word in words}
    listed = len(group_of)
    words = list(dict.fromkeys([*group_of, question.word, *question.compared]))
    ids = [neighbours.word_ids(model, word) for word in words]
    vectors = neighbours.directions(table, ids)
    projection = neighbours.project(vectors, question.axes)
    marks = [
        word_map.Mark(word, _name(model, tokens), group_of.get(word), word == question.word)
        for word, tokens in zip(words, ids, strict=True)
    ]
    word_map.show(projection.points.tolist(), marks, key)
    place = f".st-key-map_{key}"
    figures.offer(place, exports.word_map, model, table, words, projection.points)

    caption = (
        f"The map flattens {model.config.d_model} dimensions to {question.axes} and keeps "
        f"{percent(projection.kept)} of the variance."
    )
    if len(question.groups) > 1:
        own = neighbours.among_their_own(vectors[:listed], list(group_of.values()))
        caption += f" Unflattened, {own} of the {listed} coloured words are nearest to their group."
    return caption + " * Several tokens, averaged." * any(len(tokens) > 1 for tokens in ids)


def _sentence(word: str, nearest: list[Scene], compared: list[Scene]) -> str:
    if len(compared) < 2:
        best = nearest[0]
        return f"The token nearest to {quoted(word)} is {quoted(best['label'])}: {best['text']}."
    best, *_, worst = sorted(compared, key=lambda line: -line["cosine"])
    relation = ("as near to", "as") if best["text"] == worst["text"] else ("nearer to", "than")
    return (
        f"{quoted(word)} is {relation[0]} {quoted(best['label'])} ({best['text']}) "
        f"{relation[1]} to {quoted(worst['label'])} ({worst['text']})."
    )


def _cosine(cosine: float) -> Scene:
    return {"cosine": cosine, "text": decimals(cosine)}


def _label(model: tc.Model, word: Word) -> str:
    """A token as it is, or a word of several with a star."""
    if len(word) == 1:
        return model.vocabulary.label(word[0])
    return f"{visible(model.vocabulary.decode(word).strip())}*"


def _name(model: tc.Model, word: Word) -> str:
    """On the map, the dot for a leading space would be taken for a point."""
    label = _label(model, word)
    name = label.removeprefix("·") or label
    return name if len(name) <= LONGEST_NAME else f"{name[: LONGEST_NAME - 1]}…"
