"""How an earlier check of a claim bears on what its sources show now."""

from collections.abc import Callable, Sequence

from dkfnd.item import NewsItem
from dkfnd.report import Finding, JudgedClaim, JudgedEvidence, Reason, Stance
from dkfnd.tools.evidence.comparison import is_newer, is_older_than_the_event
from dkfnd.tools.factchecks.archive import OWN_DESK
from dkfnd.tools.factchecks.ratings import Meaning
from dkfnd.tools.presenting.wording import cited
from dkfnd.tools.search.sites import BAD, GOOD
from dkfnd.tools.text.dates import period_of

# A fact-checker is seldom wrong, and a match that passes every test seldom is. This is a stated figure, not a fit.
_RIGHT = 0.95
_FINDINGS: dict[Meaning, tuple[Finding, Reason]] = {
    "false": ("refuted", "fact_checked"),
    "satire": ("refuted", "satire"),
    "true": ("supported", "fact_checked"),
    "misleading": ("not_enough", "misleading"),
    "mixed": ("not_enough", "mixed"),
    "unproven": ("not_enough", "unproven"),
}
_STANCES: dict[Finding, Stance] = {"refuted": "refutes", "supported": "supports", "not_enough": "neutral"}


def with_earlier_checks(
    item: NewsItem, claim: JudgedClaim, checks: Sequence[JudgedEvidence], meaning_of: Callable[[str], Meaning]
) -> JudgedClaim:
    """`claim` is as its other sources leave it. The newest rating that carries over decides, if nothing answers it."""
    usable = (check for check in checks if not check.caveat and check.site.standing not in BAD)
    rated = [(check, _FINDINGS[meaning]) for check in usable if (meaning := meaning_of(check.rating)) in _FINDINGS]
    if not rated:
        return claim
    rated.sort(key=lambda pair: period_of(pair[0].date) or (), reverse=True)
    marked = [check.model_copy(update={"stance": _STANCES[finding]}) for check, (finding, _) in rated]
    check, (finding, reason) = marked[0], rated[0][1]

    def found(stance: Finding, why: Reason, *parts: str) -> JudgedClaim:
        p_fake = {"refuted": _RIGHT, "supported": round(1 - _RIGHT, 4)}.get(stance)
        told = {"explanation": " ".join(filter(None, parts)), "evidence": (*marked, *claim.evidence)}
        return claim.model_copy(update={"stance": stance, "reason": why, "p_fake": p_fake, **told})

    settled, account = claim.stance != "not_enough", f"{cited(check)} {check.summary[:400]}".strip()
    if is_older_than_the_event(check, claim, item):
        return claim if settled else found("not_enough", "outdated", "The same was said of an earlier time:", account)
    if settled and (reason == "unproven" or (claim.stance, finding) == ("refuted", "not_enough")):
        return claim
    if other := next((one for one in marked if _disagree(one, check) and not _replaces(check, one)), None):
        return found("not_enough", "disputed", "Fact-checkers disagree:", account, cited(other))
    if finding != "not_enough" and claim.stance not in ("not_enough", finding) and _is_answered(check, claim):
        return found("not_enough", "disputed", "It was checked before:", account, "But:", claim.explanation)
    return found(finding, reason, "It has been checked before:", account)


def _disagree(one: JudgedEvidence, other: JudgedEvidence) -> bool:
    return one.stance != other.stance and "supports" in (one.stance, other.stance)


def _replaces(new: JudgedEvidence, old: JudgedEvidence) -> bool:
    """A publisher may change its mind from one day to the next. Between two, only changed facts explain it."""
    own = (new.publisher, new.site.name) == (old.publisher, old.site.name) and new.date != old.date
    return own or new.publisher == OWN_DESK or is_newer(new, old)


def _is_answered(check: JudgedEvidence, claim: JudgedClaim) -> bool:
    """Unknown sites that repeat a hoax are what its check was about. A good source that may be newer is not."""
    stance = _STANCES[claim.stance]
    if check.publisher == OWN_DESK:  # the editor had the undated ones in hand
        return any(one.stance == stance and is_newer(one, check) for one in claim.evidence)
    others = [one for one in claim.evidence if one.stance == stance and not is_newer(check, one)]
    return any(stance == "refutes" or one.site.standing in GOOD or not one.site.name for one in others)
