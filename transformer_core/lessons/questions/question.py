"""What all questions share. They read the step's link, so the answer and the view agree."""

from collections.abc import Mapping
from typing import ClassVar, NamedTuple

from transformer_core.chat import as_sent
from transformer_core.checkpoints.catalogue import Entry
from transformer_core.checkpoints.download import on_disk
from transformer_core.editing import codec
from transformer_core.editing.edit import Edit
from transformer_core.errors import InputError
from transformer_core.lessons.fields import Table
from transformer_core.loaded import Model
from transformer_core.prompt import Prompt
from transformer_core.runtime import settings
from transformer_core.runtime.models import load
from transformer_core.tracing.trace import Trace

MOST_OPTIONS = 6


class Answer(NamedTuple):
    right: tuple[int, ...]  # the options that turned out true
    words: str  # what was measured


def loaded(name: str) -> Model:
    """Never downloads."""
    entry = settings.listed()[name]
    if not on_disk(entry):
        raise InputError(f"The answer is computed with {entry.title}, which is not downloaded.")
    return load(entry)


class Link(dict[str, str]):
    """A step's link settings, and the run that they describe."""

    @property
    def entry(self) -> Entry:
        return settings.listed()[self["model"]]

    @property
    def model(self) -> Model:
        return loaded(self["model"])

    @property
    def edits(self) -> tuple[Edit, ...]:
        return codec.loads(self.get("edits", "[]"))

    def prompt(self, text: str | None = None) -> Prompt:
        """The link's text or another, as the pages would send it, but without the edits."""
        model, text = self.model, self["text"] if text is None else text
        text = as_sent(model.vocabulary, text, chat=self.get("chat") != "0")
        prompt = model.prompt(text, self.get("pair") or None, self.get("target") or None)
        return prompt.checked(model.config, settings.max_tokens())

    def trace(self, text: str | None = None) -> Trace:
        return self.model.trace(self.prompt(text), edits=self.edits)


class Question:
    """Options and givens need no model, so a worksheet prints whatever is on disk."""

    ARGUMENTS: ClassVar[tuple[str, ...]] = ()  # its own fields in the file
    NEEDS: ClassVar[tuple[str, ...]] = ("text",)  # link settings
    options: tuple[str, ...]

    def __init__(self, table: Table, link: Link) -> None:
        if "made" in link and self.NEEDS:
            table.refuse(
                "kind", "A computed answer cannot use link.made. Type those words instead."
            )
        self.link = link
        self.models: tuple[str, ...] = (link["model"],)
        self._answer: Answer | None = None
        self.read(table)

    def read(self, table: Table) -> None:
        """Take the arguments, and refuse a link that this kind cannot answer for."""

    def inputs(self) -> dict[str, str]:
        named = {"Prompt": "text", "Second text": "pair", "Output so far": "target"}
        return {label: self.link[name] for label, name in named.items() if self.link.get(name)}

    @property
    def given(self) -> dict[str, str]:
        """What the student is told before predicting."""
        entry, edits = self.link.entry, self.link.edits
        model = {"Model": f"{entry.title} · {entry.origin}"} if len(self.models) == 1 else {}
        edited = {"Edited": ", ".join(edit.describe() for edit in edits)} if edits else {}
        return model | self.inputs() | (edited if model else {})

    def answer(self, _runs: Mapping[str, str]) -> Answer:
        """Weights never change, so it is worked out once."""
        self._answer = self._answer or self.compute()
        return self._answer

    def compute(self) -> Answer:
        raise NotImplementedError


class Choice(Question):
    """Plain multiple choice: the one kind whose answer the author gives."""

    ARGUMENTS = ("options", "answer")
    NEEDS = ()

    def read(self, table: Table) -> None:
        self.options, self.models = table.labels("options", 2, MOST_OPTIONS), ()
        self.right = self.options.index(table.choice("answer", self.options))

    def inputs(self) -> dict[str, str]:
        return {}

    def compute(self) -> Answer:
        return Answer((self.right,), "")
