"""Section 4.1: the item's key concepts, and its claims."""

import time

from dkfnd.errors import PageError
from dkfnd.item import NewsItem
from dkfnd.nodes.state import Data, Input, as_data
from dkfnd.nodes.steps import Steps
from dkfnd.tools.runtime import journal
from dkfnd.tools.text.dates import understood


def detect(state: Input, steps: Steps) -> Data:
    started = time.time()
    item, unreadable = steps.as_meant(_with_its_date(NewsItem.of(state).identified())), None
    if not steps.reads_supplied:
        item = item.model_copy(update={"evidence": ()})
    if item.from_picture:
        journal.note(f"The picture itself was not checked, only these words in it: “{item.text[:2000]}”")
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


def _with_its_date(item: NewsItem) -> NewsItem:
    if (date := understood(item.date) if item.date else "") is None:
        journal.note(f"The date “{item.date[:40]}” was not understood, so none was used; write it as YYYY-MM-DD.")
    return item.model_copy(update={"date": date or ""})
