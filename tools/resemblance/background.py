"""What is known before any example: how dubious and sober writing differ, and which words are common.

`background.jsonl` is model-written and model-labelled, and its people and events are invented.
"""

import json
from collections.abc import Collection
from importlib.resources import files

import numpy as np

from dkfnd.errors import InputError
from dkfnd.item import NewsItem
from dkfnd.tools.resemblance.features import FeatureReader, Features
from dkfnd.tools.resemblance.spaces import DenseSpace, Floats

_RIDGE = 3.0


class Background:
    """Fitted with whichever encoder is in use. Topics can be left out, to measure it on ones it has not seen."""

    def __init__(self, reader: FeatureReader, without_topics: Collection[str] = ()) -> None:
        lines = files("dkfnd.tools.resemblance").joinpath("background.jsonl").read_text(encoding="utf-8").splitlines()
        rows = [json.loads(line) for line in lines]
        topics = {row["topic"] for row in rows}
        if not set(without_topics) < topics:
            raise InputError(f"DKFND_BACKGROUND_WITHOUT takes some of these topics: {', '.join(sorted(topics))}.")
        rows = [row for row in rows if row["topic"] not in without_topics]
        features = reader.of_examples([NewsItem.of(row) for row in rows], "background texts")
        self.terms = features.terms
        self._space = DenseSpace(features.style)
        kernel = self._space.similarities(features.style) + _RIDGE * np.eye(len(rows))
        self._weights = np.linalg.solve(kernel, [1.0 if row["style"] == "dubious" else -1.0 for row in rows])

    def dubiousness(self, features: Features) -> Floats:
        return self._space.similarities(features.style) @ self._weights
