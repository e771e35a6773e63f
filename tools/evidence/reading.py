"""What the entailment model makes of a claim's passages, each alone and all together."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from dkfnd.errors import ModelUnavailableError
from dkfnd.report import Claim, JudgedEvidence
from dkfnd.tools.evidence.timing import age_of
from dkfnd.tools.models.pairs import Pair, Scores
from dkfnd.tools.search.gather import SUPPLIED
from dkfnd.tools.text import cues
from dkfnd.tools.text.names import about_another
from dkfnd.tools.text.passages import with_title

_FALSE_RATING = re.compile(
    r"\W*(?:mostly )?(?:false|fake|falso|faux|pants on fire|incorrect|wrong|not true|hoax|fabricated)\W*\Z", re.I
)
_TRUE_RATING = re.compile(r"\W*(?:true|correct|accurate|verdadero|vrai)\W*\Z", re.I)
_FLOOR = 1e-3
_RELEVANCE_TO_REFUTE = 3.0


class Chances(NamedTuple):
    """What is left of 1 is the chance that the passage does neither."""

    supports: float = _FLOOR
    refutes: float = _FLOOR

    @classmethod
    def of(cls, scores: Scores) -> Self:
        if not {"entailment", "contradiction"} <= scores.keys():
            raise ModelUnavailableError("DKFND_ENTAILMENT must name a model that has the three labels of MNLI.")
        total = sum(math.exp(score) for score in scores.values())
        return cls(math.exp(scores["entailment"]) / total, math.exp(scores["contradiction"]) / total)


class Witness(NamedTuple):
    """`caveat` says why a passage was set aside."""

    passage: JudgedEvidence
    chances: Chances
    may_refute: bool = True
    caveat: str = ""


@dataclass(frozen=True)
class Reading:
    claim: Claim
    witnesses: Sequence[Witness]
    together: Chances

    @property
    def heard(self) -> list[Witness]:
        return [witness for witness in self.witnesses if not witness.caveat]

    @property
    def texts(self) -> list[str]:
        return [_as_read(witness.passage) for witness in self.heard]

    @property
    def features(self) -> list[float]:
        """Log odds of support and of refutation: by all the passages together, then by the strongest alone."""
        alone = [witness.chances for witness in self.heard] or [Chances()]
        strongest = (max(chances.supports for chances in alone), max(chances.refutes for chances in alone))
        bounded = (min(max(chance, _FLOOR), 1 - _FLOOR) for chance in (*self.together, *strongest))
        return [math.log(chance / (1 - chance)) for chance in bounded]


@dataclass(frozen=True)
class Reader:
    entail: Callable[[Sequence[Pair]], list[Scores]]

    def __call__(self, claim: Claim, passages: Sequence[JudgedEvidence], item_date: str) -> Reading:
        witnesses = [self._hear(claim, passage, item_date) for passage in passages]
        heard = [witness for witness in witnesses if not witness.caveat]
        rated = [witness for witness in heard if witness.passage.rating]
        if rated or len(heard) < 2:
            together = max((witness.chances for witness in rated or heard), key=max, default=Chances())
        else:
            together = self._chances("\n".join(_as_read(witness.passage) for witness in heard), claim.statement)
        return Reading(claim, witnesses, together)

    def _hear(self, claim: Claim, passage: JudgedEvidence, item_date: str) -> Witness:
        age = age_of(passage, claim, item_date)
        if age == "old":
            return Witness(passage, Chances(), caveat="is older than the event")
        if passage.rating:
            return self._hear_fact_check(claim, passage)
        chances = self._chances(_as_read(passage), claim.statement)
        if age == "unknown" and chances.refutes > chances.supports:
            return Witness(passage, Chances(), caveat="may be older than the event")
        about_a_rumour = cues.HEARSAY.search(claim.statement) or cues.DEBUNK.search(claim.statement)
        if passage.hearsay and not about_a_rumour and chances.supports > chances.refutes:
            return Witness(passage, Chances(), caveat="only repeats the claim, as a rumour or to check it")
        return Witness(passage, chances, may_refute=age == "current" and _close_enough_to_refute(claim, passage))

    def _hear_fact_check(self, claim: Claim, passage: JudgedEvidence) -> Witness:
        """A rating carries over if this claim implies one rated false, or follows from one rated true."""
        if _FALSE_RATING.match(passage.rating):
            chances = Chances(refutes=self._chances(claim.statement, passage.quote).supports)
        elif _TRUE_RATING.match(passage.rating):
            chances = Chances(supports=self._chances(passage.quote, claim.statement).supports)
        else:
            return Witness(passage, Chances(), caveat="has a rating that is neither true nor false")
        return Witness(passage, chances, caveat="" if max(chances) > 0.5 else "rates another claim")

    def _chances(self, premise: str, hypothesis: str) -> Chances:
        return Chances.of(self.entail([(premise, hypothesis)])[0])


def _close_enough_to_refute(claim: Claim, passage: JudgedEvidence) -> bool:
    """A search always finds something, and an entailment model takes much that merely differs for a contradiction."""
    if passage.source == SUPPLIED or passage.relevance is None:
        return True
    return passage.relevance >= _RELEVANCE_TO_REFUTE and not about_another(claim.statement, with_title(passage))


def _as_read(passage: JudgedEvidence) -> str:
    return " ".join(with_title(passage).split())
