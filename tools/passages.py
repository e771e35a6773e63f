"""Long texts as passages, each an exact substring."""

import re
from collections.abc import Iterator

from dkfnd.item import NewsItem

LONGEST_PASSAGE = 1200

# Where to break, best first: between paragraphs, after a sentence, between words.
_BREAKS = (re.compile(r"\n\s*\n"), re.compile(r"[.!?。][\"”’)]?\s"), re.compile(r"\s"))


def split_passages(text: str, longest: int = LONGEST_PASSAGE) -> Iterator[str]:
    start = 0
    while start < len(text):
        end = start + longest
        if end < len(text):
            ends = (match.end() for mark in _BREAKS for match in [*mark.finditer(text, start + longest // 3, end)][-1:])
            end = next(ends, end)
        if passage := text[start:end].strip():
            yield passage
        start = end


def opening(text: str, longest: int = LONGEST_PASSAGE) -> str:
    return next(split_passages(text, longest), "")


def excerpt(item: NewsItem) -> str:
    """Enough of an item to know it by."""
    return " ".join(opening(item.title or item.text or item.url, 160).split())
