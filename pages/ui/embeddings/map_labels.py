"""Keeping a map's labels apart. Clusters are the point, and there they would collide."""

import math
from collections.abc import Sequence
from itertools import count

LETTER = (6.4, 14)  # pixels

Point = Sequence[float]
Box = tuple[float, float, float, float]  # its centre, width and height


def offsets(pixels: Sequence[Point], labels: Sequence[str]) -> list[tuple[float, float]]:
    """From each point to its label, which takes the nearest free spot."""
    taken: list[Box] = [(x, y, 10, 10) for x, y in pixels]
    found = []
    for (x, y), label in zip(pixels, labels, strict=True):
        width, height = len(label) * LETTER[0] + 2, LETTER[1]
        for step in count():
            gap, angle = 6 + 5 * (step // 12), (step - 3) * math.tau / 12  # above it, then around
            dx, dy = (width / 2 + gap) * math.cos(angle), (height / 2 + gap) * math.sin(angle)
            box = (x + dx, y + dy, width, height)
            if not any(_overlap(box, other) for other in taken):
                break
        taken.append(box)
        found.append((dx, dy))
    return found


def _overlap(one: Box, other: Box) -> bool:
    (x, y, width, height), (other_x, other_y, other_width, other_height) = one, other
    return (
        2 * abs(x - other_x) < width + other_width and 2 * abs(y - other_y) < height + other_height
    )
