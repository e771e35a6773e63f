"""Section 4.4.3: the last word, when the two sides differ."""

from dkfnd.errors import StepError
from dkfnd.item import NewsItem
from dkfnd.nodes.state import Data, State
from dkfnd.nodes.steps import Steps
from dkfnd.report import Inside, Opinion, Outside


def integrated_determine(state: State, steps: Steps) -> Data:
    inside, outside = Inside.model_validate(state["inside"]), Outside.model_validate(state["outside"])
    try:
        opinion = steps.arbitrate(NewsItem.of(state["item"]), inside, outside)  # equation 10
    except StepError as error:
        opinion = Opinion(verdict="error", explanation=str(error))
    return {"arbiter": opinion.model_dump(mode="json")}
