"""Words as a scatter: flat, or in three dimensions with Plotly."""

import math
from collections.abc import Sequence
from itertools import cycle
from typing import Any, NamedTuple

import streamlit as st

from pages.ui import canvas, heat_map
from pages.ui.embeddings import map_labels
from pages.ui.embeddings.map_labels import Point

COLOURS = ["#7a5cf0", "#d9730d", "#12946b", "#d6409f", "#2f86dd", "#a08a00", "#d9482b", "#0d9aa8"]
UNGROUPED = "#80869a"
TURN, TILT = 0.4, 0.3  # radians: where the 3-D camera starts
CUBE = 1.3  # its side, in halves of the map's height
HEIGHT = 405  # pixels
ROOM = (290, 335)  # pixels that the points span on a small screen; a larger one has more
SYMBOLS = ("circle", "square", "cross", "x")  # so that a group differs by more than its colour


class Mark(NamedTuple):
    word: str  # as typed
    label: str
    group: int | None
    chosen: bool

    @property
    def colour(self) -> str:
        return UNGROUPED if self.group is None else COLOURS[self.group % len(COLOURS)]

    @property
    def text(self) -> str:
        plain = heat_map.plain(self.label)
        return f"<b>{plain}</b>" if self.chosen else plain


def show(points: list[list[float]], marks: list[Mark], key: str) -> None:
    """On the flat map, a click on a point sends its `word`."""
    if len(points[0]) == 2:
        canvas.draw("word_map", {"words": _flat(points, marks)}, key=f"word_map_{key}")
        return
    figure = _solid(points, marks)
    figure["layout"] |= {"height": HEIGHT, "margin": dict.fromkeys("lrtb", 0)}
    config = {"displaylogo": False, "modeBarButtonsToRemove": ["toImage"]}
    st.plotly_chart(figure, key=f"word_map_{key}", config=config)


def _flat(points: list[list[float]], marks: list[Mark]) -> list[canvas.Scene]:
    """Each place is a share of the way across and down; its label is some pixels from it."""
    across, up = zip(*points, strict=True)
    left, top = min(across), max(up)
    places = [((x - left) / _extent(across), (top - y) / _extent(up)) for x, y in points]
    pixels = [(x * ROOM[0], y * ROOM[1]) for x, y in places]
    offsets = map_labels.offsets(pixels, [mark.label for mark in marks])
    return [
        mark._asdict() | {"at": place, "offset": offset, "colour": mark.colour, "symbol": symbol}
        for mark, place, offset, symbol in zip(marks, places, offsets, _symbols(marks), strict=True)
    ]


def _solid(points: list[list[float]], marks: list[Mark]) -> dict[str, Any]:
    """Without perspective, so that it is known where each point starts out on the screen."""
    along = dict(zip("xyz", zip(*points, strict=True), strict=True))
    ranges = {name: _range(values) for name, values in along.items()}
    axis = {"title": {"text": ""}, "showticklabels": False, "showspikes": False}
    axis |= {"gridcolor": UNGROUPED, "zeroline": False}
    eye = math.sin(TURN), math.cos(TURN), math.tan(TILT)
    pixels = [_on_screen(point, [high - low for low, high in ranges.values()]) for point in points]
    scene = {
        **{f"{name}axis": axis | {"range": ends} for name, ends in ranges.items()},
        "aspectratio": dict.fromkeys("xyz", CUBE),
        "camera": {
            "eye": {name: 2 * part for name, part in zip("xyz", eye, strict=True)},
            "projection": {"type": "orthographic"},
        },
        "annotations": _labels(points, pixels, marks),
    }
    dots = _dots(marks) | along | {"type": "scatter3d", "mode": "markers"}
    return {"data": [dots], "layout": {"scene": scene}}


def _on_screen(point: Point, sides: list[float]) -> Point:
    """Pixels to the right and down, as the 3-D camera first sees it."""
    x, y, z = (at / side * CUBE * HEIGHT / 2 for at, side in zip(point, sides, strict=True))
    nearness = x * math.sin(TURN) + y * math.cos(TURN)
    return y * math.sin(TURN) - x * math.cos(TURN), nearness * math.sin(TILT) - z * math.cos(TILT)


def _labels(
    points: Sequence[Point], pixels: Sequence[Point], marks: list[Mark]
) -> list[dict[str, Any]]:
    offsets = map_labels.offsets(pixels, [mark.label for mark in marks])
    return [
        dict(zip("xyz", point, strict=True))
        | {"ax": dx, "ay": dy, "text": mark.text, "borderpad": 0}
        | {"font": {"color": mark.colour, "size": 13}, "arrowcolor": mark.colour, "arrowwidth": 0.5}
        for point, (dx, dy), mark in zip(points, offsets, marks, strict=True)
    ]


def _symbols(marks: list[Mark]) -> list[str]:
    symbols = dict(zip(dict.fromkeys(mark.colour for mark in marks), cycle(SYMBOLS), strict=False))
    return ["diamond" if mark.chosen else symbols[mark.colour] for mark in marks]


def _dots(marks: list[Mark]) -> dict[str, Any]:
    marker = {
        "color": [mark.colour for mark in marks],
        "size": [7 + 5 * mark.chosen for mark in marks],
        "symbol": _symbols(marks),
        "opacity": 1,
        "line": {"width": 0},
    }
    text = [mark.text for mark in marks]
    return {"marker": marker, "text": text, "hovertemplate": "%{text}<extra></extra>"}


def _extent(values: Sequence[float]) -> float:
    return max(values) - min(values) or 1


def _range(values: Sequence[float]) -> tuple[float, float]:
    room = 0.05 * _extent(values)
    return min(values) - room, max(values) + room
