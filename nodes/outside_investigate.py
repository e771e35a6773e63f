"""Section 4.2.2: the top L documents for the concepts."""

from dkfnd.errors import SearchError
from dkfnd.item import NewsItem
from dkfnd.nodes.state import Data, OutsideState, as_data
from dkfnd.nodes.steps import Steps
from dkfnd.tools.search.source import Query, search_all


def outside_investigate(state: OutsideState, steps: Steps) -> Data:
    query = Query(tuple(state["concepts"]), NewsItem.of(state["item"]))
    try:
        found = search_all(steps.outside.sources, query, steps.outside.documents)
    except SearchError as error:
        return {"documents": [], "search_failure": str(error)}
    return {"documents": as_data(found), "search_failure": None}
