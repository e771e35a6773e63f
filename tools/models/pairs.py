"""What a cross-encoder makes of a text or a pair of texts: its labels' logits, and the states that probes read."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import TYPE_CHECKING, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from dkfnd.tools.models.hub import load_model, load_once, model_identity, running
from dkfnd.tools.storage.cache import Cache

if TYPE_CHECKING:
    from dkfnd.tools.models.transformer import Read, Transformer

Texts = tuple[str] | tuple[str, str]

_TOKENS = 384
# A view is the opening token, or the mean of the first or second text's tokens, at a share of the model's depth.
VIEWS = ("opening 2/3", "opening 5/6", "opening 1/1", "first 1/2", "first 3/4", "second 3/4")


@cache
def depth_of(view: str) -> float:
    return float(Fraction(view.split()[1]))


class Encoded(NamedTuple):
    """`states` has a row for each of `VIEWS`."""

    logits: dict[str, float]
    states: NDArray[np.float16]

    def as_bytes(self) -> bytes:
        return json.dumps(self.logits).encode() + b"\n" + self.states.tobytes()

    @classmethod
    def from_bytes(cls, stored: bytes) -> Self:
        logits, _, states = stored.partition(b"\n")
        return cls(json.loads(logits), np.frombuffer(states, np.float16).reshape(len(VIEWS), -1))


@dataclass(frozen=True)
class CrossEncoder:
    """`option` is how a user would choose another model."""

    name: str
    option: str
    device: str | None = None
    integers: bool = False
    cache: Cache | None = None

    def __call__(self, inputs: Sequence[Texts], depth: float = 1) -> list[Encoded]:
        """Short of the whole `depth`, only the views up to it are of use."""
        if self.cache is None or not inputs:
            return self._encode(inputs, depth)
        key = ("encoded", model_identity(self.name, self.option), self.integers, VIEWS, *[depth] * (depth < 1))
        stored = {texts: self.cache.get(*key, texts) for texts in inputs}
        unknown = [texts for texts, value in stored.items() if value is None]
        for texts, encoded in zip(unknown, self._encode(unknown, depth), strict=True):
            stored[texts] = value = encoded.as_bytes()
            self.cache.put(value, *key, texts)
        return [Encoded.from_bytes(stored[texts] or b"") for texts in inputs]

    def _encode(self, inputs: Sequence[Texts], depth: float) -> list[Encoded]:
        if not inputs:
            return []
        key = ("pairs", self.name, self.device, self.integers)
        model = load_once(key, lambda: load_model(self.name, self.option, self._load))
        with running(self.name, self.option):
            return model(inputs, depth)

    def _load(self, folder: str) -> "Transformer[Encoded]":
        from dkfnd.tools.models.transformer import Transformer, Wanted

        precision: Literal["integers", "half"] = "integers" if self.integers else "half"
        return Transformer(
            folder, Wanted("AutoModelForSequenceClassification", _TOKENS, precision, self.device), _encoded
        )


def _encoded(read: "Read") -> Encoded:
    import torch

    first = read.tokens.sequence_ids.count(0)
    spans, states = {"opening": slice(0, 1), "first": slice(1, first + 1), "second": slice(first + 2, None)}, []
    for view in VIEWS:
        states.append(
            read.layers[int((len(read.layers) - 1) * depth_of(view))][spans[view.split()[0]]].float().mean(dim=0)
        )
    return Encoded(read.logits, torch.stack(states).nan_to_num().half().cpu().numpy())
