"""BERT, RoBERTa and DeBERTa-v3 in integers, from prepared weights.

transformers takes seconds to import, and needs a batch's texts to be of one length. Here the
texts of a batch lie end to end, and meet nowhere, so none depends on the others.
"""

from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from dkfnd.tools.models.int8 import BLOCK, Int8Linear, kernel_for

Tokens = dict[str, list[int]]
PRODUCTS = ("attend", "mix", "widen", "narrow")
ACTIVATIONS: dict[str, Callable[[Tensor], Tensor]] = {"tanh": torch.tanh, "gelu": functional.gelu}


class Output(NamedTuple):
    """Of one input. `layers` are its hidden states, from the embeddings up.

    A classifier's last may hold the opening token alone, which is all that its labels read.
    """

    layers: Sequence[Tensor]
    logits: Tensor | None


class Shape(NamedTuple):
    """`pooling` names the activation of the classifier's first layer."""

    layers: int
    heads: int
    epsilon: float
    pooling: str


class LeanEncoder:
    def __init__(self, shape: Shape, weights: Mapping[str, Tensor]) -> None:
        self._shape, kernel = shape, kernel_for(lazily=True)
        self._products = {
            name: Int8Linear(
                weights[f"{name}.integers"], weights[f"{name}.scales"], weights[f"{name}.bias"], BLOCK, kernel
            )
            for name in (f"{layer}.{product}" for layer in range(shape.layers) for product in PRODUCTS)
        }
        self._weights = {name: tensor for name, tensor in weights.items() if not name.endswith("integers")}

    def __call__(self, inputs: Sequence[Tokens], depth: float = 1) -> list[Output]:
        """Layers above that share of the `depth` pass their input on as it is, and there are then no logits."""
        lengths, run = [len(tokens["input_ids"]) for tokens in inputs], int(depth * self._shape.layers)
        classifies = run == self._shape.layers and "labels.weight" in self._weights
        rows = self._normed("embedded", torch.cat([self._embedded(tokens) for tokens in inputs]))
        states = [rows.split(lengths)]
        for layer in range(run):
            attend, mix, widen, narrow = (self._products[f"{layer}.{product}"] for product in PRODUCTS)
            attended = torch.cat([self._attended(layer, own) for own in attend(rows).split(lengths)])
            if classifies and layer == run - 1:
                openings = [0, *accumulate(lengths[:-1])]
                attended, rows, lengths = attended[openings], rows[openings], [1] * len(inputs)
            mixed = self._normed(f"{layer}.mixed", mix(attended).add_(rows))
            rows = self._normed(f"{layer}.narrowed", narrow(functional.gelu(widen(mixed))).add_(mixed))
            states.append(rows.split(lengths))
        by_input = zip(*states, *states[-1:] * (self._shape.layers - run), strict=True)
        return [Output(layers, self._logits(layers[-1][0]) if classifies else None) for layers in by_input]

    def _embedded(self, tokens: Tokens) -> Tensor:
        weights, ids = self._weights, tokens["input_ids"]
        rows = weights["words"][ids].float()
        if "places" in weights:
            rows += weights["places"][: len(ids)]
        if "types" in weights:
            rows += weights["types"][tokens.get("token_type_ids", 0)]
        return rows.to(weights["embedded.weight"].dtype)

    def _attended(self, layer: int, rows: Tensor) -> Tensor:
        """`rows` holds one text's queries, which are scaled already, its keys and its values."""
        length, heads = len(rows), self._shape.heads
        queries, keys, values = rows.view(length, 3, heads, -1).permute(1, 2, 0, 3).contiguous()
        scores = queries.bmm(keys.mT)
        if (to_keys := self._weights.get(f"{layer}.distance_keys")) is not None:
            # DeBERTa adds each query against the key of each distance, and each key against its query. A table
            # of tokens by distances, read along its diagonals, is one of tokens by tokens.
            middle, wide = to_keys.shape[1] // 2, 2 * length - 1
            near = slice(middle - length + 1, middle + length)
            forth = queries.bmm(to_keys[:, near].mT)
            back = keys.bmm(self._weights[f"{layer}.distance_queries"][:, near].mT)
            scores += forth.as_strided(scores.shape, (length * wide, wide - 1, 1), length - 1)
            scores += back.as_strided(scores.shape, (length * wide, 1, wide - 1), length - 1).contiguous()
        return torch.bmm(scores.softmax(dim=-1), values).transpose(0, 1).reshape(length, -1)

    def _normed(self, name: str, rows: Tensor) -> Tensor:
        weight, bias = self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]
        return functional.layer_norm(rows, weight.shape, weight, bias, self._shape.epsilon)

    def _logits(self, opening: Tensor) -> Tensor:
        weights = self._weights
        pooled = ACTIVATIONS[self._shape.pooling](weights["pooled.weight"] @ opening.float() + weights["pooled.bias"])
        return functional.linear(pooled, weights["labels.weight"], weights["labels.bias"])
