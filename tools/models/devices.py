"""Where models run, and at what precision."""

import os
from typing import Any

import torch

from dkfnd.errors import InputError, first_line

# oneDNN keeps compiled code for each shape that it meets. With texts of every length, its usual 1,024 take 0.7 GB.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "256")
os.environ.setdefault("LRU_CACHE_CAPACITY", "256")


def best_device(requested: str | None = None) -> torch.device:
    if requested is None:
        requested = "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"
    try:
        return torch.empty(0, device=requested).device
    except (RuntimeError, AssertionError) as error:
        raise InputError(f"Cannot use the device {requested!r} ({first_line(error)}); unset DKFND_DEVICE.") from None


def loading_options(device: torch.device) -> dict[str, Any]:
    """For `from_pretrained`."""
    dtype = half_precision(device)
    return {"dtype": dtype, "attn_implementation": "eager" if is_plain_attention_faster(device, dtype) else None}


def is_plain_attention_faster(device: torch.device, dtype: torch.dtype) -> bool:
    """In bfloat16, a CPU computes it twice as fast as the fused kind."""
    return device.type == "cpu" and dtype == torch.bfloat16


def half_precision(device: torch.device) -> torch.dtype:
    """Half precision wherever the hardware computes in it; emulated, it is far slower than float32."""
    if device.type == "cuda":
        return torch.bfloat16 if torch.cuda.is_bf16_supported(including_emulation=False) else torch.float16
    if device.type == "mps":
        return torch.float16
    native = torch.backends.cpu.get_cpu_capability() == "AVX512" and torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if native else torch.float32
