"""Texts as vectors, by a frozen Transformers encoder."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from dkfnd.tools.models.hub import load_model, load_once, model_identity, running
from dkfnd.tools.text.passages import CHARACTERS_A_TOKEN_AT_MOST

if TYPE_CHECKING:
    from dkfnd.tools.models.transformer import Transformer

Vectors = NDArray[np.float32]

_TOKENS = 256
# Depth, as a share of the encoder's, and how many tokens from the start: the body, the lead and the headline.
_MEANS = ((1 / 2, _TOKENS), (2 / 3, _TOKENS), (1, _TOKENS), (1, 96), (5 / 6, 24))
_SPREAD_DEPTH = 2 / 3


class Encoder:
    def __init__(self, name: str, device: str | None, *, integers: bool = False) -> None:
        self.name, self._device, self._integers = name, device, integers

    @property
    def identity(self) -> str:
        return f"{model_identity(self.name, '--encoder')} {_MEANS} {_SPREAD_DEPTH} {self._integers}"

    def first_token(self, texts: Sequence[str]) -> Vectors:
        """M in equation 2: the last layer's first token, as in the authors' code.

        Such vectors lie very close together, so they are computed at full precision.
        """
        return self._encode(texts, exact=True)

    def style(self, text: str) -> Vectors:
        """How an article is written: its tokens pooled at several depths and over several lengths."""
        return np.asarray(self._encode([text], exact=False)[0])

    def _encode(self, texts: Sequence[str], *, exact: bool) -> Vectors:
        key = ("encoder", self.name, self._device, "exact" if exact else self._integers)
        model = load_once(key, lambda: load_model(self.name, "--encoder", lambda at: self._load(at, exact)))
        with running(self.name, "--encoder"):
            return np.stack(model([[text[: _TOKENS * CHARACTERS_A_TOKEN_AT_MOST]] for text in texts]))

    def _load(self, folder: str, exact: bool) -> "Transformer[Vectors]":
        import torch
        from transformers import AutoModel

        from dkfnd.tools.models.devices import best_device
        from dkfnd.tools.models.packing import load_packed
        from dkfnd.tools.models.transformer import Transformer

        if not exact:
            model = load_packed(AutoModel, folder, self._device, integers=self._integers)
            return Transformer(folder, model, _TOKENS, _styles)
        model = AutoModel.from_pretrained(folder, dtype=torch.float32, trust_remote_code=False)
        return Transformer(folder, model.to(best_device(self._device)).eval(), _TOKENS, _first_tokens)


def _first_tokens(model: Any, batch: Any, first_lengths: Sequence[int]) -> list[Vectors]:
    return list(model(**batch).last_hidden_state[:, 0].cpu().numpy())


def _styles(model: Any, batch: Any, first_lengths: Sequence[int]) -> list[Vectors]:
    import torch

    layers = model(**batch, output_hidden_states=True).hidden_states
    styles = []
    for row, length in enumerate(batch["attention_mask"].sum(dim=1).tolist()):
        words = [layer[row, 1:length] for layer in layers]
        means = [words[round(depth * (len(words) - 1))][:tokens].float().mean(dim=0) for depth, tokens in _MEANS]
        spread = words[round(_SPREAD_DEPTH * (len(words) - 1))].float().std(dim=0, correction=0)
        styles.append(torch.cat([*means, spread]).cpu().numpy())
    return styles
