"""Texts as vectors, by a frozen Transformers encoder."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from dkfnd.tools.hub import load_model, load_once, model_identity, running
from dkfnd.tools.llm.base import CHARACTERS_A_TOKEN_AT_MOST

if TYPE_CHECKING:
    from torch import Tensor

Vectors = NDArray[np.float32]

_TOKENS = 256
# Depth, as a share of the encoder's, and how many tokens from the start: the body, the lead and the headline.
_MEANS = ((1 / 2, _TOKENS), (2 / 3, _TOKENS), (1, _TOKENS), (1, 96), (5 / 6, 24))
_SPREAD_DEPTH = 2 / 3


class Encoder:
    """Texts are read one at a time, so that no vector depends on what it was batched with."""

    def __init__(self, name: str, device: str | None) -> None:
        self.name, self._device = name, device

    @property
    def identity(self) -> str:
        return f"{model_identity(self.name, '--encoder')} {_MEANS} {_SPREAD_DEPTH}"

    def first_token(self, texts: Sequence[str]) -> Vectors:
        """M in equation 2: the last layer's first token, as in the authors' code.

        Such vectors lie very close together, so they are computed at full precision.
        """
        return np.stack([self._layers(text, half=False)[-1][0].cpu().numpy() for text in texts])

    def style(self, text: str) -> Vectors:
        """How an article is written: its tokens pooled at several depths and over several lengths."""
        layers = self._layers(text, half=True)
        import torch

        def words(depth: float) -> "Tensor":
            return layers[round(depth * (len(layers) - 1))][1:].float()

        means = [words(depth)[:tokens].mean(dim=0) for depth, tokens in _MEANS]
        return torch.cat([*means, words(_SPREAD_DEPTH).std(dim=0, correction=0)]).cpu().numpy()

    def _layers(self, text: str, *, half: bool) -> list["Tensor"]:
        key = ("encoder", self.name, self._device, half)
        tokenizer, model = load_once(key, lambda: load_model(self.name, "--encoder", lambda at: self._load(at, half)))
        import torch

        with running(self.name, "--encoder"), torch.inference_mode():
            opening = text[: _TOKENS * CHARACTERS_A_TOKEN_AT_MOST]
            tokens = tokenizer(opening, truncation=True, max_length=_TOKENS, return_tensors="pt").to(model.device)
            return [layer[0] for layer in model(**tokens, output_hidden_states=True).hidden_states]

    def _load(self, folder: str, half: bool) -> tuple[Any, Any]:
        import torch
        from transformers import AutoModel, AutoTokenizer

        from dkfnd.tools.devices import best_device, half_precision
        from dkfnd.tools.packing import pack_projections

        device = best_device(self._device)
        tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        precision = half_precision(device) if half else torch.float32
        model = AutoModel.from_pretrained(folder, dtype=precision, trust_remote_code=False).to(device).eval()
        pack_projections(model)
        return tokenizer, model
