"""Glassformer. Start it with `make run` or `streamlit run app.py`."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st

import transformer_core as tc
from pages.ui import (
    downloads,
    editing,
    link,
    notices,
    presenting,
    prompt_bar,
    serving,
    sharing,
    shell,
    waiting,
)
from pages.ui.lessons import invitation
from transformer_core.runtime.trained import TRAINED


@waiting.in_turn()
def main() -> None:
    page = shell.open_page()
    link.read()
    with link.written():
        downloads.settle()
        tools = st.container(horizontal=True, key="frame_tools", gap="xsmall")
        editing.follow_bar()
        model_line = None if page.title in shell.WITHOUT_PROMPT else prompt_bar.show()
        downloads.show_progress()
        notices.place()
        try:
            page.run()
        except tc.InputError as error:
            notices.refuse(str(error))
        if model_line:  # last, because the page may have added an edit
            with model_line:
                prompt_bar.describe()
        if page.title == "Walkthrough":
            invitation.show()
        with tools:
            sharing.show()
            presenting.show()


@asynccontextmanager
async def lifespan(_app: st.App) -> AsyncIterator[None]:
    """Get the models ready; in the end, leave no files."""
    serving.warm_up()
    yield
    TRAINED.clear()


app = st.App(main, routes=serving.routes(), middleware=serving.middleware(), lifespan=lifespan)
