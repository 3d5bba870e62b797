"""Many heads as small pictures: all of them by block, or the best at a job."""

from torch import Tensor

import transformer_core as tc
from pages.ui.attention.focus import Focus
from pages.ui.canvas import Scene
from pages.ui.remembering import remembered
from transformer_core.analysis.heads import attention, head_scores
from transformer_core.analysis.heads.head_scores import Ranked
from transformer_core.wording import counted, percent

SIDE = 24  # cells each way in a small picture: about its size in pixels
LARGER_SIDE = 42  # in the ranking, which has few
BEST = 7

# Its name, and where such a head puts its weight.
JOBS = {
    "induction": ("Induction", "the token that followed another copy of the query"),
    "previous": ("Previous", "the token just before the query"),
    "duplicate": ("Duplicate", "another copy of the query"),
    "first": ("First token", "the first token, whatever it is"),
}


def grid(focus: Focus) -> Scene:
    heads, config = focus.heads, focus.heads.trace.model.config
    share = attention.mean_first_share(heads)
    first = "The hidden first token took" if focus.without_first else "The first token takes"
    return {
        "title": f"All {counted(len(heads.layers) * config.n_heads, 'head')}",
        "sentence": f"{first} {percent(share)} of the weight.",
        "pictures": _pictures(focus, SIDE),
        "group": config.group_size,
        "stretched": _stretched(focus),
    }


def ranked(focus: Focus, job: str, ranking: list[Ranked]) -> Scene:
    pictures = _pictures(focus, LARGER_SIDE)
    best, median = ranking[0], ranking[len(ranking) // 2]
    return {
        "job": job,
        "jobs": [{"name": j, "title": JOBS[j][0]} for j in head_scores.jobs_of(focus.heads)],
        "sentence": (
            f"Head {best.layer}.{best.head} puts {percent(best.score)} of its weight on "
            f"{JOBS[job][1]}. The median head: {percent(median.score)}."
        ),
        "best": [
            {"layer": layer, "head": head, "picture": pictures[layer, head]}
            for layer, head, _ in ranking[:BEST]
        ],
        "scores": _by_place(ranking),
        "note": f"Mean of {head_scores.DRAWS} texts of random words said twice, with no edits.",
    }


def _pictures(focus: Focus, side: int) -> Tensor:
    heads = focus.heads
    return _overview(
        heads.trace, heads.stack, heads.cross, side, focus.weighting, focus.without_first
    )


@remembered
def _overview(
    trace: tc.Trace, stack: str, cross: bool, side: int, stage: str, without_first: bool
) -> Tensor:
    heads = attention.Heads(trace, stack, cross)
    return attention.overview(heads, side, stage, without_first=without_first)


def _by_place(ranking: list[Ranked]) -> list[list[Scene]]:
    layers: dict[int, list[Scene]] = {}
    for layer, _, score in sorted(ranking):
        layers.setdefault(layer, []).append({"share": score, "text": percent(score)})
    return list(layers.values())


def _stretched(focus: Focus) -> bool:
    return focus.without_first or focus.weighting != "pattern"
