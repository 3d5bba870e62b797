"""Tensors that a trace does not store. The model's own code makes them from those it does."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import torch
from torch import Tensor

from transformer_core.editing.editor import Editor
from transformer_core.model import Batch, Tap
from transformer_core.model.heads import probabilities
from transformer_core.model.layers import Sight
from transformer_core.runtime.cores import on_all_cores
from transformer_core.tracing.recording import IN_A_NORM, Recorder
from transformer_core.tracing.steps import Step

if TYPE_CHECKING:
    from transformer_core.loaded import Model
    from transformer_core.tracing.trace import Trace


@torch.inference_mode()
def replay(trace: Trace, step: Step) -> dict[str, Tensor]:
    """The step's tensor, along with the others that the same few lines make."""
    steps, editor = trace.model.steps, Editor(trace.plan)
    recorder = Recorder(trace.model, editor)
    module: Any = trace.model.network.get_submodule(step.module)
    scope = step.name.removesuffix("_out") if step.kind == "norm" else step.name.rpartition(".")[0]
    tap = Tap(recorder, f"{scope}." if scope else "")

    def given(*names: str) -> list[Tensor]:
        editor.seen |= {name: trace[name][None] for name in names}  # an edit may want one back
        return [editor.seen[name] for name in names]

    if step.kind in IN_A_NORM or step.kind == "norm":
        module(*given(steps[f"{scope}.scale"].inputs[0]), tap)
    elif step.kind == "post":
        module.activate(*given(f"{scope}.pre"), None, tap)
    elif step.kind in ("gate", "gated"):
        module.activate(*given(f"{scope}.pre", f"{scope}.pre_linear"), tap)
    elif step.kind == "result":
        (z,) = given(*step.inputs)
        weight = module.weight.unflatten(1, z.shape[-2:])  # [d_model, head, d_head]
        tap("result", torch.einsum("bphd,mhd->bphm", z, weight))
    elif step.kind == "position_bias":
        _sight(trace, step, Tap(recorder))
    else:
        q, k = given(*steps[f"{scope}.dots"].inputs)
        module.score(q.transpose(1, 2), k.transpose(1, 2), _sight(trace, step, Tap(editor)), tap)
    return recorder.only_row()


@on_all_cores
@torch.inference_mode()
def run_head(model: Model, final: Tensor) -> dict[str, Tensor]:
    """The head's tensors up to the logits, for some rows of the last stack's output."""
    recorder = Recorder(model)
    model.network.head(final[None], Tap(recorder))
    return recorder.only_row()


@torch.inference_mode()
def run_softmax(model: Model, logits: Tensor) -> dict[str, Tensor]:
    recorder = Recorder(model)
    probabilities(logits[None], Tap(recorder), over=1 if model.config.head == "span" else -1)
    return recorder.only_row()


@torch.inference_mode()
def run_next_sentence(model: Model, final: Tensor) -> dict[str, Tensor]:
    recorder = Recorder(model)
    tap = Tap(recorder).under("next_sentence")
    probabilities(model.network.next_sentence(final[None], tap), tap)
    return recorder.only_row()


def _sight(trace: Trace, step: Step, tap: Tap) -> Sight:
    cross = step.part == "Cross-attention"
    ids = trace.ids_of("encoder" if cross else step.stack)
    batch = Batch.of(torch.tensor([ids], device=trace.model.device))
    if cross:
        return Sight(batch.padding_mask)
    stack: Any = trace.model.network.get_submodule(step.stack)
    two_stacks = trace.prompt.target is not None
    return stack.sight(batch, slice(None), None, tap.under(step.stack) if two_stacks else tap)
