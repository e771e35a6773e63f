"""Scores of verdicts against labels. An item without a verdict stays in the denominator, as a wrong one."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import roc_auc_score

from dkfnd.item import Label
from dkfnd.report import Verdict

Floats = NDArray[np.float64]

VERDICTS: tuple[Verdict, ...] = ("fake", "real", "unverified", "error")
_BINS = 10
_RESAMPLES = 1000
_FLIPS = 10_000


@dataclass(frozen=True)
class Prediction:
    verdict: Verdict
    p_fake: float | None = None
    cause: str | None = None
    fake_rate: float | None = None


class Outcomes:
    """The predictions of one variant: a row for each draw of examples, and a column for each test item."""

    def __init__(self, labels: Sequence[Label], draws: Sequence[Sequence[Prediction]]) -> None:
        self.fake = np.array([label == "fake" for label in labels])
        self.verdicts = np.array([[prediction.verdict for prediction in draw] for draw in draws])
        self.p_fake = np.array([[prediction.p_fake for prediction in draw] for draw in draws], dtype=float)
        self.right = self.verdicts == np.where(self.fake, "fake", "real")
        assumed = [prediction.fake_rate for draw in draws for prediction in draw if prediction.fake_rate]
        self.fake_rate = float(np.mean(assumed)) if assumed else None

    def scores(self) -> dict[str, float | None]:
        """Each score is the mean over draws, or `None` where it is not defined."""
        answered = np.isin(self.verdicts, ("fake", "real"))
        both_classes = 0 < self.fake.sum() < len(self.fake)
        scored = not np.isnan(self.p_fake).all()
        every = np.ones((len(self.fake), 1))
        return {
            "accuracy": float(self.right.mean()),
            "f1_fake": float(self._f1("fake", every)[0]),
            "f1_macro": float((self._f1("fake", every)[0] + self._f1("real", every)[0]) / 2),
            "balanced_accuracy": (
                float(self.right[:, self.fake].mean() + self.right[:, ~self.fake].mean()) / 2 if both_classes else None
            ),
            "auc": float(np.mean([auc(self.fake, row) for row in self.p_fake])) if both_classes and scored else None,
            "calibration_error": (
                float(np.nanmean([calibration_error(self.fake, row) for row in self.p_fake])) if scored else None
            ),
            "coverage": float(answered.mean()),
            "accuracy_when_answered": float(self.right.sum() / answered.sum()) if answered.any() else None,
            "accuracy_spread": float(self.right.mean(axis=1).std()),
        }

    def confusion(self) -> dict[str, dict[str, int]]:
        """Counts by label, then by verdict, summed over draws."""
        return {
            label: {verdict: int((self.verdicts[:, items] == verdict).sum()) for verdict in VERDICTS}
            for label, items in (("fake", self.fake), ("real", ~self.fake))
        }

    def intervals(self) -> dict[str, tuple[float, float]]:
        """95% intervals over test items: Wilson's for accuracy, and a bootstrap for F1."""
        count = len(self.fake)
        weights = np.random.default_rng(0).multinomial(count, np.full(count, 1 / count), _RESAMPLES).T.astype(float)
        low, high = np.percentile(self._f1("fake", weights), [2.5, 97.5])
        return {"accuracy": wilson(float(self.right.mean()), count), "f1_fake": (float(low), float(high))}

    def reliability(self) -> list[tuple[float, float, int]]:
        return reliability(np.tile(self.fake, len(self.p_fake)), self.p_fake.ravel())

    def _f1(self, label: Label, weights: Floats) -> Floats:
        """The mean F1 over draws, for each column of weights on the items."""
        said, truth = self.verdicts == label, self.fake == (label == "fake")
        total = said @ weights + truth @ weights
        return np.asarray((2 * ((said & truth) @ weights) / np.maximum(total, 1)).mean(axis=0))


def auc(fake: NDArray[np.bool_], p_fake: Floats) -> float:
    """A missing probability counts as one half."""
    return float(roc_auc_score(fake, np.nan_to_num(p_fake, nan=0.5)))


def reliability(fake: NDArray[np.bool_], p_fake: Floats) -> list[tuple[float, float, int]]:
    """For each tenth of the scale that holds items: their mean p_fake, their share of fakes, and their number."""
    bins = np.minimum(np.floor(p_fake * _BINS), _BINS - 1)
    members = (bins == number for number in range(_BINS))
    return [(float(p_fake[m].mean()), float(fake[m].mean()), int(m.sum())) for m in members if m.any()]


def calibration_error(fake: NDArray[np.bool_], p_fake: Floats) -> float:
    bins = reliability(fake, p_fake)
    if not bins:
        return np.nan
    return float(np.average([abs(said - seen) for said, seen, _ in bins], weights=[count for *_, count in bins]))


def wilson(share: float, count: int) -> tuple[float, float]:
    z = 1.96
    half = z * (share * (1 - share) / count + z**2 / (4 * count**2)) ** 0.5
    centre, scale = share + z**2 / (2 * count), 1 + z**2 / count
    return max(0.0, (centre - half) / scale), min(1.0, (centre + half) / scale)


def paired_test(one: Outcomes, other: Outcomes) -> tuple[float, float]:
    """The difference in accuracy, and its two-sided p-value by flipping the sign of each item's difference.

    The item is the unit, so more draws do not pass for more data. With one draw this is McNemar's test.
    """
    differences = one.right.mean(axis=0) - other.right.mean(axis=0)
    differing = differences[differences != 0].astype(np.float32)
    signs = np.random.default_rng(0).integers(0, 2, (_FLIPS, len(differing)), dtype=np.int8) * 2 - 1
    as_large = np.abs(signs @ differing) >= abs(differing.sum()) - 1e-3
    return float(differences.mean()), float((as_large.sum() + 1) / (_FLIPS + 1))
