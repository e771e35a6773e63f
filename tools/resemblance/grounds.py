"""Reasons to believe that the examples apply to an item."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from dkfnd.tools.resemblance.background import Background
from dkfnd.tools.resemblance.features import Features
from dkfnd.tools.resemblance.scorer import Flags, Scorer
from dkfnd.tools.resemblance.spaces import Floats, WordSpace, products

WEIGHTS = np.array([1.5, 0.5, 0.5, 2.0])


class Grounds:
    """Called, it gives a column for each:

    0. The examples of the *other* class are near in topic. Without them, topic alone could explain the margin.
    1. Some examples share the item's content words.
    2. The margin is wide.
    3. The background leans the same way.
    """

    def __init__(self, examples: Features, fake: Flags, background: Background, scorer: Scorer) -> None:
        self._topic, self._fake, self._background, self._scorer = examples.topic, fake, background, scorer
        self._terms = WordSpace(examples.terms, sparse.vstack([examples.terms, background.terms], format="csr"))

    def __call__(self, items: Features, margin: Floats) -> Floats:
        topic, prior = products(items.topic, self._topic), self._scorer.prior(self._background.dubiousness(items))
        other_class = np.where(margin > 0, _nearest(topic[:, ~self._fake]), _nearest(topic[:, self._fake]))
        words = _nearest(self._terms.similarities(items.terms))
        return np.column_stack([other_class, words, abs(margin), prior * np.sign(margin)])


def _nearest(similarities: NDArray[np.floating]) -> Floats:
    """The mean over the nearest tenth of the examples, so that one stray example vouches for nothing."""
    count = max(2, similarities.shape[1] // 10)
    return np.asarray(np.sort(similarities, axis=1)[:, -count:].mean(axis=1), dtype=np.float64)
