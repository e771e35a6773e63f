"""Long texts as passages, each an exact substring."""

import re
from collections.abc import Iterator

from dkfnd.item import NewsItem
from dkfnd.report import JudgedEvidence

LONGEST_PASSAGE = 1200
# No token is longer than this, so a huge text is trimmed before it is tokenized.
CHARACTERS_A_TOKEN_AT_MOST = 32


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


def with_title(passage: JudgedEvidence) -> str:
    """A rated claim is never shown without its rating, or it would pass for the source's own word."""
    if passage.rating:
        return f"Fact-checkers rate “{passage.quote}” as {passage.rating}."
    title = passage.title[:120]
    return f"{title}: {passage.quote}" if title and not passage.quote.startswith(title[:40]) else passage.quote


def excerpt(item: NewsItem) -> str:
    """Enough of an item to know it by."""
    return " ".join(opening(item.title or item.text or item.url, 160).split())
