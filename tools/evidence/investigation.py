"""What is searched for, to check a claim."""

from collections.abc import Sequence
from dataclasses import dataclass

from dkfnd.item import NewsItem
from dkfnd.report import Claim
from dkfnd.tools.search.gather import Gathered, gather
from dkfnd.tools.search.screen import Screen
from dkfnd.tools.search.source import Query, SearchSource
from dkfnd.tools.text.names import search_terms


@dataclass(frozen=True)
class ClaimSearch:
    """A query for each claim, and `limit` results for each from each source."""

    screen: Screen
    limit: int

    def __call__(
        self, sources: Sequence[SearchSource], item: NewsItem, concepts: Sequence[str], claims: Sequence[Claim]
    ) -> Gathered:
        queries = [Query(search_terms(claim.statement), item, claim.statement) for claim in claims]
        return gather(item, queries, sources, self.screen, self.limit)
