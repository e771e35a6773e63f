"""How well a bank of examples predicts its own labels, and which labels it doubts."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy.special import expit, logit

from dkfnd.errors import InputError
from dkfnd.evals.metrics import wilson
from dkfnd.graph.options import Options
from dkfnd.graph.presets.choice import open_parts
from dkfnd.graph.presets.examples import Resemblances
from dkfnd.tools.resemblance.odds import LEAST_CHANCE
from dkfnd.tools.resemblance.probe import FEWEST_OF_A_CLASS
from dkfnd.tools.text.passages import excerpt

_MOST_SUSPECTS = 10


def score_bank(name: str, options: Mapping[str, Any]) -> dict[str, Any]:
    given = Options.of(**options, preset="default", examples=name, search="none")
    examples, parts = given.examples() if given.examples else (), open_parts(given)
    fake = np.array([example.label == "fake" for example in examples])
    probe = Resemblances(parts).to(lambda: examples).fitted().probe if examples else None
    if probe is None or probe.held_out is None:
        raise InputError(f"Cross-validation needs at least {FEWEST_OF_A_CLASS} examples of each class; add more.")
    held_out = probe.held_out
    answered = probe.mix * (held_out.familiar & held_out.sure & probe.separates)
    # For equal classes.
    p_fake = expit(logit(held_out.p_fake) - logit(probe.fake_rate))
    against = np.where(fake, 1 - p_fake, p_fake)
    balanced = float((against[fake] < 0.5).mean() + (against[~fake] < 0.5).mean()) / 2
    suspects = [row for row in np.argsort(-against)[:_MOST_SUSPECTS] if against[row] >= LEAST_CHANCE]
    return {
        "fake": int(fake.sum()),
        "real": int((~fake).sum()),
        "balanced_accuracy": balanced,
        # As wide as for this many examples in two equal classes.
        "interval": wilson(balanced, round(4 / (1 / fake.sum() + 1 / (~fake).sum()))),
        "auc": probe.auc,
        "separates": probe.separates,
        "fake_rate": probe.fake_rate,
        "answered": float(answered.sum()),
        "least_chance": probe.least_chance,
        "suspects": [
            {
                "id": examples[row].item.id,
                "label": examples[row].label,
                "p_fake": round(float(p_fake[row]), 4),
                "excerpt": excerpt(examples[row].item),
            }
            for row in suspects
        ],
    }
