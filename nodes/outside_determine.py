"""Section 4.4.2: a verdict from the documents."""

from dkfnd.errors import StepError
from dkfnd.item import NewsItem
from dkfnd.nodes.state import Data, OutsideState, claims_in
from dkfnd.nodes.steps import Steps
from dkfnd.report import JudgedEvidence, Outside, Unchecked
from dkfnd.tools.evidence.verifier import unsettled
from dkfnd.tools.search.gather import Search
from dkfnd.tools.verdict.without_evidence import NOT_SOUGHT


def outside_determine(state: OutsideState, steps: Steps) -> Data:
    return {"outside": _verdict(state, steps).model_dump(mode="json")}


def _verdict(state: OutsideState, steps: Steps) -> Outside:
    if state["unreadable"]:
        return Outside(verdict="error", reason="failed", explanation="Not run.")
    item, claims = NewsItem.of(state["item"]), claims_in(state)
    unchecked = [Unchecked.model_validate(sentence) for sentence in state["unchecked"]]
    kept = tuple(JudgedEvidence.model_validate(document) for document in state["kept_documents"])
    places = [source.name for source in steps.outside.sources] + ["the supplied evidence"] * bool(item.evidence)
    search = Search(places, state["concepts"], bool(state["documents"]), state["search_failure"])
    if not (places or search.found or kept):
        return NOT_SOUGHT
    try:
        return steps.outside.determine(item, claims, unchecked, kept, search)  # equation 9
    except StepError as error:
        unjudged = tuple(unsettled(claim, "failed", "Not judged.") for claim in claims)
        return Outside(verdict="error", reason="failed", explanation=str(error), evidence=kept, claims=unjudged)
