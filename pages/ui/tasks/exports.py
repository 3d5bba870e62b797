"""The tables and snippets of the Tasks page's figures."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import transformer_core as tc
from pages.ui import exports, link, selection
from pages.ui.canvas import Scene
from pages.ui.figures import Numbers
from transformer_core.analysis.tasks import cues, rewriting, shots, verdicts
from transformer_core.analysis.writing.completion import Completion, complete
from transformer_core.chat import as_chat, can_chat
from transformer_core.exporting import runs, snippets
from transformer_core.exporting.runs import Run
from transformer_core.exporting.tables import Table, placed, token
from transformer_core.prompt import Prompt


def contrast(texts: list[str], traces: list[tc.Trace], blank: int, found: cues.Contrast) -> Numbers:
    rows = [token(rival.label) for rival in found.rivals]
    columns = ["as typed", "with the other cue"][: len(texts)]
    return _of_texts(
        traces[0],
        texts,
        "The candidates for the blank",
        Table("candidate", rows, columns, [rival.shares for rival in found.rivals]),
        "traces = [model.trace(prompt, edits=edits) for prompt in prompts]",
        f"found = cues.contrast(traces, blank={blank})",
        "values = [rival.shares for rival in found.rivals]  # each has its label",
        uses=[cues],
    )


def candidates(trace: tc.Trace, text: str, pair: str | None = None) -> Numbers:
    run = exports.run_of(trace, text)
    run = replace(run, second={"pair": pair}) if pair else run
    return exports.candidates(run, scope=verdicts.scope_of(trace.model.config))


def edges(trace: tc.Trace, shares: list[list[float]]) -> Numbers:
    run = exports.run_of(trace)
    return Numbers(
        "Where the answer starts and ends",
        run.caption,
        Table("token", exports.tokens(trace, trace.ids), ["start", "end"], shares),
        run.program("values = trace['probs']  # [pos, start or end]"),
    )


def growing(trace: tc.Trace, texts: list[str], shown: list[int], columns: list[Scene]) -> Numbers:
    labels = [token(trace.model.config.labels[label]) for label in shown]
    return _of_texts(
        trace,
        texts,
        "As the words arrive",
        Table("text", [*map(runs.quote, texts)], labels, [one["shares"] for one in columns]),
        "traces = [model.trace(prompt, edits=edits) for prompt in prompts]",
        f"values = torch.stack([trace['probs'][{shown}] for trace in traces])",
    )


def chances(
    model: tc.Model, prompt: Prompt, texts: list[str], ids: list[int], lines: list[Scene]
) -> Numbers:
    rows, shares = [line["label"] for line in lines], [line["share"] for line in lines]
    return _of_texts(
        model.trace(prompt),
        texts,
        f"The chance of {token(model.vocabulary.decode(ids).strip())}",
        Table("examples", rows, ["probability"], shares),
        f"answer = {ids}  # token ids",
        "values = [shots.probability_of(model, p.edited(edits), answer) for p in prompts]",
        uses=[shots],
    )


def alignment(done: Completion, head: rewriting.Head | None, drawn: Scene) -> Numbers:
    table = Table(
        "written \\ source", placed(drawn["written"]), placed(drawn["source"]), drawn["weights"]
    )
    return _of_completion(
        done,
        link.text("text"),
        selection.second_text(),
        "Cross-attention as each token was chosen",
        table,
        f"values = rewriting.alignment(done{f', rewriting.{head}' if head else ''})",
        uses=[rewriting],
    )


def reply(done: Completion, title: str, text: str, whole: str) -> Numbers:
    rows = exports.tokens(done.trace, done.ids)
    table = Table("token", rows, ["id"], done.ids)
    own = text != whole and can_chat(done.trace.model.vocabulary)
    shown = text if own else whole
    return _of_completion(done, shown, {}, title, table, "values = done.ids", chat=own)


def bleu(trace: tc.Trace, text: str, reference: str, score: rewriting.Bleu) -> Numbers:
    rows = [f"runs of {length}" for length in range(1, len(score.matches) + 1)]
    texts = {"Prompt": link.text("text"), "Output": text, "Reference": reference}
    given = " ".join(runs.sentence(f"{name}: {runs.quote(one)}") for name, one in texts.items())
    return Numbers(
        "BLEU",
        runs.caption(trace.model, given, trace.edits),
        Table("words", rows, ["in the reference", "in the output"], score.matches),
        snippets.program(
            f"output = {text!r}",
            f"reference = {reference!r}",
            "bleu = rewriting.bleu(output, reference)",
            "print(bleu.score)",
            "values = bleu.matches",
            uses=[rewriting],
        ),
    )


def _of_texts(
    trace: tc.Trace,
    texts: list[str],
    title: str,
    table: Table,
    *lines: str,
    uses: Iterable[Any] = (),
) -> Numbers:
    """Several texts, each treated as the prompt was. `lines` get `prompts` and `edits`."""
    run = exports.run_of(trace, texts[-1])
    text = "as_chat(model.vocabulary, text)" if run.chat else "text"
    second = "".join(f", {name}={value!r}" for name, value in run.second.items())
    quoted = " and ".join(map(runs.quote, texts if len(texts) == 2 else texts[-1:]))
    code = snippets.program(
        snippets.loading(trace.model.entry),
        snippets.listed("texts", [*map(repr, texts)]),
        f"prompts = [model.prompt({text}{second}) for text in texts]",
        snippets.edits(trace.edits) + "\n",
        *lines,
        uses=[*uses, *[as_chat] * run.chat],
    )
    return Numbers(title, runs.caption(trace.model, f"Prompt: {quoted}", trace.edits), table, code)


def _of_completion(
    done: Completion,
    text: str,
    second: dict[str, str],
    title: str,
    table: Table,
    line: str,
    *,
    uses: Iterable[Any] = (),
    chat: bool = False,
) -> Numbers:
    """`line` gets `done`."""
    model, prompt = done.trace.model, done.trace.prompt
    typed = prompt.last_ids[: len(prompt.last_ids) - len(done.ids) + 1]
    start = replace(prompt, target=typed) if prompt.target else replace(prompt, ids=typed)
    run = Run(model.trace(start), text, second, chat)
    writing = f"done = complete(model, trace.prompt, {len(done.ids)}, model.config.context)"
    code = run.program(writing, "print(done.written)", line, uses=[complete, *uses])
    return Numbers(title, run.caption, table, code)
