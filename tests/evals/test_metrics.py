import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn import metrics

from dkfnd.evals.metrics import Outcomes, Prediction, calibration_error, paired_test, wilson


def outcomes(labels, *draws):
    words = {"f": "fake", "r": "real", "u": "unverified", "e": "error"}
    return Outcomes([words[c] for c in labels], [[Prediction(words[c]) for c in draw] for draw in draws])


def test_scores_match_scikit_learn():
    chance = np.random.default_rng(0)
    fake = chance.random(300) < 0.3
    p_fake = np.clip(0.3 * fake + chance.random(300) * 0.7, 0, 1).round(1)
    said = p_fake > 0.5
    name = {True: "fake", False: "real"}
    scores = Outcomes([name[y] for y in fake], [[Prediction(name[p > 0.5], p) for p in p_fake]]).scores()
    assert scores["accuracy"] == pytest.approx(metrics.accuracy_score(fake, said))
    assert scores["f1_fake"] == pytest.approx(metrics.f1_score(fake, said))
    assert scores["f1_macro"] == pytest.approx(metrics.f1_score(fake, said, average="macro"))
    assert scores["balanced_accuracy"] == pytest.approx(metrics.balanced_accuracy_score(fake, said))
    assert scores["auc"] == pytest.approx(metrics.roc_auc_score(fake, p_fake))


def test_errors_and_abstentions_stay_in_the_denominator():
    result = outcomes("ffrr", "feru")
    scores = result.scores()
    assert (scores["accuracy"], scores["coverage"], scores["accuracy_when_answered"]) == (0.5, 0.5, 1)
    assert scores["f1_fake"] == pytest.approx(2 / 3)
    assert scores["auc"] is scores["calibration_error"] is None
    assert result.confusion()["fake"] == {"fake": 1, "real": 0, "unverified": 0, "error": 1}


def test_a_missing_probability_ranks_as_one_half():
    predictions = [Prediction("fake", 0.9), Prediction("error"), Prediction("real", 0.1), Prediction("fake", 0.7)]
    assert Outcomes(["fake", "fake", "real", "real"], [predictions]).scores()["auc"] == 0.75


def test_calibration_error_weighs_each_bins_gap():
    fake = np.array([True, True, True, False, False, True])
    assert calibration_error(fake, np.array([1, 1, 1, 1, 0.1, np.nan])) == pytest.approx((4 * 0.25 + 0.1) / 5)


def test_intervals_are_over_items_and_more_draws_do_not_narrow_them():
    once = outcomes("fr" * 50, "ff" * 10 + "fr" * 40).intervals()
    assert once["accuracy"] == outcomes("fr" * 50, *["ff" * 10 + "fr" * 40] * 2).intervals()["accuracy"]
    assert once["accuracy"] == pytest.approx(tuple(binomtest(90, 100).proportion_ci(method="wilson")), abs=1e-4)
    assert once["f1_fake"][0] < 100 / 110 < once["f1_fake"][1]
    assert wilson(1, 5)[0] < 0.6


def test_with_one_draw_the_paired_test_is_mcnemars():
    better, worse = outcomes("f" * 30, "f" * 27 + "r" * 3), outcomes("f" * 30, "r" * 12 + "f" * 18)
    difference, p_value = paired_test(better, worse)
    assert difference == pytest.approx(0.3)
    assert p_value == pytest.approx(binomtest(3, 15).pvalue, abs=0.01)
    assert paired_test(better, better) == (0, 1)
