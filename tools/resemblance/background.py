"""What is known before any example: how dubious and sober writing differ, and which words are common.

The texts in `background/` are model-written and model-labelled, and their people and events are invented.
"""

import io
import json
from collections.abc import Collection, Sequence
from importlib.resources import files
from typing import NamedTuple, Self

import numpy as np

from dkfnd.errors import InputError
from dkfnd.item import NewsItem
from dkfnd.tools.models.encoder import Vectors
from dkfnd.tools.resemblance.features import FeatureReader, Features
from dkfnd.tools.resemblance.spaces import DenseSpace, Floats, Scaling, products

_RIDGE = 3.0
_FOLDER = files("dkfnd.tools.resemblance").joinpath("background")


class Head(NamedTuple):
    """A line through one encoder's vectors, along which writing grows more dubious."""

    scaling: Scaling
    direction: Vectors

    @classmethod
    def fit(cls, style: Vectors, dubious: Sequence[bool]) -> Self:
        space = DenseSpace(style)
        weights = np.linalg.solve(space.similarities(style) + _RIDGE * np.eye(len(style)), np.where(dubious, 1, -1))
        return cls(space.scaling, space.direction(weights.astype(np.float64)))

    def as_bytes(self) -> bytes:
        np.save(stored := io.BytesIO(), np.stack([*self.scaling, self.direction]).astype(np.float32))
        return stored.getvalue()

    @classmethod
    def from_bytes(cls, stored: bytes) -> Self:
        mean, spread, direction = np.load(io.BytesIO(stored))
        return cls(Scaling(mean, spread), direction)


def head_file(encoder: str) -> str:
    return f"{encoder.replace('/', '--')}.npy"


def fit_head(reader: FeatureReader, without_topics: Collection[str] = ()) -> Head:
    items, dubious = _texts(without_topics)
    return Head.fit(reader.of_examples(items, "background texts").style, dubious)


class Background:
    """The default encoders' heads are bundled. For another, or with topics left out, the texts are read once."""

    def __init__(self, reader: FeatureReader, without_topics: Collection[str] = ()) -> None:
        self.terms = reader.terms_of(_texts(without_topics)[0])
        bundled = _FOLDER.joinpath(head_file(reader.encoder.name))
        usual = bundled.is_file() and not without_topics
        self.head = Head.from_bytes(bundled.read_bytes()) if usual else fit_head(reader, without_topics)

    def dubiousness(self, features: Features) -> Floats:
        return products(self.head.scaling.unit(features.style), self.head.direction[None])[:, 0]


def _texts(without_topics: Collection[str]) -> tuple[list[NewsItem], list[bool]]:
    named = ((file.name.removesuffix(".jsonl").replace("_", " "), file) for file in _FOLDER.iterdir())
    topics = {topic: file for topic, file in named if file.name.endswith(".jsonl")}
    if not set(without_topics) < topics.keys():
        raise InputError(f"DKFND_BACKGROUND_WITHOUT takes some of these topics: {', '.join(sorted(topics))}.")
    kept = (topics[topic] for topic in sorted(topics.keys() - without_topics))
    rows = [json.loads(line) for file in kept for line in file.read_text(encoding="utf-8").splitlines()]
    return [NewsItem.of(row) for row in rows], [row["style"] == "dubious" for row in rows]
