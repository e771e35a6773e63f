"""What a person pastes into a chat, which may open with its headline."""

import re

from dkfnd.item import NewsItem
from dkfnd.tools.text.words import STOP_WORDS

_OPENING = re.compile(r"([^\n]{10,200}[^\n.:,;-])(\n\s*)(\S[^\n]*)(.*)", re.DOTALL)
_SHORTEST_BODY = 100


def with_its_headline(item: NewsItem) -> NewsItem:
    """The first line of a text with hard line breaks is no headline: it is as long as the next, and runs on into it."""
    if item.title or item.from_picture or not (found := _OPENING.fullmatch(item.text.replace("\r\n", "\n"))):
        return item
    first, gap, second, rest = found.groups()
    apart = gap.count("\n") > 1 or len(second) > 1.5 * len(first)
    runs_on = second[0].islower() or first.split()[-1].casefold() in STOP_WORDS
    if not apart or runs_on or len(second + rest) < _SHORTEST_BODY or "://" in first:
        return item
    return item.model_copy(update={"title": first.strip(), "text": second + rest})
