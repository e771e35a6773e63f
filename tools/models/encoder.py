"""Texts as vectors, by a frozen Transformers encoder."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from dkfnd.tools.models.hub import load_model, load_once, model_identity, running
from dkfnd.tools.text.passages import CHARACTERS_A_TOKEN_AT_MOST

if TYPE_CHECKING:
    from dkfnd.tools.models.transformer import Read, Transformer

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
        from dkfnd.tools.models.transformer import Transformer, Wanted

        if exact:
            return Transformer(folder, Wanted("AutoModel", _TOKENS, "exact", self._device), _first_token)
        wanted = Wanted("AutoModel", _TOKENS, "integers" if self._integers else "half", self._device)
        return Transformer(folder, wanted, _style)


def _first_token(read: "Read") -> Vectors:
    return read.layers[-1][0].cpu().numpy().copy()


def _style(read: "Read") -> Vectors:
    import torch

    means = [read.layers[round(depth * read.depth)][1 : tokens + 1].float().mean(dim=0) for depth, tokens in _MEANS]
    spread = read.layers[round(_SPREAD_DEPTH * read.depth)][1:].float().std(dim=0, correction=0)
    return torch.cat([*means, spread]).cpu().numpy()
