"""From predictor to assistant: base or instruct, with or without the chat template."""

import streamlit as st

import transformer_core as tc
from pages.ui import downloads, figures, layout, link, notices, selection, switching
from pages.ui.tasks import examples, exports, shared
from transformer_core.analysis.writing.completion import LONGEST_REPLY, Completion, complete
from transformer_core.chat import as_chat, can_chat
from transformer_core.checkpoints.catalogue import CATALOGUE, Entry
from transformer_core.checkpoints.download import on_disk
from transformer_core.runtime import settings
from transformer_core.wording import counted

TWINS = (CATALOGUE["smollm2"], CATALOGUE["smollm2-instruct"])  # before post-training, and after


def suits(model: tc.Model) -> bool:
    return model.entry in TWINS or (can_chat(model.vocabulary) and model.config.generates)


def examples_for(model: tc.Model) -> examples.Cases:
    return examples.REQUESTS if suits(model) else ()


def show(model: tc.Model) -> None:
    if not suits(model):
        why = "This compares one model before and after it was trained to chat, and "
        why += f"{model.entry.title} has no such twin here."
        switching.offer_switch(why, TWINS[1].name)
        return
    entries = TWINS if model.entry in TWINS else (model.entry,)
    if missing := [entry for entry in entries if not on_disk(entry)]:
        with layout.card("twin", height="content"):
            notices.plain(f"The comparison also needs {missing[0].title}.", "lead")
            downloads.button(missing[0], key="twin", switch=False, primary=True)
        return
    selection.typed_prompt()  # refuses an empty text, which a template would hide
    text = link.text("text")
    wrapped = as_chat(tc.load(entries[-1]).vocabulary, text)
    lead, answered = st.empty(), []
    with lead:
        notices.plain("Writing, one token a pass…", "lead")
    for entry in entries:
        for column, whole in zip(st.columns(2), (text, wrapped), strict=True):
            with column:
                name, done = _answer(entry, text, whole)
            if done.stop == "end token" and len(done.ids) > 1:
                answered.append(name)
    with lead:
        notices.plain(_sentence(answered), "lead")


def _answer(entry: Entry, text: str, whole: str) -> tuple[str, Completion]:
    model, templated = tc.load(entry), whole != text
    prompt = shared.prepared(model, model.prompt(whole))
    done = complete(model, prompt, LONGEST_REPLY, settings.max_tokens())
    chats = can_chat(model.vocabulary)
    name = (
        f"{entry.title}{'' if chats else ' base'} {'with' if templated else 'without'} the template"
    )
    key = f"chat_{int(chats)}{int(templated)}"
    with layout.card(key, name):
        before, typed, after = whole.rpartition(text) if text in whole else ("", whole, "")
        pieces = [(before, "template"), (typed, ""), (after, "template"), (done.written, "new")]
        shared.passage([(piece.replace("\n", "↵"), role) for piece, role in pieces], "reply")
        with st.container(horizontal=True, vertical_alignment="center"):
            notices.plain(_ending(done), "sentence")
            # The prompt bar wraps the text for a model that has a template of its own.
            how = {"text": text, "chat": int(templated)} if chats else {"text": whole}
            made = selection.written(done.ids[:-1])
            shared.open_button(model, key, model=entry.name, made=made, **how)
    figures.offer(figures.card(key), exports.reply, done, name, text, whole)
    return name, done


def _ending(done: Completion) -> str:
    if done.stop != "end token":
        return f"Still going after {counted(len(done.ids), 'token')}, so it was cut off."
    if len(done.ids) == 1:
        return "It ended the text at once, and said nothing."
    return f"It stopped by itself, after {counted(len(done.ids), 'token')}."


def _sentence(answered: list[str]) -> str:
    who = f"Wrote something and then stopped: {'; '.join(answered) or 'none of them'}."
    return f"{who} Each only takes the likeliest next token, shaded here."
