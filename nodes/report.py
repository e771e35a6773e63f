"""The verdict, what it rests on, and what it cost."""

import time

from dkfnd.item import NewsItem
from dkfnd.nodes.state import Data, State
from dkfnd.nodes.steps import Steps
from dkfnd.report import Inside, Opinion, Outside, Report, Run, Step
from dkfnd.tools.factchecks.matching import earlier_checks
from dkfnd.tools.text.languages import language_of
from dkfnd.tools.text.passages import excerpt
from dkfnd.tools.verdict.sides import final_opinion, reason_for


def report(state: State, steps: Steps) -> Data:
    inside, outside = Inside.model_validate(state["inside"]), Outside.model_validate(state["outside"])
    arbiter = Opinion.model_validate(state["arbiter"]) if state["arbiter"] else None
    final, basis = final_opinion(inside, outside, arbiter)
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
        language="" if item.is_link else language_of(item.article),
        **final.model_dump(),
        reason=reason_for(final, basis, inside, outside, steps.inside_reason),
        basis=basis,
        earlier_checks=tuple(earlier_checks(outside.evidence)),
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
