"""The verdict, what it rests on, and what it cost."""

import time
from statistics import fmean

from dkfnd.item import NewsItem
from dkfnd.nodes.state import Data, State
from dkfnd.nodes.steps import Steps
from dkfnd.report import Basis, Inside, Opinion, Outside, Report, Run, Step
from dkfnd.tools.passages import excerpt


def report(state: State, steps: Steps) -> Data:
    inside, outside = Inside.model_validate(state["inside"]), Outside.model_validate(state["outside"])
    arbiter = Opinion.model_validate(state["arbiter"]) if state["arbiter"] else None
    final, basis = _arbitrated(inside, outside, arbiter) if arbiter else _combined(inside, outside)
    trace = {node: Step.model_validate(step) for node, step in state["trace"].items()}
    sides = {"inside": inside, "outside": outside}
    failures = [
        f"The {name} side failed. {side.explanation}" for name, side in sides.items() if side.verdict == "error"
    ]
    item, failed = NewsItem.of(state["item"]), bool(failures) or final.verdict == "error"
    if state["unreadable"]:
        final, failures, failed = Opinion(verdict="error", explanation=state["unreadable"]), [], False
    result = Report(
        id=item.id,
        headline=excerpt(item),
        url=item.url,
        date=item.date,
        **final.model_dump(),
        basis=basis,
        concepts=tuple(state["concepts"]),
        arbitrated=arbiter is not None,
        inside=inside,
        outside=outside,
        notes=tuple(dict.fromkeys([*failures, *(note for step in trace.values() for note in step.notes)])),
        run=Run(
            preset=steps.preset,
            models=dict(steps.models),
            seconds=round(time.time() - state["started"], 3),
            llm_calls=sum(step.llm_calls for step in trace.values()),
            llm_replies_parsed=sum(step.llm_replies_parsed for step in trace.values()),
            llm_tokens=sum(step.llm_tokens for step in trace.values()),
            model_seconds=round(sum(step.model_seconds for step in trace.values()), 4),
            incomplete=failed or any(step.incomplete for step in trace.values()),
            step_seconds={node: step.seconds for node, step in trace.items()},
        ),
    )
    return {"report": result.model_dump(mode="json")}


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
    """Resemblance may not choose between sources that conflict, nor pass an item that is shown to be partly wrong."""
    wrong = any(claim.stance == ("supported" if claim.denied else "refuted") for claim in outside.claims)
    return any(claim.central and claim.contested for claim in outside.claims) or (wrong and inside.verdict == "real")
