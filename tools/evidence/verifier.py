"""One claim against its passages: supported, refuted or not enough."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from dkfnd.errors import ReplyError
from dkfnd.prompts.claim import is_it_true, ruling_on
from dkfnd.prompts.prompt import Prompt
from dkfnd.report import Claim, Finding, JudgedClaim, JudgedEvidence, Stance
from dkfnd.tools.evidence.reading import Reader, Reading, Witness
from dkfnd.tools.evidence.weights import Weights
from dkfnd.tools.llm.base import LanguageModel
from dkfnd.tools.presenting.wording import cited
from dkfnd.tools.search.gather import SUPPLIED

# All chosen on the dev files. Relevance is in the reranker's logits.
LEAST_RELEVANCE = -3.0
LEAST_RELEVANCE_IF_SEARCHED = 1.0
LEAST_CHANCE = 0.75
ASK_LLM_BELOW = 0.7
_SAYS_SO = 0.5
_SAYS_SO_CLEARLY = 0.9


class Weighed(NamedTuple):
    finding: Finding
    p_fake: float | None
    reason: str = ""
    witness: Witness | None = None


Weigh = Callable[[Reading, str], Weighed]


@dataclass(frozen=True)
class ByScores:
    """The calibrated probability decides, if a passage does say so. The LLM is asked only where it could tip it."""

    weights: Weights
    odds_of_no: Callable[[Prompt], float] | None = None
    force: bool = False

    def __call__(self, reading: Reading, item_date: str) -> Weighed:
        p_fake = self.weights.p_fake(reading.features)
        supporter = max(reading.heard, key=lambda witness: witness.chances.supports)
        refuter = max(reading.heard, key=lambda witness: (witness.may_refute, witness.chances.refutes))
        supports = max(reading.together.supports, supporter.chances.supports) > _SAYS_SO
        refutes = refuter.may_refute and min(reading.together.refutes, refuter.chances.refutes) > _SAYS_SO
        unsure = max(p_fake, 1 - p_fake) < ASK_LLM_BELOW
        if self.odds_of_no and unsure and reading.claim.central and (supports or refutes or self.force):
            odds = self.odds_of_no(is_it_true(reading.claim.statement, reading.texts))
            p_fake = self.weights.p_fake(reading.features, odds)
        if refutes and p_fake >= LEAST_CHANCE:
            return Weighed("refuted", p_fake, witness=refuter)
        if supports and 1 - p_fake >= LEAST_CHANCE:
            return Weighed("supported", p_fake, witness=supporter)
        return Weighed("not_enough", p_fake)


@dataclass(frozen=True)
class ByRuling:
    """A served LLM decides. It must name a passage, which the entailment model must not read the other way."""

    llm: LanguageModel
    weights: Weights

    def __call__(self, reading: Reading, item_date: str) -> Weighed:
        (ruling,) = self.llm.answer([ruling_on(reading.claim.statement, reading.texts, item_date)])
        if isinstance(ruling, ReplyError):
            raise ruling
        p_fake = self.weights.p_fake(reading.features)
        reason = f"In the LLM's words: {' '.join(ruling.reason.split())[:400]}" if ruling.reason.strip() else ""
        if ruling.passage is None:
            return Weighed("not_enough", p_fake, reason)
        witness, refuted = reading.heard[ruling.passage], ruling.finding == "refuted"
        if (witness.chances.supports if refuted else witness.chances.refutes) > _SAYS_SO_CLEARLY:
            return Weighed(
                "not_enough", p_fake, "The LLM and the entailment model read the same passage opposite ways."
            )
        if refuted and not witness.may_refute:
            return Weighed("not_enough", p_fake, "The passage against it may be about another event or time.")
        return Weighed(ruling.finding, p_fake if (p_fake > 0.5) == refuted else None, reason, witness)


@dataclass(frozen=True)
class ClaimVerifier:
    """A claim that is not settled has a probability only with `force`, as its best guess."""

    read: Reader
    weigh: Weigh
    force: bool = False

    def __call__(
        self, claim: Claim, passages: Sequence[JudgedEvidence], item_date: str
    ) -> tuple[JudgedClaim, list[JudgedEvidence]]:
        """With the passages that bear on it, each marked with its stance."""
        relevant = any(map(_bears_on_it, passages))
        given = any(passage.source == SUPPLIED for passage in passages)
        if not (relevant or (self.force and claim.central and given)):
            return unsettled(claim, "Nothing that was found bears on it."), []
        usable = [passage for passage in passages if passage.source == SUPPLIED or _bears_on_it(passage)]
        reading = self.read(claim, usable, item_date)
        if not reading.heard:
            reason = f"The nearest passage {reading.witnesses[0].caveat}."
            return unsettled(claim, reason), [_marked(witness) for witness in reading.witnesses]

        weighed = self.weigh(reading, item_date)
        conflict = _conflict(reading.heard)
        settled = weighed.witness if relevant and not conflict else None
        stance: Stance = "refutes" if weighed.finding == "refuted" else "supports"
        marked = [_marked(witness, stance if witness is settled else None) for witness in reading.witnesses]
        if settled:
            passage = _marked(settled, stance)
            verb = "contradicts it" if stance == "refutes" else "bears it out"
            explanation = f"A source {verb}: {cited(passage)} {weighed.reason}".strip()
            found = {"stance": weighed.finding, "p_fake": weighed.p_fake, "explanation": explanation}
            return JudgedClaim(**claim.model_dump(), **found, evidence=(passage,)), marked
        both = tuple(map(_marked, conflict))
        if both:
            reason = f"Sources conflict. For it: {cited(both[0])} Against it: {cited(both[1])}"
        else:
            reason = f"The nearest passages neither bear it out nor contradict it clearly. {weighed.reason}".strip()
        # Search results that do not settle a claim say nothing of how likely it is.
        guess = weighed.p_fake if self.force and (given or both) else None
        return unsettled(claim, reason).model_copy(update={"p_fake": guess, "evidence": both}), marked


def unsettled(claim: Claim, reason: str) -> JudgedClaim:
    return JudgedClaim(**claim.model_dump(), stance="not_enough", explanation=reason)


def _bears_on_it(passage: JudgedEvidence) -> bool:
    """A passage that a person put in by hand has no relevance, and is read."""
    least = LEAST_RELEVANCE if passage.source == SUPPLIED else LEAST_RELEVANCE_IF_SEARCHED
    return passage.relevance is None or passage.relevance >= least


def _marked(witness: Witness, stance: Stance | None = None) -> JudgedEvidence:
    if stance is None:
        refutes = witness.may_refute and witness.chances.refutes > _SAYS_SO_CLEARLY
        stance = "refutes" if refutes else "supports" if witness.chances.supports > _SAYS_SO else "neutral"
    return witness.passage.model_copy(update={"stance": stance})


def _conflict(heard: Sequence[Witness]) -> tuple[Witness, ...]:
    """One clearly for and one clearly against, from different sources.

    Relevance cannot choose between them: it always favours the one that agrees, for sharing the claim's words.
    """
    for_it = [witness for witness in heard if witness.chances.supports > _SAYS_SO_CLEARLY]
    against = [witness for witness in heard if witness.may_refute and witness.chances.refutes > _SAYS_SO_CLEARLY]
    for pair in product(for_it, against):
        if len({witness.passage.url or witness.passage.title or witness.passage.rank for witness in pair}) == 2:
            return pair
    return ()
