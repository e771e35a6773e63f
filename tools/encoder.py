"""Texts as vectors, by a frozen Transformers encoder: M in equation 2."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dkfnd.tools.hub import load_model, load_once

Vectors = NDArray[np.float32]

_BATCH = 32
_LONGEST = 128


class FirstTokenEncoder:
    """The last layer's vector of the first token, as in the authors' code."""

    def __init__(self, name: str, device: str | None) -> None:
        self.name, self._device = name, device

    def encode(self, texts: Sequence[str]) -> Vectors:
        import torch

        key = ("encoder", self.name, self._device)
        tokenizer, model = load_once(key, lambda: load_model(self.name, "--encoder", self._load))
        vectors = []
        for start in range(0, len(texts), _BATCH):
            batch = tokenizer(
                list(texts[start : start + _BATCH]),
                padding=True,
                truncation=True,
                max_length=_LONGEST,
                return_tensors="pt",
            )
            with torch.inference_mode():
                vectors.append(model(**batch.to(model.device)).last_hidden_state[:, 0].cpu().numpy())
        return np.concatenate(vectors, dtype=np.float32)

    def _load(self, folder: str) -> tuple[Any, Any]:
        import torch
        from transformers import AutoModel, AutoTokenizer

        from dkfnd.tools.devices import best_device

        tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        model = AutoModel.from_pretrained(folder, dtype=torch.float32, trust_remote_code=False)
        return tokenizer, model.to(best_device(self._device)).eval()
