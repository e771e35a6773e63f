"""Kernel ridge regression on the examples, starting from the background's sense of dubious writing."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from dkfnd.tools.resemblance.background import Background
from dkfnd.tools.resemblance.features import Features
from dkfnd.tools.resemblance.spaces import DenseSpace, Floats, WordSpace, products

Flags = NDArray[np.bool_]

# One set of values for all data, chosen on the dev files.
_RIDGE = 0.7
_PHRASE_WEIGHT = 0.5
_PRIOR_WEIGHT = 0.2
_FULL_TRUST_CORRELATION = 0.2


@dataclass(frozen=True)
class Scores:
    """`margin` is above zero for fake. `grounds` has a column for each reason to believe that it applies:

    0. The examples of the *other* class are near in topic. Without them, topic alone could explain the margin.
    1. Some examples share the item's content words.
    2. The margin is wide.
    3. The background leans the same way.
    """

    margin: Floats
    grounds: Floats


def class_weights(fake: Flags) -> Floats:
    """Each class weighs the same, however many examples it has. The weights sum to one."""
    return np.asarray(0.5 / np.where(fake, fake.sum(), (~fake).sum()))


class Scorer:
    def __init__(self, examples: Features, fake: Flags, background: Background) -> None:
        self._topic, self._fake, self._background = examples.topic, fake, background
        self._weights, target = class_weights(fake), np.where(fake, 1.0, -1.0)
        self._style = DenseSpace(examples.style)
        self._phrases = WordSpace(examples.phrases, examples.phrases, least=2)
        self._terms = WordSpace(examples.terms, sparse.vstack([examples.terms, background.terms], format="csr"))

        dubiousness = background.dubiousness(examples)
        self._prior_mean = self._weights @ dubiousness
        spread = np.sqrt(self._weights @ (dubiousness - self._prior_mean) ** 2) + 1e-9
        # The labels have the last word: where they do not follow dubious writing, the background is ignored.
        correlation = self._weights @ (target * dubiousness) / spread
        self._prior_scale = np.clip(correlation / _FULL_TRUST_CORRELATION, 0, 1) / spread

        similarities = self._similarities(examples)
        self._centre = similarities @ self._weights
        kernel = self._centred(similarities) + np.diag(_RIDGE / (len(fake) * self._weights))
        self._coefficients = np.linalg.solve(kernel, target - _PRIOR_WEIGHT * self._prior(examples))

    def __call__(self, items: Features) -> Scores:
        prior = self._prior(items)
        margin = _PRIOR_WEIGHT * prior + self._centred(self._similarities(items)) @ self._coefficients
        topic = products(items.topic, self._topic)
        other_class = np.where(margin > 0, _nearest(topic[:, ~self._fake]), _nearest(topic[:, self._fake]))
        words = _nearest(self._terms.similarities(items.terms))
        return Scores(margin, np.column_stack([other_class, words, abs(margin), prior * np.sign(margin)]))

    def _prior(self, items: Features) -> Floats:
        return np.asarray((self._background.dubiousness(items) - self._prior_mean) * self._prior_scale)

    def _similarities(self, items: Features) -> Floats:
        return self._style.similarities(items.style) + _PHRASE_WEIGHT * self._phrases.similarities(items.phrases)

    def _centred(self, similarities: Floats) -> Floats:
        """Puts the origin midway between the two classes."""
        shifted = similarities - self._centre
        return np.asarray(shifted - (shifted @ self._weights)[:, None])


def _nearest(similarities: NDArray[np.floating]) -> Floats:
    """The mean over the nearest tenth of the examples, so that one stray example vouches for nothing."""
    count = max(2, similarities.shape[1] // 10)
    return np.asarray(np.sort(similarities, axis=1)[:, -count:].mean(axis=1), dtype=np.float64)
