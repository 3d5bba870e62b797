"""Chat templates: the wrapping that turns a question into text for a model to continue."""

from collections.abc import Sized
from datetime import datetime
from typing import Any

from jinja2 import Template, TemplateError, nodes
from jinja2.runtime import Context
from jinja2.sandbox import ImmutableSandboxedEnvironment

from transformer_core.errors import InputError
from transformer_core.tokens import Vocabulary, checked_text

MOST_WORK = 50_000  # characters and turns of a loop, besides those of the message itself
COPIES_OF_THE_MESSAGE = 10


class MeteredSandbox(ImmutableSandboxedEnvironment):
    """A template comes with a checkpoint. Jinja keeps it from Python, but not from running on."""

    intercepted_binops = frozenset({"*", "**"})

    def __init__(self, allowance: int) -> None:
        super().__init__(
            trim_blocks=True,
            lstrip_blocks=True,
            extensions=["jinja2.ext.loopcontrols"],
            optimized=False,  # or a loop over constants would be charged once, when compiled
        )
        self.allowance = allowance
        self.filters["charged"] = self.charged

    def metered(self, source: str) -> Template:
        """The template, charged for whatever it loops over or keeps in a variable."""
        tree = self.parse(source)
        for loop in tree.find_all(nodes.For):
            loop.iter = self._charging(loop.iter)
        for assignment in tree.find_all(nodes.Assign):
            assignment.node = self._charging(assignment.node)
        tree.set_environment(self).set_lineno(1)
        return self.from_string(tree)

    def charged(self, value: Any) -> Any:
        self._spend(1 + len(value) if isinstance(value, Sized) else 1)
        return value

    def call(self, context: Context, function: Any, /, *arguments: Any, **named: Any) -> Any:
        return self.charged(super().call(context, function, *arguments, **named))

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        """Charged in advance, for the size that the result could have."""
        sizes = [len(side) if isinstance(side, Sized) else abs(side) for side in (left, right)]
        self._spend(sizes[0] * sizes[1])
        return super().call_binop(context, operator, left, right)

    def _charging(self, value: nodes.Node) -> nodes.Filter:
        return nodes.Filter(value, "charged", [], [], None, None)

    def _spend(self, work: int) -> None:
        self.allowance -= work
        if self.allowance < 0:
            raise TemplateError("it runs too long or writes too much")


def can_chat(vocabulary: Vocabulary) -> bool:
    return "chat_template" in vocabulary.settings


def as_sent(vocabulary: Vocabulary, text: str, *, chat: bool) -> str:
    """Text as the model gets it: inside the chat template, if there is one and it is on."""
    return as_chat(vocabulary, text) if chat and text and can_chat(vocabulary) else text


def as_chat(vocabulary: Vocabulary, message: str) -> str:
    """The user's message as the model saw chats in training, up to where its answer starts."""
    if not isinstance(vocabulary.settings.get("chat_template"), str):
        raise InputError("This model has no chat template. Use one such as smollm2-instruct.")
    checked_text(message)
    try:
        chat = _render(vocabulary.settings, message)
    except Exception as error:  # a template is a program, and can raise whatever Python can
        raise InputError(f"This model's chat template failed ({error}). Turn it off.") from error
    # Some tokenizers put a start token before every text, and their templates write it too.
    return chat.removeprefix("".join(vocabulary.encode("").tokens))


def _render(settings: dict[str, Any], message: str) -> str:
    tokens = {
        name: token["content"] if isinstance(token, dict) else token
        for name, token in settings.items()
        if name.endswith("_token")
    }
    sandbox = MeteredSandbox(MOST_WORK + COPIES_OF_THE_MESSAGE * len(message))
    pieces = sandbox.metered(settings["chat_template"]).generate(
        messages=[{"role": "user", "content": message}],
        add_generation_prompt=True,
        strftime_now=datetime.now().strftime,
        **tokens,
    )
    return "".join(map(sandbox.charged, pieces))
