"""The one interface behind which every source of evidence stands."""

import re
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from dkfnd.item import Evidence, NewsItem

ARCHIVE = "archive"
# Google reads no more.
_MOST_WORDS = 32
OF_A_DENIAL = ("false", "hoax", "denies", "fake", "debunked", "untrue", "satire", "fabricated", "myth", "correction")


@dataclass(frozen=True)
class Query:
    """What to look for, most important term first. A remote source is sent the terms or the claim, never the item.

    A query for `denials` seeks pages that call the claim false. `wording` stands for the claim in a search engine.
    """

    terms: tuple[str, ...]
    item: NewsItem
    claim: str = ""
    denials: bool = False
    wording: str = ""

    @property
    def words(self) -> str:
        """For an engine that takes a sentence."""
        added = ("fact", "check", *OF_A_DENIAL[:3]) if self.denials else ()
        own = plain_words(self.wording or self.claim or " ".join(self.terms)).split()
        return " ".join([*own[: _MOST_WORDS - len(added)], *added])


@runtime_checkable
class SearchSource(Protocol):
    name: str

    def search(self, query: Query, limit: int) -> list[Evidence]:
        """Passages, best first; none if nothing matches. Raises `SearchError` if it could not look."""


def plain_words(term: str) -> str:
    """A term with nothing left that a search engine reads as an operator: marks, or AND, OR and NOT."""
    words = re.findall(r"[^\s!-/:-@\[-`{-~“”«»„]+(?:['.,-][^\W_]+)*", term)
    return " ".join(word.lower() if word in ("AND", "OR", "NOT", "AROUND") else word for word in words)
