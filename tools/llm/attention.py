"""One forward pass over pieces of several texts. They lie end to end, and each attends to its own past alone."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention
from transformers import AttentionInterface, PreTrainedModel

from dkfnd.tools.models.devices import is_plain_attention_faster

_NAME = "dkfnd"
_GROWTH = 128
_FEW_TOKENS = 16


@dataclass
class Memory:
    """One text's keys and values by layer, with room to spare, so that a new token does not copy all the old."""

    length: int = 0
    layers: dict[int, Tensor] = field(default_factory=dict)
    stock: Any = None

    def copy(self) -> "Memory":
        return deepcopy(self)

    def with_new(self, layer: int, keys: Tensor, values: Tensor) -> Tensor:
        """For a few tokens, with the spare room too: it costs less to attend to that than to copy the rest out."""
        _, heads, count, width = keys.shape
        end, held = self.length + count, self.layers.get(layer)
        if held is None or held.shape[3] < end:
            grown = keys.new_zeros(2, 1, heads, end + _GROWTH, width)
            if held is not None:
                grown[:, :, :, : self.length] = held[:, :, :, : self.length]
            self.layers[layer] = held = grown
        held[0, :, :, self.length : end], held[1, :, :, self.length : end] = keys, values
        return held if count <= _FEW_TOKENS else held[:, :, :, :end]


class Reader:
    """A model whose attention is not of the plain kind keeps its own, and reads the pieces one by one."""

    def __init__(self, model: PreTrainedModel) -> None:
        config = model.config.get_text_config()
        plain = set(getattr(config, "layer_types", None) or ()) <= {"full_attention"}
        self._together = plain and config.model_type in ("llama", "mistral", "qwen2", "qwen3", "phi3", "granite")
        self._model = model
        if self._together:
            model.set_attn_implementation(_NAME)

    def __call__(self, pieces: Sequence[list[int]], memories: Sequence[Memory]) -> Sequence[Tensor]:
        """The scores of the token that follows each piece."""
        parts = list(zip(pieces, memories, strict=True))
        logits = self._at_once(parts) if self._together else [self._alone(*part) for part in parts]
        for piece, memory in parts:
            memory.length += len(piece)
        return [row.float().cpu() for row in logits]

    def _at_once(self, parts: Sequence[tuple[list[int], Memory]]) -> Any:
        device, counts = self._model.device, [len(piece) for piece, _ in parts]
        places = [memory.length + at for piece, memory in parts for at in range(len(piece))]
        return self._model(
            input_ids=torch.tensor([[token for piece, _ in parts for token in piece]], device=device),
            position_ids=torch.tensor([places], device=device),
            logits_to_keep=torch.tensor([*accumulate(counts)], device=device) - 1,
            use_cache=False,
            texts=(counts, [memory for _, memory in parts]),
        ).logits[0]

    def _alone(self, piece: list[int], memory: Memory) -> Any:
        tokens = torch.tensor([piece], device=self._model.device)
        output = self._model(input_ids=tokens, cache=memory.stock, use_cache=True, logits_to_keep=1)
        memory.stock = output.cache
        return output.logits[0, -1]


def _attention(module: Any, queries: Tensor, keys: Tensor, values: Tensor, _: Any, **given: Any) -> tuple[Tensor, None]:
    counts, memories = given["texts"]
    attended = []
    for memory, own, *new in zip(memories, *(part.split(counts, 2) for part in (queries, keys, values)), strict=True):
        held_keys, held_values = memory.with_new(module.layer_idx, *new)
        attended.append(_attended(own, held_keys, held_values, memory.length, given["scaling"]))
    return torch.cat(attended, dim=2).transpose(1, 2).contiguous(), None


def _attended(queries: Tensor, keys: Tensor, values: Tensor, past: int, scale: float) -> Tensor:
    """Each query sees the `past` keys, and those that follow up to its own."""
    _, _, count, width = queries.shape
    seen = queries.new_ones(count, keys.shape[2], dtype=torch.bool).tril(past)
    if not is_plain_attention_faster(queries.device, queries.dtype):
        return scaled_dot_product_attention(queries, keys, values, seen, scale=scale, enable_gqa=True)
    # The heads that share keys are laid end to end.
    scores = (queries * scale).reshape(1, keys.shape[1], -1, width) @ keys.mT
    scores.view(-1, count, keys.shape[2])[:, :, past:].masked_fill_(~seen[:, past:], -torch.inf)
    return (scores.softmax(dim=-1) @ values).view(queries.shape)


AttentionInterface.register(_NAME, _attention)
