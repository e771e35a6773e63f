"""How the findings on an item's claims become the outside's verdict."""

from collections.abc import Sequence

from dkfnd.report import Claim, JudgedClaim, Outside, Reason, Site, Unchecked, Verdict
from dkfnd.tools.claims.unchecked import UNREADABLE
from dkfnd.tools.presenting.wording import counted
from dkfnd.tools.text.quantities import has_a_near_figure

_NEXT = "Try another source, or supply evidence."
# A side claim of an article makes it fake only when it is this likely to be false.
_SURELY_FALSE = 0.9
_NAMED = 4


def verdict_on(claims: Sequence[JudgedClaim], unchecked: Sequence[Unchecked] = (), site: Site | None = None) -> Outside:
    """The central claim comes first. `site` is where the item itself was published."""

    def outside(verdict: Verdict, reason: Reason | None, *parts: str, p_fake: float | None = None) -> Outside:
        explanation = " ".join(filter(None, parts))
        about = {"claims": tuple(claims), "unchecked": tuple(unchecked)}
        return Outside(verdict=verdict, reason=reason, p_fake=p_fake, explanation=explanation, **about)

    if site and site.standing == "satire":
        return outside("fake", "satire", f"It is from {site.name}, which publishes satire and not news.")
    if not claims and (unread := next((one for one in unchecked if one.why.endswith(UNREADABLE)), None)):
        return outside("unverified", "language", f"The item is {unread.why}; give a translation of it.")
    if not claims:
        return outside("unverified", "no_claim", "The item makes no claim that can be checked; state the claim.")
    central, wrong = claims[0], [claim for claim in claims if truth_of(claim) is False]
    if decisive := next((claim for claim in wrong if _makes_it_fake(claim, claims)), None):
        whole = decisive is central or (decisive.said_in == 0 and not truth_of(central))
        reason: Reason = decisive.reason if decisive.reason in ("fact_checked", "satire") else "refuted"
        lead = "" if whole else "Part of it is false."
        return outside("fake", reason if whole else "partly_false", lead, _account(decisive), p_fake=_p_fake(decisive))
    differs = f"But part of it is contradicted. {_account(wrong[0])}" if wrong else ""
    if not truth_of(central):
        partly = any(truth_of(claim) for claim in claims if claim.must_hold)
        background = "Other statements in it are true, which does not make it so." * any(map(truth_of, claims))
        why = "partly_confirmed" if partly and central.reason == "no_evidence" else central.reason
        return outside("unverified", why, _account(central), background, differs, _NEXT)
    if wrong:
        return outside(
            "unverified", "disputed" if wrong[0].said_in is None else "partly_confirmed", _account(central), differs
        )
    left_open = [claim for claim in claims if not truth_of(claim)]
    if needed := [claim for claim in left_open if claim.must_hold]:
        why = needed[0].reason if needed[0].reason in ("disputed", "misleading") else "partly_confirmed"
        return outside("unverified", why, _account(central), f"But that is not all. {_account(needed[0])}", _NEXT)
    if withholding := [sentence for sentence in unchecked if sentence.withholds]:
        rest = f"But {_quoted(withholding[0].text)} is not confirmed, as it is {withholding[0].why}."
        return outside("unverified", "partly_confirmed", _account(central), rest)
    chances = [p for claim in claims if claim.must_hold if (p := _p_fake(claim)) is not None]
    reason = "fact_checked" if central.reason == "fact_checked" else "confirmed"
    tally = _tally(claims, left_open, unchecked)
    return outside("real", reason, _account(central), tally, p_fake=max(chances, default=None))


def as_a_guess(outside: Outside) -> Outside:
    """Missing evidence is not refutation, so with no probability the guess is "real"."""
    chances = [_p_fake(claim) for claim in outside.claims if claim.must_hold]
    # Claims that are settled, in an item that is not, have probabilities that are not the item's.
    open_ones = any(claim.stance == "not_enough" and claim.p_fake is not None for claim in outside.claims)
    p_fake = max((chance for chance in chances if chance is not None), default=None) if open_ones else None
    guess = {"verdict": "fake" if (p_fake or 0) > 0.5 else "real", "reason": "guess", "p_fake": p_fake, "guess": True}
    return outside.model_copy(update={**guess, "explanation": f"This is a forced guess. {outside.explanation}"})


def cannot_matter(claim: Claim, central: JudgedClaim) -> bool:
    """A side claim, once the central one is shown to be false; and a minor one, unless that is shown to be true."""
    if claim.must_hold or claim.said_in is not None:
        return False
    truth = truth_of(central)
    return truth is False or (truth is None and claim.importance == "minor")


def truth_of(claim: JudgedClaim) -> bool | None:
    """Whether the item is right about it. An item that calls a refuted claim false is."""
    return None if claim.stance == "not_enough" else (claim.stance == "supported") != claim.denied


def _makes_it_fake(claim: JudgedClaim, claims: Sequence[JudgedClaim]) -> bool:
    """To report truly that a named person said something false is not to make it up."""
    speaker = claims[claim.said_in] if claim.said_in is not None and claim.said_in < len(claims) else None
    if speaker and speaker.subject and truth_of(speaker):
        return False
    if claim.must_hold:
        return True
    detail = any(has_a_near_figure(claim.statement, passage.quote) for passage in claim.evidence[:1])
    return claim.importance == "major" and not detail and (_p_fake(claim) or 0) >= _SURELY_FALSE


def _tally(claims: Sequence[JudgedClaim], left_open: Sequence[JudgedClaim], unchecked: Sequence[Unchecked]) -> str:
    parts = []
    if len(claims) > 1:
        parts.append(f"{len(claims)} claims were checked, and {len(claims) - len(left_open)} confirmed.")
    if left_open:
        parts.append(f"Not confirmed: {'; '.join(_quoted(claim.text) for claim in left_open[:_NAMED])}.")
    if len(unchecked) > _NAMED:
        parts.append(f"{counted(len(unchecked), 'more sentence')} were not checked; the report lists them.")
    elif unchecked:
        parts.append(f"Not checked: {'; '.join(_quoted(sentence.text) for sentence in unchecked)}.")
    return " ".join(parts)


def _p_fake(claim: JudgedClaim) -> float | None:
    return round(1 - claim.p_fake, 4) if claim.denied and claim.p_fake is not None else claim.p_fake


def _account(claim: JudgedClaim) -> str:
    """The item is quoted in its own words. A statement made from them is shown as that."""
    told = "The item calls this false:" if claim.denied else "The item says:"
    own_words = claim.statement.casefold().rstrip(".!") in " ".join(claim.text.casefold().split())
    checked_as = "" if own_words else f", checked as {_quoted(claim.statement)}"
    return f"{told} {_quoted(claim.text)}{checked_as}. {claim.explanation}"


def _quoted(text: str) -> str:
    return f"“{' '.join(text.split()).removesuffix('.')}”"
