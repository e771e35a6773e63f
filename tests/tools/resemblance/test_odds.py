import numpy as np
import pytest
from scipy.special import expit

from dkfnd.tools.resemblance.odds import LEAST_CHANCE, least_chance, share_of_fakes, shift_to


@pytest.mark.parametrize("share", [0.1, 0.25, 0.5, 0.8])
def test_the_share_of_fakes_is_found_and_few_examples_draw_it_towards_a_half(share):
    chance = np.random.default_rng(0)
    batch, fake = 2 * chance.normal(np.where(chance.random(4000) < share, 1, -1)), np.arange(400) % 2 == 0
    held_out = 2 * chance.normal(np.where(fake, 1, -1))
    sure, unsure = (share_of_fakes(batch, held_out[:count], fake[:count]) for count in (400, 8))
    assert sure == pytest.approx(share, abs=0.03)
    assert abs(unsure - 0.5) <= abs(sure - 0.5)
    assert expit(batch + shift_to(sure, batch)).mean() == pytest.approx(sure)


def test_a_threshold_rises_with_wrong_calls_and_with_doubtful_ones():
    chances, right, weights = np.linspace(0.999, 0.55, 100), np.zeros(100, bool), np.ones(100)
    assert least_chance(chances, right, weights) == pytest.approx(0.9, abs=0.01)
    assert least_chance(chances, np.arange(100) >= 10, weights) > 0.95
    assert least_chance(chances, ~right, weights) > 0.99
    assert least_chance(np.append(np.full(99, 0.999), 0.51), right, weights) == LEAST_CHANCE
