"""What is searched for, to check an item's claims."""

from collections.abc import Sequence
from dataclasses import dataclass

from dkfnd.item import Evidence, NewsItem
from dkfnd.report import Claim
from dkfnd.tools.evidence.pages import PageReader
from dkfnd.tools.runtime import journal
from dkfnd.tools.search.gather import Gathered, gather
from dkfnd.tools.search.screen import Screen
from dkfnd.tools.search.source import ARCHIVE, Query, SearchSource
from dkfnd.tools.text.languages import language_of
from dkfnd.tools.text.names import search_terms


@dataclass(frozen=True)
class ClaimSearch:
    """A query for each claim and one for denials of the central one, with `limit` results from each source."""

    screen: Screen
    limit: int
    read_pages: PageReader

    def __call__(
        self, sources: Sequence[SearchSource], item: NewsItem, concepts: Sequence[str], claims: Sequence[Claim]
    ) -> Gathered:
        # The query for "X said Y" holds all the words of Y.
        sought = [claim for claim in claims if claim.said_in is None]
        queries = [_query(item, claim) for claim in sought]
        queries[1:1] = [_query(item, claim, denials=True) for claim in sought[:1]]
        if not queries:
            # What asserts nothing that can be checked may still be a post that was checked before.
            queries, sources = (
                [Query((), item, language=language_of(item.article))],
                [source for source in sources if source.name == ARCHIVE],
            )
        documents, failures = gather(item, queries, sources, self.screen, self.limit, copies=True)
        return Gathered(self.read_pages(item, sought, documents), failures)

    def once_more(self, sources: Sequence[SearchSource], item: NewsItem, claim: Claim) -> list[Evidence]:
        """For the claim's `query` alone."""
        query = _query(item, claim.model_copy(update={"subject": ""}))
        documents, failures = gather(item, [query], sources, self.screen, self.limit, copies=True)
        for failure in failures:
            journal.note_failure(failure)
        return self.read_pages(item, [claim], documents)


def _query(item: NewsItem, claim: Claim, *, denials: bool = False) -> Query:
    terms = search_terms(claim.query or claim.statement, claim.subject, claim.language)
    return Query(terms, item, claim.statement, denials, claim.query, claim.language)
