"""Section 4.3.1: the most relevant of those examples."""

from dkfnd.item import Neighbour
from dkfnd.nodes.state import Data, InsideState, as_data
from dkfnd.nodes.steps import Steps


def inside_judge(state: InsideState, steps: Steps) -> Data:
    if steps.inside is None or not state["neighbours"]:
        return {"kept_examples": []}
    found = [Neighbour.model_validate(example) for example in state["neighbours"]]
    return {"kept_examples": as_data(steps.inside.judge_examples(state["concepts"], found))}  # equation 4
