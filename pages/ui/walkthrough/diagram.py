"""The map: the whole model from left to right, with one block opened up."""

from torch import Tensor

import transformer_core as tc
from pages.ui import bars
from pages.ui.canvas import Scene
from pages.ui.remembering import remembered
from pages.ui.walkthrough.focus import Focus, short_name
from transformer_core.analysis.prediction import best_span, output_position, predict
from transformer_core.analysis.stacks import depths, in_stack, last_stack
from transformer_core.analysis.summaries import as_drawn, colour_limit, thumbnails, window
from transformer_core.tracing.steps import Step
from transformer_core.wording import counted, quoted

ROWS = 12  # tokens on the map at once
STRIP = 16  # values of each vector on the map
THUMBNAIL = 24  # cells each way
CANDIDATES = 7

# Steps that follow each other share a column, which shows the current one, or else the last.
COLUMNS = {
    "Embed": ("embed", "embed_scaled"),
    "Position": ("pos_embed", "sinusoid", "angles"),
    "Segment": ("segment_embed",),
    "Stream": ("resid_pre", "attn_add", "mlp_add"),
    "Norm": ("mean", "scale", "normalized", "norm", "resid_post"),
    "Q": ("q", "rot_q"),
    "K": ("k", "rot_k"),
    "V": ("v",),
    "Weights": ("dots", "scaled", "biased", "mask", "scores", "open_scores", "pattern"),
    "Mix": ("z",),
    "Merge": ("result", "attn_out"),
    "MLP": ("pre", "pre_linear", "gate", "gated", "post"),
    "Out": ("mlp_out",),
}
TITLES = {kind: title for title, kinds in COLUMNS.items() for kind in kinds}
SQUARES = {
    "position_bias": "Bias by distance",
    "dots": "Dot products",
    "scaled": "Scaled dot products",
    "biased": "Scores with the bias",
    "mask": "Mask",
    "scores": "Masked scores",
    "open_scores": "Scores",
    "pattern": "Attention weights",
}


def diagram(focus: Focus) -> Scene:
    trace, config = focus.trace, focus.trace.model.config
    rows, ids = window(len(focus.rows), focus.row, ROWS), trace.ids_of(focus.step.stack)
    pattern = focus.name(f"{focus.attention}.pattern")
    shared = f"key/value head {focus.place('kv_head')}" * (config.group_size > 1)
    return {
        "rows": [{"at": p, "label": focus.rows[p], "id": ids[p]} for p in rows],
        "allRows": focus.rows,
        "keys": focus.keys,
        "row": focus.row,
        "key": focus.key,
        "head": focus.head,
        "headNote": shared,
        "heads": _thumbnails(trace, pattern),
        "weights": trace.read(pattern, (focus.head, focus.row)),
        "cross": focus.attention == "cross_attn",
        "ids": in_stack(config, focus.step.stack, "ids"),
        "stacks": _stacks(focus),
        "columns": _columns(focus),
        "output": _output(focus),
        "strip": STRIP,
    }


def _stacks(focus: Focus) -> list[Scene]:
    """A button for each block, which leads to the same step there."""
    wanted = short_name(focus.step) if focus.step.layer is not None else "attn.pattern"
    model, both = focus.trace.model, depths(focus.trace.model.config)

    def way_in(stack: str, layer: int) -> str:
        scope = in_stack(model.config, stack, f"blocks.{layer}.")
        return scope + (wanted if scope + wanted in model.steps else "attn.pattern")

    return [
        {
            "title": stack.title() if len(both) > 1 else "Block",
            "note": "runs once" if len(both) > 1 and stack == "encoder" else "",
            "blocks": [way_in(stack, layer) for layer in range(depth)],
            "current": focus.layer if stack == focus.step.stack else None,
        }
        for stack, depth in both.items()
    ]


def _columns(focus: Focus) -> list[Scene]:
    cross = focus.attention == "cross_attn"
    folded = "Attention" if cross else "Cross-attention"
    groups: list[tuple[str, str, list[Step]]] = []  # zone, title, steps
    for step in focus.trace.model.steps.values():
        if step.stack != focus.step.stack or step.layer not in (None, focus.layer):
            continue
        if step.kind in ("ids", "position_bias") or step.is_answer:
            continue
        if step.part == "Next sentence" and focus.step.part != step.part:
            continue
        if step.part == "Input" and cross:
            continue
        zone = "input" if step.part == "Input" else "output" if step.layer is None else "block"
        title = "Final" if zone == "output" else TITLES.get(step.kind, "Stream")
        if zone == "input" and title in ("Stream", "Norm"):  # this is what block 0 is given
            zone, title = "block", "Stream"
        if step.kind.endswith("_add") and not focus.trace.model.config.norm_first:
            title = "Sum"
        if step.part == folded:
            title = "Self-attention" if cross else folded
        if step.kind in ("rot_q", "rot_k"):
            next(steps for _, other, steps in groups if other == title).append(step)
        elif groups and groups[-1][:2] == (zone, title):
            groups[-1][2].append(step)
        else:
            groups.append((zone, title, [step]))

    columns: list[Scene] = []
    for zone, title, steps in groups:
        if title == "Weights" and focus.step.kind == "position_bias":
            steps.insert(0, focus.step)
        if title == "K" and cross:
            memory = focus.trace.step(steps[0].inputs[0])
            columns.append(_column(focus, zone, "Encoder", [memory]))
        if title.endswith("-attention"):
            columns += _folded(focus, zone, title, steps)
        else:
            columns.append(_column(focus, zone, title, steps))
    return columns


