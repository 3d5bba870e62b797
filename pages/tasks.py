"""Tasks: what a trained model can do, one experiment at a time."""

import streamlit as st

import transformer_core as tc
from pages.ui import controls, selection
from pages.ui.tasks import blank, chat, examples, heads, rewrite, shots
from transformer_core.chat import can_chat

EXPERIMENTS = {
    "blank": ("Fill the blank", blank),
    "rewrite": ("Translate and denoise", rewrite),
    "heads": ("Classify and answer", heads),
    "shots": ("Few shots", shots),
    "chat": ("Base or instruct", chat),
}


def first_experiment(model: tc.Model) -> str:
    """The one that shows what this model was trained for."""
    if model.config.head != "tokens":
        return "heads"
    if model.config.kind == "encoder-decoder":
        return "rewrite"
    return "chat" if can_chat(model.vocabulary) else "blank"


model = selection.model()
with st.container(horizontal=True, vertical_alignment="center", key="tasks_top"):
    titles = {name: title for name, (title, _) in EXPERIMENTS.items()}
    name = controls.view_switch("tasks", titles, default=first_experiment(model))
    _, experiment = EXPERIMENTS[name]
    examples.offer(model, name, experiment.examples_for(model))
experiment.show(model)
