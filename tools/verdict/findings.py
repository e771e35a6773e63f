"""The outside's verdict on an item, which follows its central claim."""

from collections.abc import Sequence
from dataclasses import dataclass

from dkfnd.errors import ReplyError
from dkfnd.item import NewsItem
from dkfnd.report import Claim, JudgedClaim, JudgedEvidence, Opinion, Outside
from dkfnd.tools.evidence.verifier import ClaimVerifier, unsettled
from dkfnd.tools.runtime import journal

_NEXT = "Try another --search source, or supply evidence."


@dataclass(frozen=True)
class ClaimDetermination:
    """`caveat` is noted whenever a passage is read."""

    verify: ClaimVerifier
    force: bool = False
    caveat: str = ""

    def __call__(self, item: NewsItem, claims: Sequence[Claim], kept: Sequence[JudgedEvidence]) -> Outside:
        judged, evidence = [], []
        for number, claim in enumerate(claims):
            passages = [passage for passage in kept if (passage.claim or 0) == number]
            try:
                finding, read = self.verify(claim, passages, item.date)
            except ReplyError as error:
                if claim.central:
                    raise
                journal.note_failure(f"One claim was not judged. {error}")
                finding, read = unsettled(claim, str(error)), []
            judged.append(finding)
            evidence += read
        if evidence and self.caveat:
            journal.note(self.caveat)
        opinion = verdict_on(judged)
        if guess := self.force and not opinion.decided:
            opinion = _guess(judged[0], opinion)
        return Outside(**opinion.model_dump(), evidence=tuple(evidence), claims=tuple(judged), guess=guess)


def verdict_on(claims: Sequence[JudgedClaim]) -> Opinion:
    """The central claim comes first. The others can hold a "real" back, but never earn one."""
    central, *others = claims
    wrong = [claim for claim in claims if _truth(claim) is False]
    if wrong and (wrong[0] is central or central.presumed):
        return Opinion(verdict="fake", p_fake=_p_fake(wrong[0]), explanation=_account(wrong[0]))
    if not _truth(central):
        background = " Other statements in it are true, which does not make it so." * any(map(_truth, others))
        mistake = f" Another part is wrong. {_account(wrong[0])}" if wrong else ""
        return Opinion(verdict="unverified", explanation=f"{_account(central)}{background}{mistake} {_NEXT}")
    if wrong:
        return Opinion(verdict="unverified", explanation=f"{_account(central)} But part is wrong. {_account(wrong[0])}")
    if central.cover_up and not central.denied:
        explanation = f"{_account(central)} But the item also alleges a cover-up, which was not checked."
        return Opinion(verdict="unverified", explanation=explanation)
    if central.presumed and (open_claims := [claim for claim in others if not _truth(claim)]):
        explanation = (
            "Some of it is borne out, but nothing marks which statement is the news, so all must be. "
            f"{_account(open_claims[0])} Check that statement alone, or give the item its headline."
        )
        return Opinion(verdict="unverified", explanation=explanation)
    return Opinion(verdict="real", p_fake=_p_fake(central), explanation=_account(central))


def _guess(central: JudgedClaim, opinion: Opinion) -> Opinion:
    """Missing evidence is not refutation, so with no probability the guess is "real"."""
    # A central claim that is settled, in an item that is not, has a probability that is not the item's.
    p_fake = _p_fake(central) if central.stance == "not_enough" else None
    explanation = f"This is a forced guess. {opinion.explanation}"
    return Opinion(verdict="fake" if (p_fake or 0) > 0.5 else "real", p_fake=p_fake, explanation=explanation)


def _truth(claim: JudgedClaim) -> bool | None:
    """Whether the item is right about it. An item that calls a refuted claim false is."""
    return None if claim.stance == "not_enough" else (claim.stance == "supported") != claim.denied


def _p_fake(claim: JudgedClaim) -> float | None:
    return round(1 - claim.p_fake, 4) if claim.denied and claim.p_fake is not None else claim.p_fake


def _account(claim: JudgedClaim) -> str:
    told = "The item calls this false:" if claim.denied else "The item says:"
    stop = "" if claim.statement.endswith((".", "!", "?")) else "."
    return f"{told} “{claim.statement}”{stop} {claim.explanation}"
