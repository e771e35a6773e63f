"""Fits what reads the evidence: the probe of stances, and the weights that pool them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import softmax

from dkfnd.evals.cases import Case
from dkfnd.item import NewsItem
from dkfnd.nodes.steps import OutsideSteps
from dkfnd.report import Claim, JudgedEvidence
from dkfnd.tools.evidence.pooling import SIGNS
from dkfnd.tools.evidence.reading import as_read
from dkfnd.tools.models.probes import Labelled

LABELS = ("real", "fake", "unverified")
# Emergent's journalists gave each page a stance. A headline has the same; a passage from deep in the page may not.
_OF_A_HEADLINE = {"for": ("asserts",), "observing": ("relays",), "against": ("denies", "contradicts")}
_OF_A_PASSAGE = {
    "for": ("asserts", "other"),
    "observing": ("relays", "other"),
    "against": ("denies", "contradicts", "relays", "other"),
}
_NOT_AGAINST = ("asserts", "relays", "other")
_PENALTY = 0.0003


class Found(NamedTuple):
    """A claim with the passages that the product keeps for it. `label` is the claim's, where the item's tells it."""

    item: NewsItem
    claim: Claim
    passages: Sequence[JudgedEvidence]
    label: str
    case: Case


def found_for(case: Case, steps: OutsideSteps) -> Iterator[Found]:
    claims, _ = steps.find_claims(case.item)
    documents, _ = steps.investigate(case.sources, case.item, [], claims)
    kept = steps.judge_evidence(claims, documents)
    essential = [number for number, claim in enumerate(claims) if claim.importance == "essential"]
    # Of a false item with several claims, any may be the true one.
    for number in essential if case.label == "real" or len(essential) == 1 else ():
        passages = [passage for passage in kept if passage.claim == number and not passage.rating]
        if passages and not claims[number].denied:
            yield Found(case.item, claims[number], passages, case.label, case)


def stance_examples(found: Found) -> Iterator[Labelled]:
    """From a page's own stance where it has one, and else from the little that the claim's label implies."""
    answers = found.case.answers
    stances = {
        (given.get("url", ""), given["text"].strip()): stance
        for given, stance in zip(answers.get("evidence", ()), answers.get("stances", ()), strict=False)
    }
    for passage in found.passages:
        texts = (as_read(passage, found.claim), found.claim.statement)
        text, stance = next(
            ((t, s) for (url, t), s in stances.items() if url == passage.url and passage.quote in t), ("", "")
        )
        if stance and text == passage.quote:
            yield Labelled(texts, _OF_A_HEADLINE[stance])
        elif stance:
            yield Labelled(
                texts, _NOT_AGAINST if passage.context and stance != "against" else _OF_A_PASSAGE[stance], 0.5
            )
        elif len(found.passages) == len(found.item.evidence) == 1 and found.label != "unverified":
            yield Labelled(texts, ("asserts",) if found.label == "real" else ("denies", "contradicts"), 0.7)
        elif found.label == "real":
            yield Labelled(texts, _NOT_AGAINST, 0.3)


def fit_pool(sets: Mapping[str, Sequence[tuple[dict[str, float], str]]]) -> tuple[dict[str, float], dict[str, float]]:
    """The weights of "true" and of "false". Each set weighs as the root of its size, and its classes weigh alike."""
    rows = [(values, label, _share(cases, label)) for cases in sets.values() for values, label in cases]
    names = [*SIGNS, "intercept"]
    table = np.array([[values.get(name, 1.0) for name in names] for values, _, _ in rows])
    truth = np.array([[label == one for one in LABELS] for _, label, _ in rows])
    shares = np.array([share for *_, share in rows]) / sum(share for *_, share in rows)

    def loss(flat: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        chances = softmax(np.column_stack([table @ flat.reshape(-1, 2), np.zeros(len(table))]), axis=1)
        slope = (table.T @ (shares[:, None] * (chances - truth))[:, :2]).ravel() + _PENALTY * flat
        return float(_PENALTY * flat @ flat / 2 - shares @ np.log(chances[truth])), slope

    bounds = [(0 if sign > 0 else None, 0 if sign < 0 else None) for name in names for sign in SIGNS.get(name, (0, 0))]
    weights = minimize(loss, np.zeros(len(bounds)), jac=True, method="L-BFGS-B", bounds=bounds).x.reshape(-1, 2)
    true, false = ({name: round(float(w), 4) for name, w in zip(names, side, strict=True)} for side in weights.T)
    return true, false


def _share(cases: Sequence[tuple[dict[str, float], str]], label: str) -> float:
    return float(len(cases) ** 0.5 / sum(other == label for _, other in cases))
