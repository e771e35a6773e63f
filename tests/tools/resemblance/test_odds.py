import numpy as np
import pytest

from dkfnd.tools.resemblance.odds import LEAST_CHANCE, least_chance, share_of_fakes


@pytest.mark.parametrize("share", [0.1, 0.25, 0.5, 0.8])
def test_the_share_of_fakes_is_found_from_calibrated_odds(share):
    chance = np.random.default_rng(0)
    scores = chance.normal(np.where(chance.random(4000) < share, 1, -1))
    assert share_of_fakes(2 * scores) == pytest.approx(share, abs=0.03)


def test_a_threshold_rises_with_wrong_calls_and_with_doubtful_ones():
    chances, right, weights = np.linspace(0.999, 0.55, 100), np.zeros(100, bool), np.ones(100)
    assert least_chance(chances, right, weights) == pytest.approx(0.9, abs=0.01)
    assert least_chance(chances, np.arange(100) >= 10, weights) > 0.95
    assert least_chance(chances, ~right, weights) > 0.99
    assert least_chance(np.append(np.full(99, 0.999), 0.51), right, weights) == LEAST_CHANCE
