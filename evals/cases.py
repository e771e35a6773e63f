"""Labelled items with the evidence that each is to meet: supplied, served as a search's results, or in a corpus."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from dkfnd.item import Evidence, NewsItem
from dkfnd.tools.readers.items import item_of
from dkfnd.tools.readers.rows import read_rows
from dkfnd.tools.search.corpus import Corpus, index_documents
from dkfnd.tools.search.source import Query, SearchSource


@dataclass(frozen=True)
class Case:
    """`label` may also be `unverified`. `answers` is the whole row, which the product is never shown."""

    item: NewsItem
    label: str
    sources: Sequence[SearchSource] = ()
    answers: Mapping[str, Any] = field(default_factory=dict)


class RecordedByItem:
    """Gives each item its own `evidence`, as what a search once returned for it, whatever is asked now."""

    name = "recorded"

    def __init__(self, items: Iterable[NewsItem]) -> None:
        self._results = {without_evidence(item).id: item.evidence for item in items}

    def search(self, query: Query, limit: int) -> list[Evidence]:
        return list(self._results[query.item.id])


def without_evidence(item: NewsItem) -> NewsItem:
    return item.identified().model_copy(update={"evidence": ()})


def cases_in(
    path: Path, *, searched: bool = False, count: int | None = None, evidence: str | None = None
) -> list[Case]:
    """A row's own `via` says how its evidence arrives, where it has one. `count` takes a seeded sample.

    `evidence` names another column to take that from.
    """
    cases = []
    for row in read_rows(path):
        item, via = item_of(row), row.cells.get("via", "search" if searched else "supplied")
        item = NewsItem.of({**item.model_dump(), "evidence": row.cells[evidence]}) if evidence else item
        allowed = row.cells.get("allowed", ["real"])
        label = row.cells.get("label") or (allowed[0] if len(allowed) == 1 else "unverified")
        shown, sources = (without_evidence(item), [RecordedByItem([item])]) if via == "search" else (item, [])
        cases.append(Case(shown, label, sources, row.cells))
    return random.Random(0).sample(cases, count) if count and count < len(cases) else cases


def against_the_others(cases: Iterable[Case], corpora: Sequence[Path], draws: int) -> Iterator[Case]:
    """In each draw, one article of each `story` meets a corpus that holds all but the articles drawn."""
    stories: dict[str, list[Case]] = defaultdict(list)
    for case in cases:
        if case.answers.get("stance", "for") == "for":
            stories[case.answers["story"]].append(case)
    for story, articles in stories.items():
        random.Random(story).shuffle(articles)
    rows = [row for path in corpora for row in read_rows(path)]
    for draw in range(draws):
        drawn = [articles[draw] for articles in stories.values() if draw < len(articles)]
        out = {case.item.id for case in drawn} | {case.item.text for case in drawn}
        kept = (row for row in rows if out.isdisjoint((row.fields.get("id"), row.fields["text"])))
        # An open index outlives its folder.
        with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            index_documents((Evidence.model_validate(row.fields) for row in kept), Path(scratch, "others"))
            corpus = Corpus(Path(scratch, "others"))
        yield from (Case(case.item, case.label, [corpus], case.answers) for case in drawn)
