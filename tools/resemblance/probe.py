"""The few-shot classifier: a scorer, with what cross-validation says about how far to trust it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit, log_expit, logit
from scipy.stats import mannwhitneyu
from sklearn.metrics import roc_auc_score

from dkfnd.tools.resemblance.background import Background
from dkfnd.tools.resemblance.features import Features
from dkfnd.tools.resemblance.scorer import Flags, Scorer, Scores, class_weights
from dkfnd.tools.resemblance.spaces import Floats

# With fewer, a fold would be fitted on a single example of a class.
FEWEST_OF_A_CLASS = 3
_FOLDS = 10

# One set of values for all data, chosen on the dev files.
_USUAL_SLOPE, _SLOPE_SPREAD, _INTERCEPT_SPREAD = 5.0, 1.0, 0.2
_LEAST_AUC, _SIGNIFICANCE = 0.65, 0.01
_GROUND_WEIGHTS = np.array([1.0, 1.0, 0.5, 1.0])
# The share of the examples' own verdicts, those with the weakest grounds, that would be withheld. "Fake" is
# held to more, because an encoder takes almost any unfamiliar genre for fake.
_WITHHELD_FAKE, _WITHHELD_REAL = 0.28, 0.05
_SAME_STORY = 0.7


@dataclass(frozen=True)
class Assessment:
    p_fake: Floats
    familiar: Flags


class Probe:
    """`auc` and `held_out` come from scoring each example with a scorer that never saw it."""

    def __init__(self, examples: Features, fake: Flags, background: Background) -> None:
        self._scorer = Scorer(examples, fake, background)
        self._slope, self._intercept = _USUAL_SLOPE, 0.0
        self._ground_weights, self._least_support = _GROUND_WEIGHTS, [-np.inf, -np.inf]
        self.auc: float | None = None
        self.held_out: Assessment | None = None
        self.separates = False
        if min(fake.sum(), (~fake).sum()) < FEWEST_OF_A_CLASS:
            return
        scores = _cross_validate(examples, fake, background)
        test = mannwhitneyu(scores.margin[fake], scores.margin[~fake], alternative="greater")
        self.auc = float(roc_auc_score(fake, scores.margin))
        self.separates = bool(self.auc >= _LEAST_AUC and test.pvalue < _SIGNIFICANCE)
        self._slope, self._intercept = _calibrate(scores.margin, fake)
        # The last ground is in standard units already, and shrinks to nothing where the background is ignored.
        self._ground_weights = _GROUND_WEIGHTS / np.append(scores.grounds[:, :-1].std(axis=0) + 1e-3, 1)
        support = scores.grounds @ self._ground_weights
        self._least_support = [
            float(np.quantile(support[called] if called.any() else support, share))
            for called, share in ((scores.margin > 0, _WITHHELD_FAKE), (scores.margin <= 0, _WITHHELD_REAL))
        ]
        self.held_out = self._assessment(scores, 0.5)

    def assess(self, items: Features, fake_rate: float) -> Assessment:
        return self._assessment(self._scorer(items), fake_rate)

    def _assessment(self, scores: Scores, fake_rate: float) -> Assessment:
        p_fake = expit(self._slope * scores.margin + self._intercept + logit(fake_rate))
        least = np.where((p_fake > 0.5) | (scores.margin > 0), *self._least_support)
        return Assessment(p_fake, scores.grounds @ self._ground_weights >= least)


def _cross_validate(examples: Features, fake: Flags, background: Background) -> Scores:
    """Each fold fits everything anew, scaling and word frequencies included."""
    folds = _folds(examples, fake)
    margin, grounds = np.zeros(len(fake)), np.zeros((len(fake), len(_GROUND_WEIGHTS)))
    for fold in np.unique(folds):
        held = folds == fold
        scores = Scorer(examples[~held], fake[~held], background)(examples[held])
        margin[held], grounds[held] = scores.margin, scores.grounds
    return Scores(margin, grounds)


def _folds(examples: Features, fake: Flags) -> NDArray[np.int64]:
    """Dealt out by content, so that the order of a file changes nothing."""
    sizes = np.where(fake, fake.sum(), (~fake).sum())
    order = np.argsort(examples.style.sum(axis=1))
    folds = np.zeros(len(fake), dtype=np.int64)
    for members in (order[fake[order]], order[~fake[order]]):
        folds[members] = np.arange(len(members)) % min(_FOLDS, sizes.min())
    if sizes.min() > FEWEST_OF_A_CLASS:
        # Two versions of one story are held out together, as a new story would have neither among the examples.
        # The one from the larger class moves, so that no fold gathers up the smaller.
        similarity = examples.topic @ examples.topic.T - 2 * np.eye(len(fake))
        twin = similarity.argmax(axis=1)
        for row in order[np.argsort(sizes[order], kind="stable")]:
            if twin[twin[row]] == row and similarity[row, twin[row]] > _SAME_STORY:
                folds[twin[row]] = folds[row]
    return folds


def _calibrate(margin: Floats, fake: Flags) -> tuple[float, float]:
    """Platt scaling for equal classes. A few examples move it only a little from what is usual."""
    weights, sign = class_weights(fake) * 2 * min(fake.sum(), (~fake).sum()), np.where(fake, 1, -1)
    # Unseen items of a smaller class get narrower margins, which moves the midpoint between the classes off zero.
    imbalance = min(1.0, abs(np.log(fake.sum() / (~fake).sum())))
    midpoint = imbalance * (class_weights(fake) @ margin)

    def cost(line: Floats) -> float:
        surprise = ((line[0] - _USUAL_SLOPE) / _SLOPE_SPREAD) ** 2 + (line[1] / _INTERCEPT_SPREAD) ** 2
        return float(surprise / 2 - weights @ log_expit(sign * (line[0] * (margin - midpoint) + line[1])))

    slope, intercept = minimize(cost, np.array([_USUAL_SLOPE, 0.0]), bounds=[(0, None), (None, None)]).x
    return float(slope), float(intercept - slope * midpoint)
