"""How well earlier fact-checks are found: python -m dkfnd.evals.factchecks --help"""

import argparse
import json
import random
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from dkfnd.evals.cases import Case
from dkfnd.evals.evidence import checker
from dkfnd.graph.options import Options
from dkfnd.graph.parts import Parts
from dkfnd.graph.presets.choice import open_parts
from dkfnd.item import Evidence, NewsItem
from dkfnd.tools.factchecks.archive import Archive
from dkfnd.tools.factchecks.retrieval import ArchiveSource
from dkfnd.tools.readers.reviews import Review, read_reviews
from dkfnd.tools.readers.rows import read_rows
from dkfnd.tools.search.source import ARCHIVE, Query

SETS = ("snopes_tweets", "politifact_debates")


class Post(NamedTuple):
    """`links` are those of the checks that cover it. Its date is left out, as those checks were made the same week."""

    item: NewsItem
    links: frozenset[str]


def archive_of(data: Path, name: str, parts: Parts) -> ArchiveSource:
    """Kept beside the cache, as it takes minutes to embed."""
    archive = Archive(parts.settings.home / f"{name}.sqlite")
    if not archive.revision:
        reviews = read_reviews(data / f"factchecks/{name}/factchecks.jsonl.gz")
        archive.add(review for review in reviews if isinstance(review, Review))
    source = ArchiveSource(archive, parts.sentences)
    source.embed()
    return source


def posts_in(path: Path, data: Path, name: str, count: int | None = None) -> list[Post]:
    links = {row.cells["id"]: row.cells["url"] for row in read_rows(data / f"factchecks/{name}/factchecks.jsonl.gz")}
    rows = [row.cells for row in read_rows(path)]
    posts = [Post(NewsItem(text=row["text"]), frozenset(links[key] for key in row["matches"])) for row in rows]
    return random.Random(0).sample(posts, count) if count and count < len(posts) else posts


@dataclass
class Without:
    source: ArchiveSource
    links: Collection[str]
    name: str = ARCHIVE

    def search(self, query: Query, limit: int) -> list[Evidence]:
        return [check for check in self.source.search(query, limit) if check.url not in self.links]


def average_precision(found: Sequence[str], wanted: Collection[str]) -> float:
    hits = [rank for rank, link in enumerate(found, start=1) if link in wanted]
    return sum(number / rank for number, rank in enumerate(hits, start=1)) / len(wanted)


def matched(source: ArchiveSource, posts: Sequence[Post], *, removed: bool) -> dict[str, Any]:
    """Through the whole graph. With `removed`, each post is checked again without its own checks."""
    check = checker(search="none")
    reports = [(check(Case(post.item, "", [source])), post.links) for post in posts]
    scores = {
        "MAP@5": fmean(average_precision([one.url for one in r.earlier_checks], links) for r, links in reports),
        "marked": fmean(any(one.same_claim and one.url in links for one in r.earlier_checks) for r, links in reports),
    }
    if removed:
        others = (check(Case(post.item, "", [Without(source, post.links)])).earlier_checks for post in posts)
        scores["another marked"] = fmean(any(one.same_claim for one in found) for found in others)
    verdicts: Counter[str] = Counter(report.verdict for report, _ in reports)
    return {"posts": len(posts), **{name: round(score, 3) for name, score in scores.items()}, **verdicts}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="The folder of public sets.")
    parser.add_argument("name", choices=SETS)
    parser.add_argument("posts", help="dev, test, or a file of posts with their `matches`.")
    parser.add_argument("--count", type=int)
    parser.add_argument("--removed", action="store_true", help="Also check each post without its own checks.")
    given = parser.parse_args()
    source = archive_of(given.data, given.name, open_parts(Options.of(search="none"), replay=True))
    path = Path(given.posts) if "." in given.posts else given.data / f"factchecks/{given.name}/{given.posts}.jsonl"
    print(json.dumps(matched(source, posts_in(path, given.data, given.name, given.count), removed=given.removed)))


if __name__ == "__main__":
    main()
