"""Lays a model's weights out once in the form that the CPU multiplies, and not again for every token."""

import torch
from torch import Tensor, nn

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


def pack_projections(model: nn.Module) -> None:
    """Touches only attention and feed-forward projections of bfloat16 on a CPU; the arithmetic is the same."""
    for module in list(model.modules()) if torch.backends.mkldnn.is_available() else ():
        for name, child in list(module.named_children()):
            if type(child) is not nn.Linear or not name.endswith(_PROJECTIONS):
                continue
            if child.weight.dtype == torch.bfloat16 and child.weight.device.type == "cpu":
                setattr(module, name, _PackedLinear(child))
