"""Asks every source every query, and pools what may be used."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from dkfnd.errors import SearchError, StoppedError
from dkfnd.item import Evidence, NewsItem
from dkfnd.tools.runtime import journal
from dkfnd.tools.search.screen import Screen
from dkfnd.tools.search.source import Query, SearchSource
from dkfnd.tools.text.dates import period_of

SUPPLIED = "supplied"


class Gathered(NamedTuple):
    """`failures` names the sources that were down."""

    documents: list[Evidence]
    failures: list[str]


def gather(
    item: NewsItem, queries: Sequence[Query], sources: Sequence[SearchSource], screen: Screen, limit: int
) -> Gathered:
    """The supplied evidence, which is never screened, then each query's results, the sources in turns."""
    documents = {(given.text, given.url): given.model_copy(update={"source": SUPPLIED}) for given in item.evidence}
    texts = {text for text, _ in documents}
    objection = screen.objections(item) if sources else lambda _: None
    failures: dict[int, str] = {}
    left_out: dict[str, set[str]] = defaultdict(set)
    for query in queries:
        results = []
        # A source that is down has had its tries, and would only make each further claim wait as long.
        for number, source in [(number, source) for number, source in enumerate(sources) if number not in failures]:
            journal.stop_if_asked()
            try:
                results.append([_credited(found, source) for found in source.search(query, limit)])
            except SearchError as error:
                failures[number] = str(error)
            except StoppedError:
                raise
            except Exception as error:  # noqa: BLE001 - a user's source may raise anything, with a key in its text
                failures[number] = f"Searching {source.name} failed with {type(error).__name__}."
        for found in (found for turn in zip_longest(*results) for found in turn if found):
            if reason := objection(found):
                left_out[reason].add(found.text)
            elif found.rating or found.text not in texts:
                texts.add(found.text)
                documents[found.text, found.url] = found
    for reason, dropped in left_out.items():
        journal.note(f"Left out {len(dropped)} of the search results: {reason}.")
    if screen.before and any(not period_of(found.date) for found in documents.values() if found.source != SUPPLIED):
        journal.note(f"Results without a date were kept, although they may be from {screen.before} or later.")
    return Gathered([document for document in documents.values() if document.text], list(failures.values()))


def _credited(found: Evidence, source: SearchSource) -> Evidence:
    return found.model_copy(update={"source": source.name}) if found.source == SUPPLIED else found
