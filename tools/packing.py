"""Lays a model's weights out once in the form that the CPU multiplies, and not again for every token."""

from typing import Any

import torch
from torch import Tensor, nn

from dkfnd.tools import int8
from dkfnd.tools.devices import best_device, half_precision

_TYPICAL_ROWS = 256
_PROJECTIONS = ("_proj", "query", "key", "value", "dense")


class _PackedLinear(nn.Module):
    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self._weight = torch.ops.mkldnn._reorder_linear_weight(linear.weight.detach(), _TYPICAL_ROWS)
        self._bias = None if linear.bias is None else linear.bias.detach()

    def forward(self, rows: Tensor) -> Tensor:
        product: Tensor = torch.ops.mkldnn._linear_pointwise(rows, self._weight, self._bias, "none", [], "")
        return product


def load_packed(kind: Any, folder: str, device: str | None, *, integers: bool) -> Any:
    """A model of `kind`, such as `AutoModel`, in the fastest form that the device has."""
    place = best_device(device)
    integers = integers and place.type == "cpu" and int8.is_supported()
    # Read as they are stored, weights stay mapped from their file, and are never all held as floats.
    model = kind.from_pretrained(folder, dtype="auto" if integers else half_precision(place), trust_remote_code=False)
    pack_projections(model.to(place).eval(), integers=integers)
    return model.float() if integers else model


def pack_projections(model: nn.Module, *, integers: bool = False) -> None:
    """Touches only attention and feed-forward projections on a CPU. Without `integers` the arithmetic is the same."""
    for module in list(model.modules()) if torch.backends.mkldnn.is_available() else ():
        # By name, so that each layer's weights are freed before the next is packed.
        for name in [name for name, _ in module.named_children() if name.endswith(_PROJECTIONS)]:
            child = getattr(module, name)
            if type(child) is not nn.Linear or child.weight.device.type != "cpu":
                continue
            if integers and child.in_features % int8.BLOCK == 0:
                setattr(module, name, int8.Int8Linear(child))
            elif not integers and child.weight.dtype == torch.bfloat16:
                setattr(module, name, _PackedLinear(child))


class _RememberingPositions(nn.Module):
    def __init__(self, projection: nn.Module, positions: int) -> None:
        super().__init__()
        self.projection, self._positions = projection, positions
        self._projected: Tensor | None = None

    def forward(self, rows: Tensor) -> Tensor:
        if rows.shape[1] != self._positions:
            product: Tensor = self.projection(rows)
            return product
        if self._projected is None:
            self._projected = self.projection(rows)
        return self._projected


def remember_positions(model: nn.Module, longest_input: int) -> None:
    """DeBERTa projects its whole table of positions anew in every layer of every call: a third of its work.

    The table is told from an input by being longer than any.
    """
    for module in list(model.modules()):
        positions = 2 * getattr(module, "pos_ebd_size", 0)
        if positions > longest_input and getattr(module, "share_att_key", False):
            for name in ("query_proj", "key_proj"):
                setattr(module, name, _RememberingPositions(getattr(module, name), positions))
