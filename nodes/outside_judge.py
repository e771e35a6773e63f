"""Section 4.3.2: the documents most worth trusting."""

from dkfnd.item import Evidence
from dkfnd.nodes.state import Data, OutsideState, as_data, claims_in
from dkfnd.nodes.steps import Steps


def outside_judge(state: OutsideState, steps: Steps) -> Data:
    found = [Evidence.model_validate(document) for document in state["documents"]]
    kept = steps.outside.judge_evidence(claims_in(state), found) if found else []  # equations 5 to 7
    return {"kept_documents": as_data(kept)}
