"""The residual stream: what each sublayer adds to it, and what each norm does to it."""

from typing import NamedTuple

import torch
from torch import Tensor

from transformer_core.analysis.stacks import in_stack
from transformer_core.model import Config
from transformer_core.tracing.steps import steps_of
from transformer_core.tracing.trace import Trace

NORMS = {"Attention": "ln1", "Cross-attention": "ln_cross", "MLP": "ln2"}


class Sublayer(NamedTuple):
    """One addition to the stream, by the names of its tensors: before + update = after."""

    layer: int
    part: str  # a key of NORMS
    before: str
    update: str
    after: str
    norm: str  # the scope of the norm that goes with it, before the sublayer or after the add


class Spread(NamedTuple):
    """A vector at one stage of a norm."""

    values: Tensor  # [pos, d_model]
    mean: Tensor  # [pos]
    size: Tensor  # [pos]: standard deviation, or root mean square where the norm does not centre


def sublayers(config: Config, stack: str) -> list[Sublayer]:
    adds = (s for s in steps_of(config).values() if s.kind in ("attn_add", "mlp_add"))
    return [
        Sublayer(
            step.layer,
            step.part,
            step.inputs[0],
            step.inputs[1],
            step.name,
            in_stack(config, stack, f"blocks.{step.layer}.{NORMS[step.part]}"),
        )
        for step in adds
        if step.stack == stack and step.layer is not None
    ]


def vectors(trace: Trace, names: list[str], position: int) -> Tensor:
    """[name, d_model]: one token's vector in each of these tensors."""
    return torch.stack([trace.view(name)[position] for name in names]).cpu()


def lengths_at(trace: Trace, names: list[str], position: int) -> list[float]:
    return vectors(trace, names, position).norm(dim=-1).tolist()


def lengths(trace: Trace, names: list[str]) -> Tensor:
    """[pos, name]: the length of each token's vector in each of these tensors."""
    # `norm` is five times slower on the transposed layout that the fast matrix product leaves.
    squares = [trace.view(name).square().sum(dim=-1) for name in names]
    return torch.stack(squares, dim=1).sqrt().cpu()


def relative_updates(trace: Trace, stack: str) -> Tensor:
    """[pos, sublayer]: the length of each update, over that of the stream it is added to."""
    every = sublayers(trace.model.config, stack)
    updates = lengths(trace, [one.update for one in every])
    return updates / lengths(trace, [one.before for one in every]).clamp(min=1e-12)


def adds_up(trace: Trace, sublayer: Sublayer) -> bool:
    """An edit, such as cutting the residual connection, can make this false."""
    total = trace.view(sublayer.before) + trace.view(sublayer.update)
    return torch.allclose(total, trace.view(sublayer.after), rtol=1e-4, atol=1e-5)


def norm_stages(trace: Trace, norm: str) -> list[Spread]:
    """What goes into a norm, the same normalised, and that with the learned gain applied."""
    names = trace.step(f"{norm}.scale").inputs[0], f"{norm}.normalized", f"{norm}_out"

    def spread(values: Tensor) -> Spread:
        mean = values.mean(dim=-1)
        centred = values - mean[:, None] if trace.model.config.norm == "layer" else values
        return Spread(values, mean, centred.square().mean(dim=-1).sqrt())

    return [spread(trace[name].cpu()) for name in names]
