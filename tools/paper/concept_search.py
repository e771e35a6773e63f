"""What the paper searches for."""

from collections.abc import Sequence
from dataclasses import dataclass

from dkfnd.item import NewsItem
from dkfnd.report import Claim
from dkfnd.tools.runtime import journal
from dkfnd.tools.search.gather import Gathered, gather
from dkfnd.tools.search.screen import Screen
from dkfnd.tools.search.source import Query, SearchSource


@dataclass(frozen=True)
class ConceptSearch:
    """Section 4.2.2: one query of the concepts, and L documents in all."""

    screen: Screen
    limit: int

    def __call__(
        self, sources: Sequence[SearchSource], item: NewsItem, concepts: Sequence[str], claims: Sequence[Claim]
    ) -> Gathered:
        if len(item.evidence) > self.limit:
            journal.note(f"Only the first {self.limit} of {len(item.evidence)} supplied passages were read.")
        documents, failures = gather(item, [Query(tuple(concepts), item)], sources, self.screen, self.limit)
        return Gathered(documents[: self.limit], failures)
