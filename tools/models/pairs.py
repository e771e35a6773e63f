"""Scores for pairs of texts from a cross-encoder: how relevant a passage is, or whether it entails a claim."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from dkfnd.tools.models.hub import load_model, load_once, model_identity, running
from dkfnd.tools.storage.cache import Cache

if TYPE_CHECKING:
    from dkfnd.tools.models.transformer import Transformer

Pair = tuple[str, str]
Scores = dict[str, float]

_TOKENS = 384


@dataclass(frozen=True)
class PairScorer:
    """Gives a logit for each of the model's labels. `option` is how a user would choose another model."""

    name: str
    option: str
    device: str | None = None
    integers: bool = False
    cache: Cache | None = None

    def __call__(self, pairs: Sequence[Pair]) -> list[Scores]:
        if self.cache is None or not pairs:
            return self._score(pairs)
        key = ("pair", model_identity(self.name, self.option), self.integers)
        stored = {pair: self.cache.get(*key, pair) for pair in pairs}
        unknown = [pair for pair, scores in stored.items() if scores is None]
        for pair, scores in zip(unknown, self._score(unknown), strict=True):
            stored[pair] = encoded = json.dumps(scores).encode()
            self.cache.put(encoded, *key, pair)
        return [json.loads(stored[pair] or b"") for pair in pairs]

    def _score(self, pairs: Sequence[Pair]) -> list[Scores]:
        if not pairs:
            return []
        key = ("pairs", self.name, self.device, self.integers)
        model = load_once(key, lambda: load_model(self.name, self.option, self._load))
        with running(self.name, self.option):
            return model(pairs)

    def _load(self, folder: str) -> "Transformer[Scores]":
        from transformers import AutoModelForSequenceClassification

        from dkfnd.tools.models.packing import load_packed, remember_positions
        from dkfnd.tools.models.transformer import Transformer

        model = load_packed(AutoModelForSequenceClassification, folder, self.device, integers=self.integers)
        remember_positions(model, _TOKENS)
        return Transformer(folder, model, _TOKENS, _scores)


def _scores(model: Any, batch: Any) -> list[Scores]:
    labels = [label.casefold() for _, label in sorted(model.config.id2label.items())]
    return [dict(zip(labels, row, strict=True)) for row in model(**batch).logits.float().tolist()]
