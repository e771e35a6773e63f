"""Kernel ridge regression on the examples, starting from the background's sense of dubious writing.

It may also learn from unlabelled items: its surest calls on them become weak examples, and near items pull together.
"""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from dkfnd.tools.resemblance.background import Background
from dkfnd.tools.resemblance.features import Features
from dkfnd.tools.resemblance.spaces import DenseSpace, Floats, WordSpace

Flags = NDArray[np.bool_]
Rows = NDArray[np.intp]

# One set of values for all data, chosen on the dev files.
_RIDGE = 0.7
_PHRASE_WEIGHT = 0.6
_PRIOR_WEIGHT = 0.25
_FULL_TRUST_CORRELATION = 0.2
_ROUNDS, _SHARE_TAKEN, _WEIGHT_OF_A_CALL = 2, 0.7, 0.15
_NEIGHBOURS, _PULL = 10, 0.3


def class_weights(fake: Flags) -> Floats:
    """Each class weighs the same, however many examples it has. The weights sum to one."""
    return np.asarray(0.5 / np.where(fake, fake.sum(), (~fake).sum()))


class Kernel:
    """How alike an item is, in style and wording, to each of the `known` ones. It knows no label."""

    def __init__(self, known: Features, background: Background) -> None:
        self.known, self.background = known, background
        self.style, self.phrases = DenseSpace(known.style), WordSpace(known.phrases, known.phrases, least=2)
        self.matrix, self.dubiousness = self(known), background.dubiousness(known)

    def __call__(self, items: Features) -> Floats:
        return self.style.similarities(items.style) + _PHRASE_WEIGHT * self.phrases.similarities(items.phrases)

    @cached_property
    def neighbours(self) -> Rows:
        return _nearest(self.matrix)


class Scorer:
    """`fake` labels the kernel's `labelled` rows. Any others are unlabelled. A margin is above 0 for fake."""

    def __init__(self, kernel: Kernel, labelled: Rows, fake: Flags) -> None:
        self._kernel = kernel
        weights, dubiousness = class_weights(fake), kernel.dubiousness[labelled]
        self._prior_mean = weights @ dubiousness
        spread = np.sqrt(weights @ (dubiousness - self._prior_mean) ** 2) + 1e-9
        # The labels have the last word: where they do not follow dubious writing, the background is ignored.
        correlation = weights @ (np.where(fake, 1, -1) * dubiousness) / spread
        self._prior_scale = np.clip(correlation / _FULL_TRUST_CORRELATION, 0, 1) / spread

        trust, others = len(fake) * weights, np.setdiff1d(np.arange(len(kernel.known)), labelled)
        self._fit(labelled, fake, trust)
        for _ in range(_ROUNDS if len(others) else 0):
            order = others[np.argsort(self._own[others], kind="stable")]
            real, called = (int(_SHARE_TAKEN * side.sum()) for side in (self._own[others] <= 0, self._own[others] > 0))
            calls = np.concatenate([order[:real], order[len(order) - called :]])
            weak = np.full(len(calls), _WEIGHT_OF_A_CALL)
            self._fit(np.append(labelled, calls), np.append(fake, self._own[calls] > 0), np.append(trust, weak))
        self._pull = _PULL if len(others) else 0.0

    def __call__(self, items: Features) -> Floats:
        similarities = self._kernel(items)
        own = self._line(similarities, self._kernel.background.dubiousness(items))
        return self._pulled(own, _nearest(similarities)) if self._pull else own

    def of_known(self, rows: Rows) -> Floats:
        return self._pulled(self._own[rows], self._kernel.neighbours[rows]) if self._pull else self._own[rows]

    def prior(self, dubiousness: Floats) -> Floats:
        """In standard units, or 0 where the background is ignored."""
        return np.asarray((dubiousness - self._prior_mean) * self._prior_scale)

    @cached_property
    def directions(self) -> tuple[Floats, Floats]:
        """What each dimension of style, as the encoder gives it, and each phrase adds to a margin."""
        style, head = self._kernel.style, self._kernel.background.head
        slopes = style.direction(self._coefficients) / style.scaling.spread
        slopes = slopes + _PRIOR_WEIGHT * self._prior_scale * head.direction / head.scaling.spread
        return slopes / np.sqrt(len(slopes)), _PHRASE_WEIGHT * self._kernel.phrases.direction(self._coefficients)

    def _fit(self, rows: Rows, fake: Flags, trust: Floats) -> None:
        """The origin is put midway between the two classes."""
        kernel, shares = self._kernel, trust / np.where(fake, trust[fake].sum(), trust[~fake].sum()) / 2
        similarities, prior = kernel.matrix[np.ix_(rows, rows)], _PRIOR_WEIGHT * self.prior(kernel.dubiousness[rows])
        centre = similarities @ shares
        centred = similarities - centre - centre[:, None] + shares @ centre
        solved = np.linalg.solve(centred + np.diag(_RIDGE / trust), np.where(fake, 1, -1) - prior + shares @ prior)
        self._coefficients = np.zeros(len(kernel.known))
        self._coefficients[rows] = solved - shares * solved.sum()
        self._intercept = -centre @ self._coefficients[rows] - shares @ prior
        self._own = self._line(kernel.matrix, kernel.dubiousness)

    def _line(self, similarities: Floats, dubiousness: Floats) -> Floats:
        learnt = np.einsum("ij,j->i", similarities, self._coefficients)
        return np.asarray(learnt + _PRIOR_WEIGHT * self.prior(dubiousness) + self._intercept)

    def _pulled(self, own: Floats, neighbours: Rows) -> Floats:
        return np.asarray((1 - self._pull) * own + self._pull * self._own[neighbours].mean(axis=1))


def _nearest(similarities: Floats) -> Rows:
    return np.argsort(-similarities, axis=1, kind="stable")[:, :_NEIGHBOURS]
