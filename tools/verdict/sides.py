"""The two sides' opinions as one verdict."""

from statistics import fmean

from dkfnd.item import NewsItem
from dkfnd.report import Basis, Inside, Opinion, Outside, Reason
from dkfnd.tools.verdict.findings import truth_of

_DOUBTS: tuple[Reason, ...] = ("disputed", "satire", "outdated", "misleading", "mixed", "unproven")


def final_opinion(inside: Inside, outside: Outside, arbiter: Opinion | None) -> tuple[Opinion, Basis]:
    return _arbitrated(inside, outside, arbiter) if arbiter else _combined(inside, outside)


def reason_for(final: Opinion, basis: Basis, inside: Inside, outside: Outside, of_the_inside: Reason) -> Reason:
    """`of_the_inside` is what a verdict from the examples alone is called."""
    if final.verdict == "error":
        return "failed"
    if basis == "examples" or (basis == "both" and outside.guess):
        return "guess" if inside.guess else of_the_inside
    return "disputed" if basis == "none" and outside.decided else outside.reason or "edited"


def weigh_sides(item: NewsItem, inside: Inside, outside: Outside) -> Opinion:
    """Clear evidence outweighs resemblance. A guess from evidence yields only to examples that apply and are surer."""
    if not outside.guess:
        reason = "A source speaks to the claim itself, while the examples show only how the item is written."
        return _siding_with(outside, reason)
    if inside.guess and outside.p_fake is not None:
        return _siding_with(outside, "No source settles the claim, but the examples do not apply to it at all.")
    if _sureness(outside) > _sureness(inside):
        return _siding_with(outside, "No source settles the claim, but the evidence leans further than the examples.")
    return _siding_with(inside, "No source settles the claim, and the examples lean further than the evidence.")


def _sureness(side: Opinion) -> float:
    return 0.0 if side.p_fake is None else abs(side.p_fake - 0.5)


def _siding_with(side: Opinion, reason: str) -> Opinion:
    return Opinion(verdict=side.verdict, p_fake=side.p_fake, explanation=f"{reason} {side.explanation}")


def _arbitrated(inside: Inside, outside: Outside, arbiter: Opinion) -> tuple[Opinion, Basis]:
    conflict = f"The examples suggest {inside.verdict} and the evidence {outside.verdict}."
    if not arbiter.decided:
        explanation = f"{conflict} The arbiter did not settle it. {arbiter.explanation}"
        return Opinion(verdict=arbiter.verdict, explanation=explanation), "none"
    basis: Basis = "examples" if arbiter.verdict == inside.verdict else "evidence"
    explanation = f"{conflict} The arbiter sided with the {basis}. {arbiter.explanation}"
    return arbiter.model_copy(update={"explanation": explanation}), basis


def _combined(inside: Inside, outside: Outside) -> tuple[Opinion, Basis]:
    """The two sides agree, one stands alone, or neither has an opinion."""
    basis: Basis
    if inside.decided and not outside.decided and _holds_back(outside, inside):
        explanation = f"{outside.explanation} It resembles your {inside.verdict} examples, which cannot settle that."
        return Opinion(verdict="unverified", explanation=explanation), "none"
    if inside.decided and outside.guess and outside.p_fake is None:
        # A guess with no probability behind it is no second witness.
        outside = outside.model_copy(update={"verdict": "unverified"})
    if inside.decided and outside.decided:
        basis, explanation = "both", f"The examples and the evidence agree. {outside.explanation}"
    elif inside.decided:
        basis, explanation = (
            "examples",
            f"This rests on resemblance to your examples alone. {inside.explanation}",
        )
    elif outside.decided:
        basis, explanation = "evidence", f"This rests on the evidence alone. {outside.explanation}"
    elif failures := [side.explanation for side in (inside, outside) if side.verdict == "error"]:
        return Opinion(verdict="error", explanation=" ".join(dict.fromkeys(failures))), "none"
    else:
        return Opinion(verdict="unverified", explanation=f"{outside.explanation} {inside.explanation}"), "none"
    decided = [side for side in (inside, outside) if side.decided]
    chances = [side.p_fake for side in decided if side.p_fake is not None]
    p_fake = round(fmean(chances), 4) if chances else None
    return Opinion(verdict=decided[0].verdict, p_fake=p_fake, explanation=explanation), basis


def _holds_back(outside: Outside, inside: Inside) -> bool:
    """Resemblance may not choose between sources that conflict, nor pass an item on which the evidence casts doubt."""
    doubted = outside.reason in _DOUBTS or any(truth_of(claim) is False for claim in outside.claims)
    stances = {passage.stance for claim in outside.claims[:1] for passage in claim.evidence}
    return {"supports", "refutes"} <= stances or (doubted and inside.verdict == "real")
