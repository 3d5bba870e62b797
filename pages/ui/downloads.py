"""Fetching a model from a page: the button, the progress bar, and what to say if it fails."""

import streamlit as st

from pages.ui import link, notices, selection
from transformer_core.checkpoints.catalogue import CATALOGUE, Entry
from transformer_core.checkpoints.download import on_disk
from transformer_core.runtime import downloads, settings


def button(entry: Entry, *, key: str, switch: bool = True, primary: bool = False) -> None:
    """With `switch`, the model is chosen as soon as it has arrived."""
    if settings.classroom():
        st.button(f"{entry.title} is not offered here", key=f"download_{key}", disabled=True)
        return

    def start() -> None:
        st.session_state.setdefault("awaited", {})[entry] = downloads.start(entry), switch
        link.change()

    size = f" · {entry.megabytes:,} MB" if entry.megabytes else ""
    st.button(
        f"Get {entry.title}{size}",
        key=f"download_{key}",
        on_click=start,
        type="primary" if primary else "secondary",
        disabled=entry in st.session_state.get("awaited", {}),
    )


def absent() -> set[str]:
    """The catalogue's models that were not on disk when this user came, or last fetched one.

    Looking for all of them takes as long as drawing the rest of the prompt bar.
    """
    if "absent" not in st.session_state:
        entries = [] if settings.classroom() else CATALOGUE.values()
        st.session_state.absent = {entry.name for entry in entries if not on_disk(entry)}
    return st.session_state.absent


def settle() -> None:
    """Act on this user's downloads that have ended."""
    awaited = st.session_state.get("awaited", {})
    for entry, (job, switch) in list(awaited.items()):
        if job.running:
            continue
        del awaited[entry]
        st.session_state.pop("absent", None)
        if job.error:
            notices.refuse(job.error)
        elif switch and link.text("model") != entry.name:
            selection.use_model(entry.name)


def show_progress() -> None:
    with st.container(key="downloads"):
        if st.session_state.get("awaited"):
            _progress()


@st.fragment(run_every=0.4)
def _progress() -> None:
    for entry, (job, _) in st.session_state.awaited.items():
        if not job.running:
            st.rerun()
        received, total = job.received // settings.MEGABYTE, job.total // settings.MEGABYTE
        amount = f"{received:,} of {total:,} MB" if job.total else "connecting"
        share = min(1.0, job.received / job.total) if job.total else 0.0
        st.progress(share, f"Downloading {entry.title}: {amount}")
