"""From margins to probabilities: their calibration, the share of fakes in a batch, and how sure an answer must be."""

import numpy as np
from scipy.optimize import brentq, minimize
from scipy.special import expit, log_expit, logit

from dkfnd.tools.resemblance.scorer import Flags, class_weights
from dkfnd.tools.resemblance.spaces import Floats

# One set of values for all data, chosen on the dev files.
USUAL_SLOPE, _SLOPE_SPREAD, _INTERCEPT_SPREAD = 4.5, 1.2, 0.2
# About that of a share of which nothing is known.
_SHARE_SPREAD = 0.25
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


def share_of_fakes(log_odds: Floats, held_out: Floats, fake: Flags) -> float:
    """The share at which a batch's probabilities average out to itself (Saerens et al., 2002).

    It is drawn towards a half by as much as the examples' `held_out` log odds, and a small batch, leave it in doubt.
    """
    share = 0.5
    for _ in range(300):
        share = expit(log_odds + logit(share)).mean().clip(0.01, 0.99)
    of_fake, of_real = expit(held_out[fake]), expit(held_out[~fake])
    parts = ((share, of_fake), (1 - share, of_real), (1, expit(log_odds)))
    noise = sum(weight**2 * chances.var() / len(chances) for weight, chances in parts)
    doubt = noise / max(0.05, of_fake.mean() - of_real.mean()) ** 2
    return round(float(0.5 + (share - 0.5) * _SHARE_SPREAD**2 / (_SHARE_SPREAD**2 + doubt)), 3)


def shift_to(share: float, log_odds: Floats) -> float:
    """What to add to log odds for their probabilities to average out to `share`."""
    return float(brentq(lambda shift: expit(log_odds + shift).mean() - share, -100, 100))


def least_chance(chance: Floats, wrong: Flags, weights: Floats) -> float:
    """How sure a verdict must be, given the held-out calls, for no more than `MOST_WRONG` of them to be wrong.

    Both their own probabilities and their labels must say so. `weights` make them stand for the expected mix.
    """
    order = np.argsort(-chance)
    chance, wrong, weights = chance[order], wrong[order], weights[order]
    expected, counted = np.cumsum(weights * (1 - chance)), np.cumsum(weights * wrong)
    good = np.flatnonzero(np.maximum(expected, counted) <= MOST_WRONG * np.cumsum(weights))
    return max(LEAST_CHANCE, float(np.append(chance, 0.5)[good[-1] :][:2].mean())) if len(good) else _SUREST
