"""The few-shot classifier: a scorer, with what cross-validation says about how far to trust it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit
from scipy.stats import mannwhitneyu

from dkfnd.tools.resemblance import grounds, odds
from dkfnd.tools.resemblance.background import Background
from dkfnd.tools.resemblance.features import Features
from dkfnd.tools.resemblance.grounds import Grounds
from dkfnd.tools.resemblance.scorer import Flags, Kernel, Scorer, class_weights
from dkfnd.tools.resemblance.spaces import Floats

# With fewer, a fold would be fitted on a single example of a class.
FEWEST_OF_A_CLASS = 3
_FOLDS = 10

# One set of values for all data, chosen on the dev files.
_LEAST_AUC, _SIGNIFICANCE = 0.65, 0.01
# The share of the examples' own verdicts, those with the weakest grounds, that would be withheld. "Fake" is
# held to more, because an encoder takes almost any unfamiliar genre for fake.
_WITHHELD_FAKE, _WITHHELD_REAL = 0.3, 0.02
_SAME_STORY = 0.7


@dataclass(frozen=True)
class Assessment:
    p_fake: Floats
    familiar: Flags
    sure: Flags


class Probe:
    """`auc`, `held_out` and the threshold come from scoring each example with a scorer that never saw its label.

    With a `batch` of unlabelled items, it learns from those too, and `fake_rate` is its estimate of theirs.
    """

    def __init__(
        self, examples: Features, fake: Flags, background: Background, fake_rate: float, batch: Features | None = None
    ) -> None:
        self.kernel = Kernel(Features.stack([examples, batch]) if batch else examples, background)
        self.scorer = Scorer(self.kernel, np.arange(len(fake)), fake)
        self._grounds = Grounds(examples, fake, background, self.scorer)
        self._slope, self._intercept, self.fake_rate = odds.USUAL_SLOPE, 0.0, fake_rate
        self._shift = float(logit(fake_rate))
        self._ground_weights, self._least_support = grounds.WEIGHTS, [-np.inf, -np.inf]
        self.least_chance = odds.LEAST_CHANCE
        self.auc: float | None = None
        self.held_out: Assessment | None = None
        self.separates = False
        if min(fake.sum(), (~fake).sum()) < FEWEST_OF_A_CLASS:
            return
        margin, reasons = _cross_validate(examples, fake, self.kernel)
        test = mannwhitneyu(margin[fake], margin[~fake], alternative="greater")
        self.auc = float(test.statistic / fake.sum() / (~fake).sum())
        self.separates = bool(self.auc >= _LEAST_AUC and test.pvalue < _SIGNIFICANCE)
        self._slope, self._intercept = odds.calibrate(margin, fake)
        if batch:
            theirs = self._slope * self.scorer.of_known(len(fake) + np.arange(len(batch))) + self._intercept
            self.fake_rate = odds.share_of_fakes(theirs, self._slope * margin + self._intercept, fake)
            self._shift = odds.shift_to(self.fake_rate, theirs)
        # The last ground is in standard units already, and shrinks to nothing where the background is ignored.
        self._ground_weights = grounds.WEIGHTS / np.append(reasons[:, :-1].std(axis=0) + 1e-3, 1)
        support = reasons @ self._ground_weights
        self._least_support = [
            float(np.quantile(support[called] if called.any() else support, share))
            for called, share in ((margin > 0, _WITHHELD_FAKE), (margin <= 0, _WITHHELD_REAL))
        ]
        first = self._assessment(margin, reasons)
        self.mix = 2 * class_weights(fake) * np.where(fake, self.fake_rate, 1 - self.fake_rate)
        chance, wrong = np.maximum(first.p_fake, 1 - first.p_fake), (first.p_fake > 0.5) != fake
        self.least_chance = odds.least_chance(chance[first.familiar], wrong[first.familiar], self.mix[first.familiar])
        self.held_out = self._assessment(margin, reasons)

    def assess(self, items: Features) -> Assessment:
        margin = self.scorer(items)
        return self._assessment(margin, self._grounds(items, margin))

    def _assessment(self, margin: Floats, reasons: Floats) -> Assessment:
        p_fake = expit(self._slope * margin + self._intercept + self._shift)
        least = np.where((p_fake > 0.5) | (margin > 0), *self._least_support)
        sure = np.maximum(p_fake, 1 - p_fake) >= self.least_chance
        return Assessment(p_fake, reasons @ self._ground_weights >= least, sure)


def _cross_validate(examples: Features, fake: Flags, whole: Kernel) -> tuple[Floats, Floats]:
    """A held-out example is as new items will be: among the unlabelled ones, or else unknown even to the scaling."""
    folds, has_a_batch = _folds(examples, fake), len(whole.known) > len(fake)
    margin, reasons = np.zeros(len(fake)), np.zeros((len(fake), len(grounds.WEIGHTS)))
    for fold in np.unique(folds):
        held = folds == fold
        if has_a_batch:
            scorer = Scorer(whole, np.flatnonzero(~held), fake[~held])
            margin[held] = scorer.of_known(np.flatnonzero(held))
        else:
            scorer = Scorer(Kernel(examples[~held], whole.background), np.arange((~held).sum()), fake[~held])
            margin[held] = scorer(examples[held])
        reasons[held] = Grounds(examples[~held], fake[~held], whole.background, scorer)(examples[held], margin[held])
    return margin, reasons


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
