"""The one interface behind which every source of evidence stands."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Protocol, runtime_checkable

from dkfnd.errors import SearchError
from dkfnd.item import Evidence, NewsItem
from dkfnd.tools import journal


@dataclass(frozen=True)
class Query:
    """What to look for, most important term first. A remote source is sent the terms and never the item."""

    terms: tuple[str, ...]
    item: NewsItem


@runtime_checkable
class SearchSource(Protocol):
    name: str

    def search(self, query: Query, limit: int) -> list[Evidence]:
        """Passages, best first; none if nothing matches. Raises `SearchError` if it could not look."""


class SuppliedEvidence:
    """The evidence that came with the item, in the order given."""

    name = "supplied"

    def search(self, query: Query, limit: int) -> list[Evidence]:
        supplied = [passage for passage in query.item.evidence if passage.text]
        if len(supplied) > limit:
            journal.note(f"Only the first {limit} of {len(supplied)} supplied passages were read.")
        return [passage.model_copy(update={"source": self.name}) for passage in supplied[:limit]]


def search_all(sources: Sequence[SearchSource], query: Query, limit: int) -> list[Evidence]:
    """The supplied evidence, then the sources' results in turns, without repeats.

    A source that is down is a note while there is anything to read, and a `SearchError` otherwise.
    """
    results, failures = [], []
    for source in sources:
        try:
            results.append(source.search(query, limit))
        except SearchError as error:
            failures.append(str(error))
        except Exception as error:  # noqa: BLE001 - a user's source may raise anything, with a key in its text
            failures.append(f"Searching {source.name} failed with {type(error).__name__}.")
    in_turns = (passage for turn in zip_longest(*results) for passage in turn if passage)
    passages: dict[str, Evidence] = {}
    for passage in [*SuppliedEvidence().search(query, limit), *in_turns]:
        passages.setdefault(passage.text, passage)
    if failures and not passages:
        raise SearchError(" ".join(failures))
    for failure in failures:
        journal.note(failure)
    return list(passages.values())[:limit]


def plain_words(term: str) -> str:
    """A term with nothing left that a search engine reads as an operator: marks, or AND, OR and NOT."""
    words = re.findall(r"[^\s!-/:-@\[-`{-~“”«»„]+(?:['.,-][^\W_]+)*", term)
    return " ".join(word.lower() if word in ("AND", "OR", "NOT", "AROUND") else word for word in words)
