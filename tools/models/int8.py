"""Matrix products in 8-bit integers, which an x86 CPU does about twice as fast, in a quarter of the memory.

A few channels of a transformer's activations are far larger than the rest, and would leave the others no
precision. So inputs and weights are both rotated by one Hadamard matrix, which spreads those channels out and
leaves the product as it was (Ashkboos et al., 2024). Each token has its own scale, so no row depends on its batch.
"""

import math
import threading
import warnings
from collections.abc import Callable
from functools import cache
from typing import Self

import torch
from torch import Tensor, nn

BLOCK = 64
# A CPU without VNNI adds each two products in 16 bits. Short of 127, rotated weights all but never fill them.
_LARGEST_WEIGHT = 110
# Short of 127, which bfloat16 could round up to 128.
_LARGEST_INPUT = 126
_ZERO = 128
_ROWS_AT_ONCE = 256
CALLS_BEFORE_PACKING = 16
_WORTH_PACKING = 2**20
_latest = threading.local()

Product = Callable[[Tensor], Tensor]
Kernel = Callable[[Tensor, Tensor], Product]


def is_supported() -> bool:
    return torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability().startswith("AVX")


def has_vnni() -> bool:
    return torch.backends.cpu.get_cpu_capability() == "AVX512" and torch.cpu._is_vnni_supported()


class Int8Linear(nn.Module):
    """Takes float32 or bfloat16, and gives the same. `block` channels are rotated together, where the width allows."""

    def __init__(self, weights: Tensor, scales: Tensor, bias: Tensor | None, block: int, kernel: Kernel) -> None:
        """`weights` and `scales` are those of `rounded`."""
        super().__init__()
        self._product, self._bias, self._block = kernel(weights, scales), bias, math.gcd(weights.shape[1], block)

    @classmethod
    def of(cls, linear: nn.Linear, dtype: torch.dtype, block: int = BLOCK, *, lazily: bool = False) -> Self:
        bias = None if linear.bias is None else linear.bias.detach().to(dtype, copy=True)
        return cls(*rounded(linear.weight, block), bias, block, kernel_for(lazily=lazily))

    def forward(self, rows: Tensor) -> Tensor:
        scaled, scales = _scaled(rows, self._block)
        product = self._product(scaled)
        if self._bias is None:
            return product.mul_(scales).view(*rows.shape[:-1], -1)
        return torch.addcmul(self._bias, product, scales, out=product).view(*rows.shape[:-1], -1)


def rounded(weight: Tensor, block: int = BLOCK) -> tuple[Tensor, Tensor]:
    """Rotated and in integers, with a scale for each row."""
    pieces = (_rounded(rows, math.gcd(weight.shape[1], block)) for rows in weight.detach().split(_ROWS_AT_ONCE))
    weights, scales = zip(*pieces, strict=True)
    return torch.cat(weights), torch.cat(scales)


def _rounded(weight: Tensor, block: int) -> tuple[Tensor, Tensor]:
    rotated = _rotated(weight.float(), block)
    scales = rotated.abs().amax(dim=1).clamp(min=1e-12) / _LARGEST_WEIGHT
    return rotated.div_(scales[:, None]).round_().to(torch.int8), scales


def kernel_for(*, lazily: bool) -> Kernel:
    """Without VNNI, FBGEMM is several times faster on a few rows. But torch has said that it will drop it."""
    if has_vnni():
        return PackedOnceUsed if lazily else by_onednn
    has_fbgemm = hasattr(torch, "_make_per_channel_quantized_tensor")
    return by_fbgemm if has_fbgemm and torch.backends.quantized.engine in ("x86", "fbgemm") else by_onednn


class PackedOnceUsed:
    """Packing a large model takes over a second, and saves about a fifteenth of that in each call.

    So a single check reads mapped weights where they lie. Both ways give the same bits.
    """

    def __init__(self, weight: Tensor, scales: Tensor) -> None:
        self._weight, self._scales, self._calls = weight, scales, 0
        self._product: Product = lambda rows: torch._int_mm(rows.to(torch.int8), weight.T).to(rows.dtype)

    def __call__(self, rows: Tensor) -> Tensor:
        self._calls += 1
        if self._calls == CALLS_BEFORE_PACKING and self._weight.numel() >= _WORTH_PACKING:
            self._product = by_onednn(self._weight, torch.ones_like(self._scales))
        return self._product(rows).mul_(self._scales.to(rows.dtype))


def by_fbgemm(weight: Tensor, scales: Tensor) -> Product:
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        marked = torch._make_per_channel_quantized_tensor(weight, scales.double(), torch.zeros(len(weight)).long(), 0)
    packed = torch.ops.quantized.linear_prepack(marked, None)
    return lambda rows: torch.ops.quantized.linear_with_input_q_dq_qweight_dq_output_fp32(rows, 1.0, _ZERO, packed)


def by_onednn(weight: Tensor, scales: Tensor) -> Product:
    packed, zeros = torch.ops.onednn.qlinear_prepack(weight, None), torch.zeros(len(weight)).long()
    return lambda rows: torch.ops.onednn.qlinear_pointwise(
        _unsigned(rows), 1.0, _ZERO, packed, scales, zeros, None, 1.0, 0, rows.dtype, "none", [], ""
    )


def _unsigned(rows: Tensor) -> Tensor:
    return rows.to(torch.int8).view(torch.uint8).add_(_ZERO)


def _scaled(rows: Tensor, block: int) -> tuple[Tensor, Tensor]:
    """Queries, keys and values are made from the same rows, so the last result is kept."""
    if getattr(_latest, "rows", None) is not rows:
        rotated = _rotated(rows.reshape(-1, rows.shape[-1]), block)
        scales = _largest(rotated).clamp_(min=1e-12) / _LARGEST_INPUT
        _latest.rows, _latest.result = rows, (rotated.div_(scales).round_(), scales)
    result: tuple[Tensor, Tensor] = _latest.result
    return result


def _largest(rows: Tensor) -> Tensor:
    """In each row, by size. Positive floats are in the order of their bits, which compare faster."""
    bits = torch.int16 if rows.element_size() == 2 else torch.int32
    return rows.abs().view(bits).amax(dim=1, keepdim=True).view(rows.dtype)


def _rotated(rows: Tensor, block: int) -> Tensor:
    return (rows.reshape(-1, block) @ _hadamard(block, rows.dtype)).view(rows.shape)


@cache
def _hadamard(block: int, dtype: torch.dtype) -> Tensor:
    with torch.inference_mode(False):
        matrix = torch.ones(1, 1)
        while len(matrix) < block:
            matrix = torch.kron(matrix, torch.tensor([[1.0, 1.0], [1.0, -1.0]]))
        return matrix.div(block**0.5).to(dtype)
