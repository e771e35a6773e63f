"""FakeNewsNet (Shu et al., 2020) as researchers have it: the crawler's folders, or the lists of titles.

Links and dates are left out, as either gives the label away.
"""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from dkfnd.errors import InputError
from dkfnd.item import has_words
from dkfnd.tools.readers.row import Columns, Row
from dkfnd.tools.readers.rows import read_rows

logger = logging.getLogger(__name__)

# A name such as fake_or_real.csv says nothing of any one row.
_LIST = re.compile(r"(?:(?!fake|real).)*_(fake|real)\.csv", re.IGNORECASE)
# The crawler saved error, login and placeholder pages as articles. Hardly any article is this short.
_FEWEST_WORDS = 25
_MOST_TWEETS = 20


def is_fakenewsnet(path: Path) -> bool:
    if path.is_dir():
        return any(path.rglob("news content.json")) or any(_LIST.fullmatch(file.name) for file in path.iterdir())
    return bool(_LIST.fullmatch(path.name))


def read_fakenewsnet(path: Path, columns: Columns | None = None) -> list[Row]:
    """Labelled rows. What the crawl left unusable is counted in a warning, since no user can mend it."""
    left_out: Counter[str] = Counter()
    pages = sorted(path.rglob("news content.json"))
    lists = [file for file in (sorted(path.iterdir()) if path.is_dir() else [path]) if _LIST.fullmatch(file.name)]
    stories: dict[str, list[Row]] = defaultdict(list)
    for row in _crawled(pages, left_out) if pages else _listed(lists, columns):
        words = " ".join(f"{row.fields.get('title', '')} {row.fields.get('text', '')}".casefold().split())
        stories[words].append(row)
    rows = []
    for words, (first, *repeats) in stories.items():
        if not has_words(words):
            left_out["without words"] += 1 + len(repeats)
        elif any(row.fields["label"] != first.fields["label"] for row in repeats):
            left_out["under both labels"] += 1 + len(repeats)
        else:
            left_out["repeated"] += len(repeats)
            rows.append(first)
    if counts := [f"{count} {cause}" for cause, count in left_out.items() if count]:
        logger.warning("Read %d items from %s, and left out %s.", len(rows), path, ", ".join(counts))
    return rows


def _listed(lists: list[Path], columns: Columns | None) -> Iterator[Row]:
    for file in lists:
        label = file.stem.rpartition("_")[2].lower()
        for row in read_rows(file, columns):
            if row.problem:
                raise InputError(f"{file}, {row.place}: {row.problem}.")
            fields = {name: value for name, value in row.fields.items() if name not in ("url", "date")}
            yield Row(f"{file.name}, {row.place}", {"label": label, **fields})


def _crawled(pages: list[Path], left_out: Counter[str]) -> Iterator[Row]:
    for page in pages:
        story, fields = page.parent, _fields(page)
        if len(fields.get("text", "").split()) < _FEWEST_WORDS:
            left_out["empty or placeholder pages"] += 1
            continue
        tweets = [_fields(file).get("text", "") for file in sorted(story.glob("tweets/*.json"))[:_MOST_TWEETS]]
        item = {
            "id": story.name,
            "title": fields.get("title"),
            "text": fields["text"],
            "tweets": [*filter(None, tweets)],
        }
        yield Row(story.name, {**item, "label": story.parent.name.lower()})


def _fields(file: Path) -> dict[str, str]:
    row = next(read_rows(file), Row(file.name))
    return {name: value for name, value in row.fields.items() if isinstance(value, str)}
