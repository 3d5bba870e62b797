"""The keys and values of tokens that a decoder has already read."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from torch import Tensor

SPARE = 32  # positions of room to grow into, so that a new token seldom moves the old ones


@dataclass
class KVCache:
    """Belongs to the caller, never to the model. Tensors are [batch, head, pos, d_head]."""

    length: int = 0  # how many of the decoder's tokens it holds
    layers: dict[str, tuple[Tensor, Tensor]] = field(default_factory=dict)
    _room: dict[str, Tensor] = field(default_factory=dict, init=False)

    def extend(self, layer: str, k: Tensor, v: Tensor) -> tuple[Tensor, Tensor]:
        """Add the new tokens' keys and values, and return those of every token so far."""
        if layer not in self.layers:
            self.layers[layer] = k, v
        elif k.numel():
            old_k, old_v = self.layers[layer]
            self.layers[layer] = (
                self._join(layer + "k", old_k, k),
                self._join(layer + "v", old_v, v),
            )
        return self.layers[layer]

    def gather(self, layer: str, keys: Sequence[Tensor], values: Sequence[Tensor]) -> None:
        """Start from several texts' own, each [head, pos, d_head]. Zeros go before short ones."""
        self.layers[layer] = self._stack(layer + "k", keys), self._stack(layer + "v", values)

    def _stack(self, name: str, rows: Sequence[Tensor]) -> Tensor:
        (heads, _, d_head), longest = rows[0].shape, max(row.shape[1] for row in rows)
        self._room[name] = rows[0].new_empty(len(rows), heads, longest + SPARE, d_head)
        stacked = self._room[name][:, :, :longest].zero_()
        for place, row in zip(stacked, rows, strict=True):
            place[:, longest - row.shape[1] :] = row
        return stacked

    def _join(self, name: str, old: Tensor, new: Tensor) -> Tensor:
        """`torch.cat([old, new], dim=2)`, written into the room that is left after `old`."""
        batch, heads, start, d_head = old.shape
        stop = start + new.shape[2]
        if name not in self._room or self._room[name].shape[2] < stop:
            self._room[name] = old.new_empty(batch, heads, stop + SPARE, d_head)
            self._room[name][:, :, :start] = old
        self._room[name][:, :, start:stop] = new
        return self._room[name][:, :, :stop]
