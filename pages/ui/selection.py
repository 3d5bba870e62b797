"""The model and the prompt that the link names. Every page starts from these."""

import re
from collections.abc import Iterable
from contextvars import ContextVar
from functools import lru_cache
from typing import NamedTuple

import transformer_core as tc
from pages.ui import editing, link, notices
from pages.ui.train import mine
from transformer_core import chat
from transformer_core.analysis.comparison import blind_rows
from transformer_core.checkpoints import download
from transformer_core.checkpoints.catalogue import Entry, Example
from transformer_core.prompt import Prompt, make_prompt
from transformer_core.runtime import settings, trained
from transformer_core.runtime.traces import TRACES
from transformer_core.tokens import Vocabulary
from transformer_core.wording import quoted

# Settings that point into one particular text, and mean nothing in another.
TIED_TO_THE_TEXT = dict.fromkeys(["made", "at", "row", "key", "col"])

# A run asks for its model many times. Each run has a thread of its own, so this ends with it.
_in_use: ContextVar[tuple[Entry, tc.Model] | None] = ContextVar("in_use", default=None)


class Made(NamedTuple):
    """A generated token. The link writes them as 12.f345.67, with f before a forced one."""

    id: int
    forced: bool = False

    def __str__(self) -> str:
        return f"{'f' * self.forced}{self.id}"


def written(tokens: Iterable[Made | int]) -> str | None:
    """Generated tokens, as the link's `made` holds them."""
    return ".".join(map(str, tokens)) or None


def offered() -> dict[str, Entry]:
    """The host's models, and those that this student has trained."""
    return settings.offered() | mine.models()


def entry() -> Entry:
    name, hosted = link.text("model"), settings.offered()
    if found := hosted.get(name) or trained.TRAINED.find(name):
        return found
    if name.startswith(trained.PREFIX):
        notices.warn(
            f"The link's trained model is gone: one is kept for {trained.KEPT_FOR // 3600} hours "
            "after its last use, on the server that trained it. Train it again, or load its file "
            f"on the Train page. Showing {settings.default_entry().title}."
        )
        link.change(model=None, **TIED_TO_THE_TEXT)
    link.change(model=link.choice("model", hosted, settings.default_entry().name))
    return hosted[link.text("model")]


def model() -> tc.Model:
    """Never downloads: only a click on a button that gives the size does that."""
    chosen = entry()
    if (known := _in_use.get()) and known[0] == chosen:
        return known[1]
    if not download.on_disk(chosen):
        raise tc.InputError(
            f"{chosen.title} is not on this computer yet. Download it, or choose another model."
        )
    _in_use.set((chosen, loaded := tc.load(chosen)))
    return loaded


def second_field(config: tc.Config) -> str | None:
    """The name of the model's second text, if it can take one."""
    return None if config.kind == "decoder" else "target" if config.generates else "pair"


def as_sent(text: str) -> str:
    return chat.as_sent(model().vocabulary, text, chat=bool(link.number("chat", 1, 0, 1)))


def second_text() -> dict[str, str]:
    """The prompt bar's second field, as an argument for `Model.prompt`."""
    field = second_field(model().config)
    return {field: link.text(field)} if field and link.text(field).strip() else {}


def typed_prompt() -> Prompt:
    """The prompt bar's text, before any generated tokens and without edits."""
    chosen, text = model(), as_sent(link.text("text"))
    return _encoded(chosen.config, chosen.vocabulary, settings.max_tokens(), text, **second_text())


@lru_cache(maxsize=32)
def _encoded(
    config: tc.Config,
    vocabulary: Vocabulary,
    limit: int,
    text: str,
    pair: str | None = None,
    target: str | None = None,
) -> Prompt:
    """A run asks many times. A text that is too long is refused here, and so is never kept."""
    return make_prompt(config, vocabulary, text, pair, target).checked(config, limit)


def made() -> list[Made]:
    if not (given := link.text("made")) or not (config := model().config).generates:
        return []
    if not (tokens := _read_made(given, config.vocab_size)):
        link.complain("made", "is not a list of this model's token ids. Starting from the prompt.")
    return list(tokens)


@lru_cache(maxsize=4)
def _read_made(given: str, vocab_size: int) -> tuple[Made, ...]:
    """Nothing, unless every item is a token."""
    found = [re.fullmatch(r"(f?)([0-9]{1,9})", item) for item in given.split(".")]
    tokens = tuple(Made(int(match[2]), bool(match[1])) for match in found if match)
    return tokens if len(tokens) == len(found) and max(tokens).id < vocab_size else ()


def made_in_view() -> list[Made]:
    tokens = made()
    return tokens[: link.number("at", len(tokens), 0, len(tokens))]


def prompt() -> Prompt:
    """The prompt bar's text, the tokens that the Generate page has added, and the edits."""
    chosen, typed = model(), typed_prompt()
    shown = typed.extended(token.id for token in made_in_view())
    shown.checked(chosen.config, settings.max_tokens())
    return editing.applied(chosen, typed, typed.extended(token.id for token in made()), shown)


def trace(after: tc.Trace | None = None) -> tc.Trace:
    """`after` is the trace from before a token was added."""
    traced = TRACES.trace(model(), prompt(), after)
    if blind := blind_rows(traced):
        named = ", ".join(map(quoted, blind[:4])) + " and others" * (len(blind) > 4)
        notices.inform(f"Every key is hidden from {named}: such a row's weights are all 0.")
    return traced


def use_example(example: Example) -> None:
    link.change(text=example.text, pair=example.pair or None, target=None, **TIED_TO_THE_TEXT)


def use_model(name: str) -> None:
    """The student's own text stays. An example gives way to one that suits the new model."""
    before = offered().get(link.text("model"))
    if before and any(link.text("text") == example.text for example in before.examples):
        link.change(text=None, pair=None)
    link.change(model=name, **TIED_TO_THE_TEXT)
    if link.has("step"):
        link.change(step=None, stack=None)
