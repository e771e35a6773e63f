"""BERT, RoBERTa and DeBERTa-v3 in integers, from prepared weights.

transformers takes seconds to import, and needs a batch's texts to be of one length. Here the
texts of a batch lie end to end, and meet nowhere, so none depends on the others.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from dkfnd.tools.models.int8 import Int8Linear

Tokens = dict[str, list[int]]
PRODUCTS = ("attend", "mix", "widen", "narrow")
ACTIVATIONS: dict[str, Callable[[Tensor], Tensor]] = {"tanh": torch.tanh, "gelu": functional.gelu}


class Output(NamedTuple):
    """Of one input. `layers` are its hidden states, from the embeddings up."""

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
        self._shape = shape
        self._products = {
            name: Int8Linear(weights[f"{name}.integers"], weights[f"{name}.scales"], weights[f"{name}.bias"])
            for name in (f"{layer}.{product}" for layer in range(shape.layers) for product in PRODUCTS)
        }
        self._weights = {name: tensor for name, tensor in weights.items() if not name.endswith("integers")}

    def __call__(self, inputs: Sequence[Tokens]) -> list[Output]:
        lengths = [len(tokens["input_ids"]) for tokens in inputs]
        states = [self._normed("embedded", torch.cat([self._embedded(tokens) for tokens in inputs]))]
        for layer in range(self._shape.layers):
            attend, mix, widen, narrow = (self._products[f"{layer}.{product}"] for product in PRODUCTS)
            attended = torch.cat([self._attended(layer, own) for own in attend(states[-1]).split(lengths)])
            mixed = self._normed(f"{layer}.mixed", mix(attended).add_(states[-1]))
            states.append(self._normed(f"{layer}.narrowed", narrow(functional.gelu(widen(mixed))).add_(mixed)))
        by_input = zip(*(state.split(lengths) for state in states), strict=True)
        return [Output(layers, self._logits(layers[-1][0])) for layers in by_input]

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
        scores = queries @ keys.mT
        if (to_keys := self._weights.get(f"{layer}.distance_keys")) is not None:
            # DeBERTa adds each query against the key of each distance, and each key against its query. A table
            # of tokens by distances, read along its diagonals, is one of tokens by tokens.
            middle, wide = to_keys.shape[1] // 2, 2 * length - 1
            near = slice(middle - length + 1, middle + length)
            forth = queries @ to_keys[:, near].mT
            back = keys @ self._weights[f"{layer}.distance_queries"][:, near].mT
            scores += forth.as_strided(scores.shape, (length * wide, wide - 1, 1), length - 1)
            scores += back.as_strided(scores.shape, (length * wide, 1, wide - 1), length - 1)
        return torch.matmul(scores.softmax(dim=-1), values).transpose(0, 1).reshape(length, -1)

    def _normed(self, name: str, rows: Tensor) -> Tensor:
        weight, bias = self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]
        return functional.layer_norm(rows, weight.shape, weight, bias, self._shape.epsilon)

    def _logits(self, opening: Tensor) -> Tensor | None:
        weights = self._weights
        if "labels.weight" not in weights:
            return None
        pooled = ACTIVATIONS[self._shape.pooling](weights["pooled.weight"] @ opening.float() + weights["pooled.bias"])
        return weights["labels.weight"] @ pooled + weights["labels.bias"]
