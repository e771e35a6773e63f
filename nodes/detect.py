"""Section 4.1: the item's key concepts."""

import time

from dkfnd.item import NewsItem
from dkfnd.nodes.state import Data, Input
from dkfnd.nodes.steps import Steps


def detect(state: Input, steps: Steps) -> Data:
    started = time.time()
    item = NewsItem.of(state).identified()
    return {
        "started": started,
        "item": item.model_dump(mode="json"),
        "concepts": steps.find_concepts(item),  # equation 1
        # Whatever an earlier item on this thread left behind.
        "inside": {},
        "outside": {},
        "conflict": False,
        "arbiter": None,
        "report": None,
    }
