"""Section 4.2.1: the nearest examples of each class."""

from dkfnd.item import NewsItem
from dkfnd.nodes.state import Data, InsideState, as_data
from dkfnd.nodes.steps import Steps


def inside_investigate(state: InsideState, steps: Steps) -> Data:
    if steps.inside is None or not steps.inside.has_examples() or state["unreadable"]:
        return {"neighbours": []}
    found = steps.inside.find_examples(NewsItem.of(state["item"]), state["concepts"])  # equations 2 and 3
    return {"neighbours": as_data(found)}
