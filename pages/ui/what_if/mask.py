"""Painting the mask, and presets for it."""

from dataclasses import replace
from typing import Any

import streamlit as st

import transformer_core as tc
from pages.ui import canvas, controls, editing, figures, link, notices
from pages.ui.remembering import remembered
from pages.ui.what_if import exports, scope
from transformer_core.analysis.heads.attention import Heads
from transformer_core.analysis.summaries import mean_weights
from transformer_core.wording import counted

PRESETS = {
    "causal": ("Causal", "Each token sees itself and what came before."),
    "full": ("Full", "Every token sees every token."),
    "prefix": ("Prefix {}", "Causal, but the first N tokens are seen by all."),
    "window": ("Window {}", "Hide whatever is N or more places away."),
    "padding": ("Pad from {}", "Hide every token from position N on."),
    "hide": ("Hide {}", "Hide the token at position N from all the others."),
}
REPLACING = ("causal", "full", "prefix")

_mean_weights = remembered(mean_weights)


def tools(model: tc.Model, longest: int) -> tuple[scope.Site, dict[str, Any]]:
    """Draw the controls and carry out a click or a stroke. Returns where edits will apply."""
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        site = scope.site(model.config)
        layers = scope.some("Blocks", "what_if.layers", site.depth)
        heads = scope.some("Heads", "what_if.heads", model.config.n_heads)
    where: dict[str, Any] = site.options | {"layers": layers, "heads": heads}
    with st.container(horizontal=True, vertical_alignment="center", gap="xxsmall", key="presets"):
        size = link.number("what_if.n", min(2, longest), 0, longest)
        sizes = {"causal": 0, "full": 0, "window": max(1, size)}
        for rule, (label, why) in PRESETS.items():
            preset = tc.MaskRule(rule, sizes.get(rule, size), **where)
            st.button(label.format(preset.size), f"preset_{rule}", why, _choose, (preset,))
        limits: dict[str, Any] = {"min_value": 0, "max_value": longest}
        controls.linked(st.number_input, "N", "what_if.n", size, width=135, **limits)
    if stroke := canvas.event("painter"):
        editing.add(tc.Paint(stroke.get("runs", ()), stroke.get("show", False), **where))
    return site, where


def _choose(preset: tc.MaskRule) -> None:
    """Earlier presets in the same place go, if this one overrides them."""

    def overridden(edit: tc.Edit) -> bool:
        if not isinstance(edit, tc.MaskRule):
            return False
        same_place = replace(preset, rule=edit.rule, size=edit.size) == edit
        resized = edit.rule == preset.rule and (edit.rule != "hide" or edit == preset)
        return same_place and (preset.rule in REPLACING or resized)

    editing.store(edit for edit in editing.current() if not overridden(edit))
    editing.add(preset)


def painter(trace: tc.Trace, site: scope.Site, where: dict[str, Any]) -> None:
    layers = where["layers"] or range(site.depth)
    vocabulary, heads = trace.model.vocabulary, Heads(trace, site.stack, site.cross)
    names = [heads.name(layer, "pattern") for layer in layers]
    scene: canvas.Scene = {
        "weights": _mean_weights(trace, tuple(names), where["heads"]),
        "queries": vocabulary.labels(heads.query_ids),
        "keys": vocabulary.labels(heads.key_ids),
    }
    hidden = scene["weights"].isneginf()
    notices.plain(f"The mask hides {int(hidden.sum()):,} of {counted(hidden.numel(), 'cell')}.")
    canvas.draw("painter", scene)
    figures.offer(figures.view("painter"), exports.mask, trace, names, where["heads"], scene)
