"""Lays a model's weights out once in the form that the CPU multiplies, and not again for every token."""

import math
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import torch
from torch import Tensor, nn

from dkfnd.tools.models import cores, int8
from dkfnd.tools.models.devices import best_device, half_precision, loading_options
from dkfnd.tools.runtime import journal

_TYPICAL_ROWS = 256
_BYTES_MAPPED = 10**9
_PROJECTIONS = ("_proj", "query", "key", "value", "dense")
_IN_INTEGERS = (int8.Int8Linear.of, partial(int8.Int8Linear.of, lazily=True))


class _PackedLinear(nn.Module):
    def __init__(self, linear: nn.Linear, dtype: torch.dtype) -> None:
        super().__init__()
        self._weight = torch.ops.mkldnn._reorder_linear_weight(linear.weight.detach().to(dtype), _TYPICAL_ROWS)
        self._bias = None if linear.bias is None else linear.bias.detach()

    def forward(self, rows: Tensor) -> Tensor:
        product: Tensor = torch.ops.mkldnn._linear_pointwise(rows, self._weight, self._bias, "none", [], "")
        return product


def load_packed(kind: Any, folder: str, device: str | None, *, integers: bool) -> Any:
    """A model of `kind`, such as `AutoModel`, in the fastest form that the device has."""
    place = best_device(device)
    load = partial(kind.from_pretrained, folder, trust_remote_code=False, **loading_options(place))
    if integers and has_integers(place):
        return cores.run(lambda: _in_integers(partial(load, dtype="auto"), half_precision(place)))
    return cores.run(lambda: packed(load().to(place)))


def has_integers(place: torch.device) -> bool:
    usable = place.type == "cpu" and int8.is_supported()
    return usable and cores.run(lambda: all(works(layer, half_precision(place)) for layer in _IN_INTEGERS))


def packed(model: nn.Module) -> nn.Module:
    """The arithmetic stays the same."""
    dtype = torch.bfloat16
    for name in _projections(model) if torch.backends.mkldnn.is_available() else ():
        linear: Any = model.get_submodule(name)
        if linear.weight.device.type == "cpu" and linear.weight.dtype == torch.bfloat16 and works(_PackedLinear, dtype):
            model.set_submodule(name, _PackedLinear(linear, dtype))
    return model


@cache
def works(layer: Callable[[nn.Linear, torch.dtype], nn.Module], dtype: torch.dtype) -> bool:
    """The fast layers rest on private calls of torch, which a newer one may have dropped or changed."""
    weight, rows = torch.arange(128.0 * 64).sin().view(64, 128), torch.arange(128.0 * 4).cos().view(4, 128)
    linear = nn.Linear(128, 64, bias=False, device="meta")
    linear.weight, exact = nn.Parameter(weight.to(dtype)), rows @ weight.T
    try:
        with torch.inference_mode():
            agrees = bool((layer(linear, dtype)(rows.to(dtype)).float() - exact).norm() < 0.05 * exact.norm())
    except (AttributeError, RuntimeError, TypeError):
        agrees = False
    if not agrees:
        journal.status(
            f"A fast kernel does not work with torch {torch.__version__}, so plain floats are used", warn=True
        )
    return agrees


def _in_integers(load: Callable[[], Any], dtype: torch.dtype) -> Any:
    """Weights are mapped from their file, and stay in memory once read. So a large file is mapped anew in parts."""
    model = load()
    names = [name for name in _projections(model) if model.get_submodule(name).in_features % int8.BLOCK == 0]
    # A language model's outlying channels are the largest, and are spread wider.
    block = 2 * int8.BLOCK if model.can_generate() else int8.BLOCK
    parts = math.ceil(model.get_memory_footprint() / _BYTES_MAPPED)
    for part in range(parts):
        source = load() if parts > 1 else model
        for name in names[part * len(names) // parts : (part + 1) * len(names) // parts]:
            model.set_submodule(name, int8.Int8Linear.of(source.get_submodule(name), dtype, block))
    # Buffers keep their precision, which rotary positions need.
    for parameter in model.parameters():
        parameter.data = parameter.data.to(dtype)
    return model


def _projections(model: nn.Module) -> list[str]:
    """Those of attention and of the feed-forward layers."""
    return [name for name, part in model.named_modules() if type(part) is nn.Linear and name.endswith(_PROJECTIONS)]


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
