"""How a claim's sources become one probability. `dkfnd.evals.calibration` fits the weights."""

import math
from collections.abc import Sequence
from importlib.resources import files
from typing import NamedTuple, Self

from dkfnd.report import Value
from dkfnd.tools.evidence.reading import Reading
from dkfnd.tools.evidence.witness import Source, Witness, independent
from dkfnd.tools.text.languages import ByLanguage

# Which way each feature may move the odds of "true" and of "false" against "not settled". Left free, a fit finds
# quirks of its data, such as that more support means less truth.
SIGNS = {
    "support": (1, -1),
    "trusted support": (1, -1),
    "sources in support": (1, -1),
    "trusted sources asserting": (1, -1),
    "share in support": (1, -1),
    "share asserting": (1, -1),
    "support together": (1, -1),
    "share relaying": (-1, 0),
    "denial": (-1, 1),
    "trusted denial": (-1, 1),
    "sources denying": (-1, 1),
    "contradiction": (-1, 1),
    "trusted contradiction": (-1, 1),
    "share against": (-1, 1),
    "against together": (-1, 1),
    "share of poor sites": (-1, 1),
    "fact-checkers not in support": (-1, 1),
    "sources": (0, 0),
    "conflict": (-1, -1),
    "satire or hoax sites telling it": (-1, 1),
    "pages that deny something": (-1, 1),
    "asserting": (1, -1),
    "trusted sources in support": (1, -1),
    "sources against": (-1, 1),
    "relaying": (-1, 0),
}


class Chances(NamedTuple):
    """That the sources show the claim to be true, that they show it to be false, and that they leave it open."""

    true: float
    false: float
    unsettled: float

    @property
    def p_fake(self) -> float:
        """As if true and false claims were equally common."""
        return round(self.false / (self.true + self.false), 4)


class Weights(Value):
    """A softmax regression on `SIGNS`, and the models whose readings it was fitted on."""

    entailment: str
    reranker: str
    true: dict[str, float]
    false: dict[str, float]

    @classmethod
    def bundled(cls) -> ByLanguage[Self]:
        stored = ByLanguage("weights.json", "weights_multilingual.json").map(files("dkfnd.tools.evidence").joinpath)
        return stored.map(lambda file: cls.model_validate_json(file.read_bytes()))

    def chances(self, reading: Reading) -> Chances:
        values = features(reading) | {"intercept": 1.0}
        odds = [math.exp(sum(side[name] * value for name, value in values.items())) for side in (self.true, self.false)]
        return Chances(*(part / (1 + sum(odds)) for part in (*odds, 1)))


def features(reading: Reading) -> dict[str, float]:
    every = independent([witness for witness in reading.witnesses if not witness.caveat])
    sources = [source for source in every if not source[0].is_bad]
    trusted = [own for source in sources if (own := [witness for witness in source if witness.is_trusted])]
    checkers = [source for source in sources if any(one.passage.site.standing == "fact_checker" for one in source)]
    support, asserting, relaying, denial, contradiction, against = (
        _strengths(sources, name) for name in ("entails", "asserts", "relays", "denies", "contradicts", "against")
    )
    # Of the sources that speak of the claim at all.
    speaking = 0.5 + sum(max(strengths) for strengths in zip(support, asserting, relaying, against, strict=True))
    together = reading.together or Witness(
        reading.witnesses[0].passage, max(support, default=0), contradicts=max(against, default=0)
    )
    poor = [source for source in every if all(one.is_bad or one.passage.site.standing == "tabloid" for one in source)]
    return {
        "support": _log_odds(max(support, default=0)),
        "trusted support": max(_strengths(trusted, "entails"), default=0),
        "sources in support": math.log1p(sum(support)),
        "trusted sources asserting": math.log1p(sum(_strengths(trusted, "asserts"))),
        "share in support": sum(support) / speaking,
        "share asserting": sum(asserting) / speaking,
        "support together": together.entails,
        "share relaying": sum(relaying) / speaking,
        "denial": max(denial, default=0),
        "trusted denial": max(_strengths(trusted, "denies"), default=0),
        "sources denying": math.log1p(sum(denial)),
        "contradiction": _log_odds(max(contradiction, default=0)),
        "trusted contradiction": max(_strengths(trusted, "contradicts"), default=0),
        "share against": sum(against) / speaking,
        "against together": together.against,
        "share of poor sites": len(poor) / (1 + len(every)),
        "fact-checkers not in support": math.log1p(sum(1 - one for one in _strengths(checkers, "entails"))),
        "conflict": min(max(support, default=0), max(contradiction, default=0)),
        "satire or hoax sites telling it": max((one.tells for one in reading.witnesses if one.is_made_up), default=0),
        "pages that deny something": math.log1p(sum(any(one.passage.context for one in source) for source in sources)),
        "asserting": max(asserting, default=0),
        "trusted sources in support": math.log1p(sum(_strengths(trusted, "entails"))),
        "sources against": math.log1p(sum(against)),
        "relaying": math.log1p(sum(relaying)),
        "sources": math.log1p(len(sources)),
    }


def _strengths(sources: Sequence[Source], stance: str) -> list[float]:
    return [max(getattr(witness, stance) for witness in source) for source in sources]


def _log_odds(chance: float) -> float:
    """On the scale of the other features."""
    bounded = min(max(chance, 0.005), 0.995)
    return math.log(bounded / (1 - bounded)) / 10
