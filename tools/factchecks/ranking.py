"""Earlier checks in the order in which they cover a text, whichever source they came from."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files
from itertools import pairwise
from typing import NamedTuple, Self

from dkfnd.item import Evidence
from dkfnd.report import Value
from dkfnd.tools.factchecks.archive import wording_of
from dkfnd.tools.factchecks.retrieval import nearness_to
from dkfnd.tools.models.embeddings import SentenceVectors
from dkfnd.tools.models.pairs import CrossEncoder
from dkfnd.tools.text.languages import READABLE, ByLanguage, language_of
from dkfnd.tools.text.words import coverage, words

Features = dict[str, float]


class MatchWeights(Value):
    """Two regressions, which `dkfnd.evals.calibration` fits. Each gives log odds."""

    covers: Features
    same_claim: Features

    @classmethod
    def bundled(cls) -> ByLanguage[Self]:
        stored = ByLanguage("weights.json", "weights_multilingual.json").map(files("dkfnd.tools.factchecks").joinpath)
        return stored.map(lambda file: cls.model_validate_json(file.read_bytes()))


def log_odds(weights: Mapping[str, float], features: Features) -> float:
    return weights["intercept"] + sum(weights[name] * value for name, value in features.items())


def chance(odds: float) -> float:
    return (1 + math.tanh(odds / 2)) / 2


class Match(NamedTuple):
    check: Evidence
    odds: float


@dataclass(frozen=True)
class Ranker:
    rerank: CrossEncoder
    sentences: SentenceVectors
    weights: MatchWeights

    def __call__(self, text: str, checks: Sequence[Evidence]) -> list[Match]:
        odds = (round(log_odds(self.weights.covers, one), 3) for one in self.features(text, checks))
        return sorted(map(Match, checks, odds), key=lambda match: -match.odds)

    def features(self, text: str, checks: Sequence[Evidence]) -> list[Features]:
        unplaced = [check for check in checks if check.nearness is None]
        placed = iter(nearness_to(text, unplaced, self.sentences) if unplaced else ())
        wordings = [wording_of(check.text, check.title, check.summary) for check in checks]
        return [
            {
                "nearness": next(placed) if check.nearness is None else check.nearness,
                "reranked": [*encoded.logits.values()][-1],
                "words of the text": coverage(text, wording),
                "pairs of words": math.log1p(len({*pairwise(words(text))} & {*pairwise(words(wording))})),
                "figures": min(2, len(figures_in(text) & figures_in(wording))),
            }
            for check, wording, encoded in zip(
                checks, wordings, self.rerank([(text, w) for w in wordings]), strict=True
            )
        ]


def language_of_a_check(check: Evidence) -> str:
    return language_of(wording_of(check.text, check.title, check.summary))


def ranked(rankers: ByLanguage[Ranker], text: str, language: str, checks: Sequence[Evidence]) -> list[Match]:
    """Each check by the ranker for its language and the text's. Both give log odds, so they compare."""
    spoken = [(check, own) for check in checks if {own := language_of_a_check(check), language} <= READABLE]
    shares = (
        (rank, [c for c, own in spoken if rankers(language, own) is rank]) for rank in (rankers.english, rankers.other)
    )
    return sorted((match for rank, some in shares for match in rank(text, some)), key=lambda match: -match.odds)


def figures_in(text: str) -> set[str]:
    return {figure.replace(",", "") for figure in re.findall(r"\d(?:[\d,.]*\d)?", text)}
