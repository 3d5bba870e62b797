"""The stream as a running sum: what each sublayer adds to each token."""

import altair as alt
import pandas as pd
import streamlit as st

from pages.ui import canvas, charts, figures, layout, palette
from pages.ui.remembering import remembered
from pages.ui.residual import exports, table
from pages.ui.residual.place import NAMES, Place
from transformer_core.analysis.residual import stream
from transformer_core.analysis.residual.stream import Sublayer
from transformer_core.analysis.stacks import streams
from transformer_core.analysis.summaries import colour_limit
from transformer_core.wording import number

CHART = {True: 215, False: 152}  # pixels, by norm_first: a norm after the add takes more lines
STRIP = 64  # values of each vector
COLOURS = {"Attention": palette.WEIGHT, "Cross-attention": "#1a9e8f", "MLP": "#e09a2c"}
SHORT = {"Attention": "attn", "Cross-attention": "cross", "MLP": "MLP"}

_relative_updates, _adds_up = remembered(stream.relative_updates), remembered(stream.adds_up)


def show(place: Place) -> None:
    every = stream.sublayers(place.trace.model.config, place.stack)
    place.show_picker()
    left, right = st.columns(2)
    with left:
        _updates(place, every)
    with right:
        _one_block(place, [one for one in every if one.layer == place.layer])
        _lengths(place, every)


def _updates(place: Place, every: list[Sublayer]) -> None:
    sizes = _relative_updates(place.trace, place.stack).tolist()

    def cell(index: int, row: int) -> table.Cell:
        size, one = sizes[row][index], every[index]
        tip = (
            f"The {NAMES[one.part]} of block {one.layer} adds to {place.labels[row]} a vector "
            f"{number(size, 3)} times as long as its stream."
        )
        chosen = (row, one.layer) == (place.row, place.layer)
        text = f"{size:.2f}" if size < 10 else number(size, 3)
        return table.Cell(size, text, tip, {"row": row, "layer": one.layer}, chosen)

    size, most = max(zip(sizes[place.row], every, strict=True))
    sentence = (
        f"Block {most.layer}'s {NAMES[most.part]} changes {place.token} most: "
        f"by {number(size, 2)} times the stream's length."
    )
    rows = [(_title(one), [cell(i, row) for row in place.nearby]) for i, one in enumerate(every)]
    scale = table.Scale(1, "0", "1 or more", "length of the update ÷ length of the stream")
    with layout.card("updates", "Every sublayer adds to one stream", sentence):
        table.show([place.labels[row] for row in place.nearby], rows, scale)
    figures.offer(figures.card("updates"), exports.updates, place, [*map(_title, every)], sizes)


def _one_block(place: Place, sublayers: list[Sublayer]) -> None:
    trace = place.trace
    lines = [("", "stream in", sublayers[0].before)]
    for one in sublayers:
        lines.append(("+", NAMES[one.part], one.update))
        lines.append(
            ("=", "sum", one.after) if _adds_up(trace, one) else ("≠", "edited", one.after)
        )
        if not trace.model.config.norm_first:
            lines.append(("→", "after norm", f"{one.norm}_out"))
    names = [name for *_, name in lines]
    vectors = stream.vectors(trace, names, place.row)[:, :STRIP]
    lengths, limit = stream.lengths_at(trace, names, place.row), colour_limit(vectors)
    scene = {
        "lines": [
            {"sign": sign, "label": label, "name": name, "length": number(length, 3)}
            for (sign, label, name), length in zip(lines, lengths, strict=True)
        ],
        "vectors": vectors,
        "limit": limit,
        "top": number(limit, 2),
        "note": f"(showing {vectors.shape[1]} of {trace.model.config.d_model:,} values)",
    }
    sentence = _block_sentence(place, sublayers, lengths[0], lengths[-1])
    with layout.card("one_block", f"{place.token} in block {place.layer}", sentence, "content"):
        canvas.draw("running_sum", scene)
    figures.offer(figures.card("one_block"), exports.one_block, place, names, vectors)


def _block_sentence(place: Place, sublayers: list[Sublayer], before: float, after: float) -> str:
    if not all(_adds_up(place.trace, one) for one in sublayers):
        how = "An edit breaks the sum here"
    elif place.trace.model.config.norm_first:
        how = "Each answer is added, value by value"
    else:
        how = "A norm follows each add, so this is no plain sum"
    return f"{how}: the length goes from {number(before, 3)} to {number(after, 3)}."


def _lengths(place: Place, every: list[Sublayer]) -> None:
    def of(names: list[str]) -> list[float]:
        return stream.lengths_at(place.trace, names, place.row)

    sums = pd.DataFrame(
        {
            "sublayer": [_title(one) for one in every],
            "part": [one.part for one in every],
            "update": of([one.update for one in every]),
            "sum": of([one.after for one in every]),
        }
    )
    parts = [part for part in COLOURS if part in set(sums["part"])]
    colours = alt.Scale(domain=[*parts, "Sum"], range=[*(COLOURS[p] for p in parts), "#858aa0"])
    firsts = [_title(one) for one in every if one.part == "Attention"]
    axis = alt.Axis(values=firsts, labelExpr="split(datum.value, ' ')[0]", labelAngle=0)
    base = alt.Chart(sums).encode(
        alt.X("sublayer:O", sort=None, title="block", axis=axis),
        tooltip=[
            alt.Tooltip("sublayer:O"),
            *(alt.Tooltip(f"{n}:Q", format=".3r") for n in ("update", "sum")),
        ],
    )
    bars = base.mark_bar().encode(
        alt.Y("update:Q", title="length"), alt.Color("part:N", scale=colours, title=None)
    )
    line = base.mark_line(point=True).encode(alt.Y("sum:Q"), color=alt.ColorDatum("Sum"))
    entering, *_, leaving = of(streams(place.trace.model.config, place.stack))
    end = "at the end" if place.trace.model.config.norm_first else "after the last sum's norm"
    sentence = f"Its length is {number(entering, 3)} at the input, and {number(leaving, 3)} {end}."
    with layout.card("lengths", sentence=sentence):
        chart = (bars + line).properties(padding={"top": 6, "bottom": 0, "left": 0, "right": 0})
        charts.show(chart, CHART[place.trace.model.config.norm_first])
    both = sums[["update", "sum"]].to_numpy().tolist()
    figures.offer(figures.card("lengths"), exports.lengths, place, [*map(_title, every)], both)


def _title(sublayer: Sublayer) -> str:
    return f"{sublayer.layer} {SHORT[sublayer.part]}"
