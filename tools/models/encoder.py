"""Texts as vectors, by a frozen Transformers encoder."""

import io
from collections.abc import Sequence
from itertools import takewhile
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from dkfnd.tools.models.hub import load_model, load_once, model_identity, running
from dkfnd.tools.text.passages import CHARACTERS_A_TOKEN_AT_MOST
from dkfnd.tools.text.sentences import sentence_spans

if TYPE_CHECKING:
    from dkfnd.tools.models.transformer import Read, Transformer

Vectors = NDArray[np.float32]

_TOKENS = 256
# Depth, as a share of the encoder's, and how many tokens from the start: the body, the lead and the headline.
_MEANS = ((2 / 3, _TOKENS), (1 / 2, _TOKENS), (1, _TOKENS), (1, 96), (5 / 6, 24))
_SPREAD_DEPTH = 2 / 3


class Style(NamedTuple):
    """How an article is written. `whole` is its tokens pooled at several depths and over several lengths.

    It opens with a mean over all tokens. `sentences` has that mean for each sentence that was read, and `spans`
    its start, its end and its count of tokens.
    """

    whole: Vectors
    sentences: Vectors
    spans: NDArray[np.int32]

    def as_bytes(self) -> bytes:
        stored = io.BytesIO()
        for array in (self.whole.astype(np.float16), self.sentences.astype(np.float16), self.spans):
            np.save(stored, array)
        return stored.getvalue()

    @classmethod
    def from_bytes(cls, stored: bytes) -> Self:
        arrays = io.BytesIO(stored)
        return cls(np.load(arrays).astype(np.float32), np.load(arrays).astype(np.float32), np.load(arrays))


class _Pooled(NamedTuple):
    whole: Vectors
    tokens: Vectors
    ends: Sequence[int]


class Encoder:
    def __init__(self, name: str, device: str | None, *, integers: bool = False) -> None:
        self.name, self._device, self._integers = name, device, integers

    @property
    def identity(self) -> str:
        return f"{model_identity(self.name, '--encoder')} {_MEANS} {_SPREAD_DEPTH} {self._integers} by sentence"

    def first_token(self, texts: Sequence[str]) -> Vectors:
        """M in equation 2: the last layer's first token, as in the authors' code.

        Such vectors lie very close together, so they are computed at full precision.
        """
        return np.stack(self._encode(texts, exact=True))

    def style(self, text: str) -> Style:
        whole, tokens, ends = self._encode([text], exact=False)[0]
        spans, means = [], []
        for start, end in takewhile(lambda span: span.start < max(ends), sentence_spans(text)):
            if own := [at for at, place in enumerate(ends) if start < place <= end]:
                spans.append((start, end, len(own)))
                means.append(tokens[own].mean(axis=0))
        return Style(whole, np.array(means).reshape(-1, tokens.shape[1]), np.array(spans, np.int32).reshape(-1, 3))

    def _encode(self, texts: Sequence[str], *, exact: bool) -> list[Any]:
        key = ("encoder", self.name, self._device, "exact" if exact else self._integers)
        model = load_once(key, lambda: load_model(self.name, "--encoder", lambda at: self._load(at, exact)))
        with running(self.name, "--encoder"):
            return model([[text[: _TOKENS * CHARACTERS_A_TOKEN_AT_MOST]] for text in texts])

    def _load(self, folder: str, exact: bool) -> "Transformer[Any]":
        from dkfnd.tools.models.transformer import Transformer, Wanted

        if exact:
            return Transformer(folder, Wanted("AutoModel", _TOKENS, "exact", self._device), _first_token)
        wanted = Wanted("AutoModel", _TOKENS, "integers" if self._integers else "half", self._device)
        return Transformer(folder, wanted, _pooled)


def _first_token(read: "Read") -> Vectors:
    return read.layers[-1][0].cpu().numpy().copy()


def _pooled(read: "Read") -> _Pooled:
    import torch

    at = {depth: read.at(depth)[1:].float() for depth in {_SPREAD_DEPTH, *dict(_MEANS)}}
    means = [at[depth][:tokens].mean(dim=0) for depth, tokens in _MEANS]
    whole = torch.cat([*means, at[_SPREAD_DEPTH].std(dim=0, correction=0)])
    return _Pooled(whole.cpu().numpy(), at[_MEANS[0][0]].cpu().numpy(), [end for _, end in read.tokens.offsets[1:]])
