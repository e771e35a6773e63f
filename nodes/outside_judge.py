"""Section 4.3.2: the documents most worth trusting, and the earlier checks that cover the item."""

from dkfnd.item import Evidence, NewsItem
from dkfnd.nodes.state import Data, OutsideState, as_data, claims_in
from dkfnd.nodes.steps import Steps


def outside_judge(state: OutsideState, steps: Steps) -> Data:
    found, claims = [Evidence.model_validate(document) for document in state["documents"]], claims_in(state)
    kept = steps.outside.judge_evidence(claims, found) if found else []  # equations 5 to 7
    checks = steps.outside.match_checks(NewsItem.of(state["item"]), claims, [one for one in found if one.rating])
    return {"kept_documents": as_data([*kept, *checks])}
