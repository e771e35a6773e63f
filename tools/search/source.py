"""The one interface behind which every source of evidence stands."""

import re
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from dkfnd.item import Evidence, NewsItem

# Google reads no more.
_MOST_WORDS = 32


@dataclass(frozen=True)
class Query:
    """What to look for, most important term first. A remote source is sent the terms or the claim, never the item."""

    terms: tuple[str, ...]
    item: NewsItem
    claim: str = ""

    @property
    def words(self) -> str:
        """For an engine that takes a sentence."""
        return " ".join(plain_words(self.claim or " ".join(self.terms)).split()[:_MOST_WORDS])


@runtime_checkable
class SearchSource(Protocol):
    name: str

    def search(self, query: Query, limit: int) -> list[Evidence]:
        """Passages, best first; none if nothing matches. Raises `SearchError` if it could not look."""


def plain_words(term: str) -> str:
    """A term with nothing left that a search engine reads as an operator: marks, or AND, OR and NOT."""
    words = re.findall(r"[^\s!-/:-@\[-`{-~“”«»„]+(?:['.,-][^\W_]+)*", term)
    return " ".join(word.lower() if word in ("AND", "OR", "NOT", "AROUND") else word for word in words)
