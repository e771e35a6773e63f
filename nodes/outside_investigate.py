"""Section 4.2.2: the top L documents, for the concepts or for each claim."""

from dkfnd.item import NewsItem
from dkfnd.nodes.state import Data, OutsideState, as_data, claims_in
from dkfnd.nodes.steps import Steps
from dkfnd.tools.runtime import journal


def outside_investigate(state: OutsideState, steps: Steps) -> Data:
    if state["unreadable"]:
        return {"documents": [], "search_failure": None}
    outside, item = steps.outside, NewsItem.of(state["item"])
    found, failures = outside.investigate(outside.sources, item, state["concepts"], claims_in(state))
    for failure in failures if found else ():
        journal.note_failure(failure)
    return {"documents": as_data(found), "search_failure": None if found else " ".join(failures) or None}