def _folded(focus: Focus, zone: str, title: str, steps: list[Step]) -> list[Scene]:
    """The attention that has no room on the map, as one narrow column that opens it."""
    way_in = next(step.name for step in steps if step.kind == "pattern")
    names = [step.name for step in steps]
    folded = {"zone": zone, "title": title, "names": names, "folded": way_in}
    if title == "Cross-attention":
        return [folded]
    # What self-attention left stays in view, because cross-attention adds to it.
    left = _column(focus, zone, "Stream", steps[-1:]) | {"adds": False, "skip": None}
    return [folded | {"names": names[:-1]}, left]


def _column(focus: Focus, zone: str, title: str, steps: list[Step]) -> Scene:
    trace = focus.trace
    step = focus.step if focus.step in steps else steps[-1]
    shape, square = trace.shape(step.name), "query" in step.axes
    from_encoder = step.axes[0] == "source" or step.stack != focus.step.stack
    labels, around = (focus.keys, focus.key) if from_encoder else (focus.rows, focus.row)
    rows = window(len(labels), around, ROWS)
    heads = [focus.place(axis) or 0 for axis in step.axes if axis in ("head", "kv_head")]

    # `cell` has "row" and "col" where the pointer decides; a class head has one vector in all.
    first, strip = rows.start, range(STRIP)
    if square:
        cell = [*heads, "row", "col"]
        values, limit = _excerpt(trace, step.name, focus.head, rows)
    elif len(shape) == 1:
        cell, first = ["col"], output_position(trace)
        values, limit = _excerpt(trace, step.name, strip)
    elif step.in_head:
        cell, first = ["row", "col"], focus.row
        values, limit = _excerpt(trace, step.name, focus.row, strip)
    else:
        cell = ["row", *heads, "col"]
        values, limit = _excerpt(trace, step.name, rows, *heads, strip)
    size = "query × key" if square else f"{shape[0] if shape[0] < 10 else ''}×{shape[-1]}"
    if title == "Encoder" and len(rows) < len(labels):
        size = f"{len(rows)} of {len(labels)} rows"
    return {
        "zone": zone,
        "title": SQUARES[step.kind] if square else title,
        "name": step.name,
        "names": [one.name for one in steps],
        "size": size,
        "cell": cell,
        "first": first,
        "values": values,
        "limit": limit,
        "sequential": step.kind == "pattern",
        "square": square,
        "more": not square and shape[-1] > STRIP,
        "fromEncoder": from_encoder,
        "adds": title == "Segment"
        or steps[0].kind in ("pos_embed", "sinusoid", "attn_add", "mlp_add"),
        "skip": steps[0].inputs[0] if steps[0].kind in ("attn_add", "mlp_add") else None,
    }


@remembered
def _excerpt(trace: tc.Trace, name: str, *index: int | range) -> tuple[Tensor, float]:
    """A few rows of a tensor, and the size that gets full colour."""
    slices = (slice(at.start, at.stop) if isinstance(at, range) else at for at in index)
    values = as_drawn(trace, name, tuple(slices))
    limit = 1.0 if trace.step(name).kind == "pattern" else colour_limit(values)
    return values.view(-1, values.shape[-1]), limit


@remembered
def _thumbnails(trace: tc.Trace, pattern: str) -> Tensor:
    return thumbnails(trace.view(pattern), THUMBNAIL)


def _output(focus: Focus) -> Scene:
    trace, config = focus.trace, focus.trace.model.config
    in_last_stack = focus.step.stack == last_stack(config)
    position = focus.row if in_last_stack and config.head == "tokens" else output_position(trace)
    token = quoted(trace.model.vocabulary.labels(trace.prompt.last_ids)[position])
    scope = focus.step.head_scope
    if scope or config.head == "class":
        title, note = "Second sentence" if scope else "Class", "for the whole text"
    elif config.head == "span":
        title, note = "Answer starts at", quoted(best_span(trace).text)
    elif config.generates:
        title, note = "Next token", f"after {token}"
    else:
        title, note = "Token here", f"at {token}"

    left = depths(config)[focus.step.stack] - 1 - focus.layer
    between = [counted(left, "more block")] if left else []
    if not in_last_stack:
        between.append("the decoder")
    return {
        "title": title,
        "note": note,
        "wide": title in ("Class", "Second sentence"),
        "names": [scope + "logits", scope + "probs"],
        "bars": bars.lines(predict(trace, CANDIDATES, position, scope)),
        "between": f"after {' and '.join(between)}" if between else "",
    }
