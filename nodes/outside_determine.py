"""Section 4.4.2: a verdict from the documents."""

from dkfnd.errors import StepError
from dkfnd.item import NewsItem
from dkfnd.nodes.state import Data, OutsideState
from dkfnd.nodes.steps import Steps
from dkfnd.report import JudgedEvidence, Opinion, Outside


def outside_determine(state: OutsideState, steps: Steps) -> Data:
    kept = tuple(JudgedEvidence.model_validate(document) for document in state["kept_documents"])
    if kept:
        try:
            opinion = steps.outside.determine(NewsItem.of(state["item"]), kept)  # equation 9
        except StepError as error:
            opinion = Opinion(verdict="error", explanation=str(error))
    elif state["search_failure"]:
        opinion = Opinion(verdict="error", explanation=state["search_failure"])
    else:
        opinion = Opinion(verdict="unverified", explanation=_nothing_found(state, steps))
    return {"outside": Outside(**opinion.model_dump(), evidence=kept).model_dump(mode="json")}


def _nothing_found(state: OutsideState, steps: Steps) -> str:
    if not steps.outside.sources:
        return "No evidence was supplied and search is off; name a source with --search."
    return (
        f"Searching {' and '.join(source.name for source in steps.outside.sources)} for "
        f"“{', '.join(state['concepts'])}” found nothing; try another --search source, or supply evidence."
    )
