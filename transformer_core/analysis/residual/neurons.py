"""The neurons of one MLP that respond most strongly to a token."""

from typing import Any, NamedTuple

import torch
from torch import Tensor

from transformer_core.analysis.residual.attribution import obstacle
from transformer_core.analysis.stacks import in_stack, last_stack
from transformer_core.model.linear import linear
from transformer_core.runtime.cores import on_all_cores
from transformer_core.tracing.trace import Trace


class Strongest(NamedTuple):
    neurons: list[int]  # farthest from zero first
    activations: Tensor  # [neuron, pos], over the whole text
    share: float  # of the token's summed squared activations
    positive: float  # the share of all the MLP's neurons that are above zero at the token


def strongest(trace: Trace, stack: str, layer: int, position: int, count: int) -> Strongest:
    every = trace[in_stack(trace.model.config, stack, f"blocks.{layer}.mlp.post")].cpu()
    squares = every[position].square()
    top = squares.topk(min(count, len(squares)))
    share = float((top.values.sum() / squares.sum()).nan_to_num(0))
    positive = float((every[position] > 0).float().mean())
    return Strongest(top.indices.tolist(), every[:, top.indices].T, share, positive)


@on_all_cores
@torch.inference_mode()
def favoured_tokens(
    trace: Trace, stack: str, layer: int, position: int, neurons: list[int], count: int = 3
) -> list[list[int]] | None:
    """The ids whose logits each neuron raises most, directly. None where it has no direct way."""
    config, network = trace.model.config, trace.model.network
    if obstacle(config) or stack != last_stack(config):
        return None
    own: Any = network.get_submodule(stack)
    head: Any = network.head
    post = in_stack(config, stack, f"blocks.{layer}.mlp.post")
    activations = trace.read(post, (position,))[neurons]
    written = (own.blocks[layer].mlp.down.weight[:, neurons] * activations).T  # [neuron, d_model]
    if config.norm == "layer":
        written = written - written.mean(dim=-1, keepdim=True)
    return linear(written * own.ln_final.weight, head.weight).topk(count).indices.tolist()
