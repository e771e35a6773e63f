"""Section 4.3.2: the n documents most worth trusting."""

from dkfnd.item import Evidence
from dkfnd.nodes.state import Data, OutsideState, as_data
from dkfnd.nodes.steps import Steps


def outside_judge(state: OutsideState, steps: Steps) -> Data:
    found = [Evidence.model_validate(document) for document in state["documents"]]
    return {"kept_documents": as_data(steps.outside.judge_evidence(found) if found else [])}  # equations 5 to 7
