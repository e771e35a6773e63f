"""Maps a triple's likelihood to a probability, by Platt's method (Tabacof and Costabello, 2020)."""

import numpy as np
from numpy.typing import NDArray

from dkfnd.tools.kg.complex import Embeddings, likelihoods
from dkfnd.tools.kg.dataset import Dataset

_FEWEST = 30
_MOST = 1000
# Bounds the work on a large graph, where each triple is scored against millions of entities.
_MOST_SCORES = 1_000_000_000


def calibrate(embeddings: Embeddings, dataset: Dataset | None) -> tuple[float, float] | None:
    """Slope and offset, from held-out true triples against as many false ones. `None` if there are too few.

    A false triple takes another tail seen with that relation: a random entity would be too easy to tell.
    """
    if dataset is None or not {"train", "valid"} <= dataset.splits.keys():
        return None
    chance = np.random.default_rng(0)
    known = np.concatenate([dataset.splits["train"], dataset.splits["valid"]])
    true = chance.permutation(dataset.splits["valid"])[: min(_MOST, _MOST_SCORES // len(embeddings.entities))]
    pairs: list[NDArray[np.int64]] = []
    for relation in np.unique(true[:, 1]):
        alike = known[known[:, 1] == relation]
        for triple in true[true[:, 1] == relation]:
            tail = chance.choice(alike[:, 2])
            if tail not in alike[alike[:, 0] == triple[0], 2]:
                pairs += [triple, np.array([triple[0], relation, tail])]
    if len(pairs) < 2 * _FEWEST:
        return None
    from sklearn.linear_model import LogisticRegression

    values = likelihoods(embeddings.entities, embeddings.relations, np.array(pairs), reciprocal=embeddings.reciprocal)
    fit = LogisticRegression().fit(values[:, None], np.arange(len(pairs)) % 2 == 0)
    return round(float(fit.coef_[0, 0]), 4), round(float(fit.intercept_[0]), 4)
