"""How a page shares the server, and what it does while it is in line behind other users'."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from transformer_core.runtime import cores
from transformer_core.runtime.foreground import FOREGROUND
from transformer_core.runtime.turns import ON_WAIT, TURNS
from transformer_core.wording import counted

PATIENCE = 1.0  # seconds before the user is told
SHOWN_FOR = 3  # seconds


@contextmanager
def in_turn() -> Iterator[None]:
    """Around each run of a page."""
    FOREGROUND.claim()  # any training waits until this page is drawn
    cores.keep_to_one()
    tell_after = PATIENCE

    def still_waiting(ahead: int, seconds: float) -> None:
        nonlocal tell_after
        st.session_state.get("link")  # raises if a newer click has replaced this run
        if seconds > tell_after:
            tell_after = seconds + SHOWN_FOR
            place = f"behind {counted(ahead, 'other')}" if ahead else "next"
            st.toast(f"The server is busy. Your request is in line, {place}.", duration=SHOWN_FOR)

    ON_WAIT.set(still_waiting)
    with TURNS.taken():
        yield
