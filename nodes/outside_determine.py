"""Section 4.4.2: a verdict from the documents."""

from dkfnd.errors import StepError
from dkfnd.item import NewsItem
from dkfnd.nodes.state import Data, OutsideState, claims_in
from dkfnd.nodes.steps import Steps
from dkfnd.report import JudgedClaim, JudgedEvidence, Outside


def outside_determine(state: OutsideState, steps: Steps) -> Data:
    return {"outside": _verdict(state, steps).model_dump(mode="json")}


def _verdict(state: OutsideState, steps: Steps) -> Outside:
    if state["unreadable"]:
        return Outside(verdict="error", explanation="Not run.")
    item, claims = NewsItem.of(state["item"]), claims_in(state)
    kept = tuple(JudgedEvidence.model_validate(document) for document in state["kept_documents"])
    unjudged = tuple(JudgedClaim(**c.model_dump(), stance="not_enough", explanation="Not judged.") for c in claims)
    searched = " and ".join(source.name for source in steps.outside.sources)
    if not (searched or item.evidence or state["documents"] or kept):
        explanation = "No evidence was supplied and search is off; name a source with --search."
    elif steps.outside.find_claims and not claims:
        explanation = "The item makes no claim that can be checked, as opinions and questions do not; state the claim."
    elif kept or (claims and state["documents"]):
        try:
            outside = steps.outside.determine(item, claims, kept)  # equation 9
        except StepError as error:
            return Outside(verdict="error", explanation=str(error), evidence=kept, claims=unjudged)
        if outside.decided or not claims:
            return outside
        tried = [searched] * bool(searched) + ["the supplied evidence"] * bool(item.evidence)
        looked = f"Looked in {' and '.join(tried)}. " if tried else ""
        return outside.model_copy(update={"explanation": looked + outside.explanation})
    elif state["search_failure"]:
        return Outside(verdict="error", explanation=state["search_failure"], claims=unjudged)
    else:
        sought = claims[0].statement if claims else ", ".join(state["concepts"])
        explanation = (
            f"Searching {searched or 'the supplied evidence'} for “{sought}” found nothing; "
            "try another --search source, or supply evidence."
        )
    return Outside(verdict="unverified", explanation=explanation, claims=unjudged)
