"""Asks every source every query, and pools what may be used."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import zip_longest
from typing import NamedTuple

from dkfnd.errors import DkfndError, StoppedError
from dkfnd.item import Evidence, NewsItem
from dkfnd.tools.runtime import journal
from dkfnd.tools.runtime.threads import side_by_side
from dkfnd.tools.search.screen import Screen
from dkfnd.tools.search.source import Query, SearchSource, queries_at_once
from dkfnd.tools.text.dates import period_of

SUPPLIED = "supplied"


class Gathered(NamedTuple):
    """`failures` names the sources that were down."""

    documents: list[Evidence]
    failures: list[str]


class Search(NamedTuple):
    """Where an item's evidence was sought, whether anything was `found`, and if not, whether a source was down."""

    places: Sequence[str]
    concepts: Sequence[str]
    found: bool
    failure: str | None


class _Answers(NamedTuple):
    results: list[list[Evidence]]
    failure: str | None = None


def gather(
    item: NewsItem,
    queries: Sequence[Query],
    sources: Sequence[SearchSource],
    screen: Screen,
    limit: int,
    *,
    copies: bool = False,
) -> Gathered:
    """The supplied evidence, which is never screened, then each query's results, the sources in turns.

    Sources are asked side by side. With `copies`, results that repeat the item are kept.
    """
    documents = {_identity(given): given.model_copy(update={"source": SUPPLIED}) for given in item.evidence}
    objection: Callable[[Evidence], str | None] = screen.objections(item, copies=copies)
    answers = side_by_side(lambda source: _ask(source, queries, limit), [*sources], len(sources))
    texts = {given.text for given in item.evidence}
    left_out: dict[str, set[str]] = defaultdict(set)
    for results in zip_longest(*(answer.results for answer in answers), fillvalue=[]):
        for found in (found for turn in zip_longest(*results) for found in turn if found):
            if reason := objection(found):
                left_out[reason].add(found.text)
            # The same words on another site are kept with the copies, as that site may be the better known.
            elif found.rating or found.text not in texts or (copies and found.url):
                texts.add(found.text)
                documents.setdefault(_identity(found), found)
    for reason, dropped in left_out.items():
        journal.note(f"Left out {len(dropped)} of the search results: {reason}.")
    if screen.before and any(not period_of(found.date) for found in documents.values() if found.source != SUPPLIED):
        journal.note(f"Results without a date were kept, although they may be from {screen.before} or later.")
    failures = [answer.failure for answer in answers if answer.failure]
    kept = [found for found in documents.values() if found.text and not _is_struck_out(found, item)]
    if item.struck_out:
        journal.note(f"A person struck out {len(item.struck_out)} of the sources.")
    return Gathered(kept, failures)


def _is_struck_out(found: Evidence, item: NewsItem) -> bool:
    return any(one and (one == found.url or (not found.url and one in found.text)) for one in item.struck_out)


def _identity(found: Evidence) -> tuple[str, ...]:
    return found.text, found.url, found.rating


def _ask(source: SearchSource, queries: Sequence[Query], limit: int) -> _Answers:
    """A source that is down has had its tries, and would only make each further query wait as long."""
    failures: list[str] = []

    def answer(query: Query) -> list[Evidence]:
        journal.stop_if_asked()
        try:
            return [] if failures else [_credited(found, source) for found in source.search(query, limit)]
        except StoppedError:
            raise
        except DkfndError as error:
            failures.append(str(error))
        except Exception as error:  # noqa: BLE001 - a user's source may raise anything, with a key in its text
            failures.append(f"Searching {source.name} failed with {type(error).__name__}.")
        return []

    return _Answers(side_by_side(answer, queries, queries_at_once(source)), next(iter(failures), None))


def _credited(found: Evidence, source: SearchSource) -> Evidence:
    return found.model_copy(update={"source": source.name}) if found.source == SUPPLIED else found
