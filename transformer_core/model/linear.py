"""x @ W.T + b, where nearly all of a transformer's time goes."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

LARGE = 2**17  # weights; below this, arranging the product costs more than it saves
VECTOR_WIDTH = 8  # floats that the CPU multiplies at once


class Linear(nn.Module):
    def __init__(self, d_in: int, d_out: int, *, bias: bool = True) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.empty(d_out, d_in))
        self.bias = nn.Parameter(torch.zeros(d_out)) if bias else None

    def forward(self, x: Tensor) -> Tensor:
        return linear(x, self.weight, self.bias)


def linear(x: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """The same numbers as `F.linear`, arranged for the few rows of a prompt on a CPU.

    With the weights on the left, the matrix library reads them as they lie instead of
    repacking them on every call. docs/performance.md has the measurements.
    """
    if not x.is_cpu or torch.is_grad_enabled() or weight.numel() < LARGE:
        return F.linear(x, weight, bias)
    if x.numel() == weight.shape[1]:
        return _one_row(x.reshape(1, 1, -1), weight, bias).view(*x.shape[:-1], -1)
    product = _many_rows(x.flatten(0, -2), weight)
    if bias is not None:
        product += bias
    return product.unflatten(0, x.shape[:-1])


def _many_rows(rows: Tensor, weight: Tensor) -> Tensor:
    """Rows beyond a whole vector take a slow path, so 16 rows are quicker than 12."""
    count = len(rows)
    if count <= VECTOR_WIDTH // 2:
        rows = rows.contiguous()
    elif spare := -count % VECTOR_WIDTH:
        rows = F.pad(rows, (0, 0, 0, spare))
    return (weight @ rows.T).T[:count]


def _one_row(row: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    """A matrix times a vector runs on one core; a batch of slices runs on all of them."""
    (d_out, d_in), slices = weight.shape, min(len(weight), torch.get_num_threads())
    if spare := d_out % slices:
        even = _one_row(row, weight[:-spare], None).view(1, 1, -1)
        product = torch.cat([even, F.linear(row, weight[-spare:])], dim=-1)
        return product if bias is None else product + bias
    rows, parts = row.expand(slices, 1, d_in), weight.view(slices, -1, d_in).mT
    return rows @ parts if bias is None else torch.baddbmm(bias.view(slices, 1, -1), rows, parts)
