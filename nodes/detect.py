"""Section 4.1: the item's key concepts, and its claims."""

import time

from dkfnd.errors import PageError
from dkfnd.item import NewsItem
from dkfnd.nodes.state import Data, Input, as_data
from dkfnd.nodes.steps import Steps
from dkfnd.tools.runtime import journal


def detect(state: Input, steps: Steps) -> Data:
    started = time.time()
    item, unreadable = NewsItem.of(state).identified(), None
    if not steps.reads_supplied:
        item = item.model_copy(update={"evidence": ()})
    try:
        item = steps.read_link(item) if item.is_link else item
    except PageError as error:
        unreadable = str(error)
        if error.may_pass:
            journal.note_failure("The link may work another time.")
    has_evidence = steps.outside.sources or item.evidence
    claims, unchecked = steps.outside.find_claims(item) if has_evidence and not unreadable else ([], [])
    return {
        "started": started,
        "item": item.model_dump(mode="json"),
        "unreadable": unreadable,
        "concepts": [] if unreadable else steps.find_concepts(item),  # equation 1
        "claims": as_data(claims),
        "unchecked": as_data(unchecked),
        # Whatever an earlier item on this thread left behind.
        **{key: [] for key in ("neighbours", "kept_examples", "documents", "kept_documents")},
        "search_failure": None,
        "inside": {},
        "outside": {},
        "conflict": False,
        "arbiter": None,
        "report": None,
    }
