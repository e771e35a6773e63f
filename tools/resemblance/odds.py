"""From margins to probabilities: their calibration, the share of fakes in a batch, and how sure an answer must be."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit, logit

from dkfnd.tools.resemblance.scorer import Flags, class_weights
from dkfnd.tools.resemblance.spaces import Floats

# One set of values for all data, chosen on the dev files.
USUAL_SLOPE, _SLOPE_SPREAD, _INTERCEPT_SPREAD = 4.5, 1.2, 0.2
MOST_WRONG = 0.05
# Between this and its mirror image, a probability is too near even to call.
LEAST_CHANCE = 0.6
_SUREST = 0.995


def calibrate(margin: Floats, fake: Flags) -> tuple[float, float]:
    """Platt scaling for equal classes. A few examples move it only a little from what is usual."""
    weights, sign = class_weights(fake) * 2 * min(fake.sum(), (~fake).sum()), np.where(fake, 1, -1)
    # Unseen items of a smaller class get narrower margins, which moves the midpoint between the classes off zero.
    imbalance = min(1.0, abs(np.log(fake.sum() / (~fake).sum())))
    midpoint = imbalance * (class_weights(fake) @ margin)

    def cost(line: Floats) -> float:
        surprise = ((line[0] - USUAL_SLOPE) / _SLOPE_SPREAD) ** 2 + (line[1] / _INTERCEPT_SPREAD) ** 2
        return float(surprise / 2 - weights @ log_expit(sign * (line[0] * (margin - midpoint) + line[1])))

    slope, intercept = minimize(cost, np.array([USUAL_SLOPE, 0.0]), bounds=[(0, None), (None, None)]).x
    return float(slope), float(intercept - slope * midpoint)


def share_of_fakes(log_odds: Floats) -> float:
    """The share at which items' probabilities average out to itself (Saerens et al., 2002). A few say little."""
    share = 0.5
    for _ in range(300):
        share = (expit(log_odds + logit(share)).sum() + 1) / (len(log_odds) + 2)
    return round(float(np.clip(share, 0.01, 0.99)), 3)


def least_chance(chance: Floats, wrong: Flags, weights: Floats) -> float:
    """How sure one verdict must be, given its held-out calls, for no more than `MOST_WRONG` of them to be wrong.

    Both their own probabilities and their labels must say so. `weights` make them stand for the expected mix.
    """
    order = np.argsort(-chance)
    chance, wrong, weights = chance[order], wrong[order], weights[order]
    expected, counted = np.cumsum(weights * (1 - chance)), np.cumsum(weights * wrong)
    good = np.flatnonzero(np.maximum(expected, counted) <= MOST_WRONG * np.cumsum(weights))
    return max(LEAST_CHANCE, float(chance[good[-1]])) if len(good) else _SUREST
