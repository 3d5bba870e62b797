"""The bar above every page: the model, the text and the examples."""

import re

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

import transformer_core as tc
from pages.ui import canvas, controls, downloads, editing, hints, link, notices, selection
from transformer_core.analysis.stacks import depths_in_words
from transformer_core.chat import can_chat
from transformer_core.checkpoints.catalogue import CATALOGUE, Entry, Example
from transformer_core.checkpoints.download import on_disk
from transformer_core.runtime import settings
from transformer_core.wording import compact, counted

SECOND_FIELDS = {
    "pair": ("Second text", "Second text (optional)"),
    "target": ("Target", "Start of the output (optional)"),
}
WRITING_PAGES = ("/generate", "/tasks")


def show() -> DeltaGenerator:
    """Draw the bar, and return the place under it for `describe`."""
    entry, model = selection.entry(), _model_if_it_loads()
    examples = model.examples if model else entry.examples
    if examples and not link.has("text"):
        link.change(text=examples[0].text, pair=examples[0].pair or None)

    with st.container(horizontal=True, key="prompt_bar", gap="xsmall"):
        _model_menu(entry)
        _text_field("text", "Prompt", "Type any sentence")
        if second := model and selection.second_field(model.config):
            _text_field(second, *SECOND_FIELDS[second])
        if model and can_chat(model.vocabulary):
            controls.toggle("Chat template", "chat", default=True)
        _examples_menu(examples)
        if _to_download(entry):
            downloads.button(entry, key="bar", primary=True)
        elif entry.origin == "tiny" and _to_download(CATALOGUE["gpt2"]):
            downloads.button(CATALOGUE["gpt2"], key="bar")
        canvas.draw("prompt", {})
    if link.text("text").endswith(" ") and model and model.config.kind == "decoder":
        notices.inform(
            "The text ends in a space, which becomes a token of its own (·). Words carry their "
            "space at the front, so the model seldom saw this. Delete it for a better guess."
        )
    if model and (st.context.url or "").endswith(WRITING_PAGES):
        hints.about_generated_text(model)
    return st.container(key="model_line")


def describe() -> None:
    """Which model the page shows: its edits if it has any, or else its size and purpose."""
    entry, model = selection.entry(), _model_if_it_loads()
    generated = len(selection.made_in_view()) if model else 0
    if editing.current() or generated:
        editing.draw_bar(f"{entry.title} · {entry.origin}", generated)
    else:
        notices.plain(_facts(entry, model))


def _model_if_it_loads() -> tc.Model | None:
    """The bar is drawn regardless, so that another can be chosen. The page says what is wrong."""
    try:
        return selection.model()
    except tc.InputError:
        return None


def _to_download(entry: Entry) -> bool:
    """A class is offered only what is on disk."""
    return not settings.classroom() and not on_disk(entry)


def _model_menu(chosen: Entry) -> None:
    offered, absent = selection.offered(), downloads.absent() - {chosen.name}
    absent |= {chosen.name} if _to_download(chosen) else set()

    def describe(name: str) -> str:
        entry = offered[name]
        missing = entry.megabytes and name in absent
        return f"{entry.title} · {f'{entry.megabytes:,} MB download' if missing else entry.origin}"

    controls.linked(
        st.selectbox,
        "Model",
        "model",
        chosen.name,
        on_change=selection.use_model,
        options=list(offered),
        format_func=describe,
        label_visibility="collapsed",
        width=235,
    )


def _text_field(name: str, label: str, placeholder: str) -> None:
    controls.linked(
        st.text_area,
        label,
        name,
        link.text(name),
        on_change=lambda text: link.change(**{name: text}, **selection.TIED_TO_THE_TEXT),
        placeholder=placeholder,
        label_visibility="collapsed",
        height="content",
    )


def _examples_menu(examples: tuple[Example, ...]) -> None:
    st.menu_button(
        "Examples",
        examples or [Example("None", "")],
        format_func=lambda example: (
            f"**{example.label}** {_literal(f'{example.text} {example.pair}')}"
        ),
        key="examples",
        on_click=lambda: selection.use_example(st.session_state.examples),
        disabled=not examples,
    )


def _literal(text: str) -> str:
    """A trained model's examples are its user's text, and a menu's labels are Markdown."""
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(text.split()))


def _facts(entry: Entry, model: tc.Model | None) -> str:
    facts = [entry.title, entry.origin]
    if model:
        config = model.config
        depth = depths_in_words(config)
        facts += [config.kind, f"{compact(model.n_parameters)} parameters"]
        facts.append(f"{depth} blocks of {counted(config.n_heads, 'head')}")
        facts += [f"always run without {part}" for part in model.entry.without]
    little = "It knows only a little world of a few hundred words: see Examples."
    return f"{' · '.join(facts)}. {little if entry.origin == 'tiny' else entry.about}"
