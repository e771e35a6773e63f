"""The archive of earlier fact-checks: one SQLite file, with an index of words and a vector for each check."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal, NamedTuple, Self
from uuid import uuid4

import numpy as np
from numpy.typing import NDArray

from dkfnd.errors import DkfndError, InputError
from dkfnd.settings import Settings
from dkfnd.tools.readers.reviews import Review
from dkfnd.tools.storage.database import Database
from dkfnd.tools.text.dates import period_of
from dkfnd.tools.text.languages import ENGLISH, language_of
from dkfnd.tools.text.words import STOP_WORDS, words

FORMAT_VERSION = 1
# The publisher of the rulings that editors make on the chat page.
OWN_DESK = "Your desk"
Change = Literal["new", "replaced", "known"]

_SCHEMA = (
    """CREATE TABLE review (
        number INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, url TEXT, day TEXT, whole TEXT NOT NULL,
        english INTEGER NOT NULL
    )""",
    "CREATE INDEX by_day ON review (day)",
    "CREATE INDEX by_language ON review (english)",
    "CREATE VIRTUAL TABLE wording USING fts5(words, tokenize = 'porter unicode61 remove_diacritics 2')",
    "CREATE TABLE vector (model TEXT, number INTEGER, value BLOB, UNIQUE (number, model))",
    """CREATE TRIGGER forget AFTER DELETE ON review BEGIN
        DELETE FROM wording WHERE rowid = old.number; DELETE FROM vector WHERE number = old.number;
    END""",
    "CREATE TABLE revision AS SELECT '' AS mark",
)
_WORDS_ASKED = 40
_SUMMARY_INDEXED = 300


class Vectors(NamedTuple):
    """A row of `table` for each of `numbers`, which rise."""

    numbers: NDArray[np.int64]
    table: NDArray[np.float32]


def wording_of(claim: str, title: str, summary: str) -> str:
    """What a check is found by."""
    return " ".join(filter(None, [claim, title, summary[:_SUMMARY_INDEXED]]))


class Archive:
    """Every change is one transaction, so a killed write leaves none."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._database = Database(
            path=path,
            name=f"The archive {path}",
            version=FORMAT_VERSION,
            schema=_SCHEMA,
            failure=lambda cause: DkfndError(f"Cannot use the archive of fact-checks in {path}: {cause}."),
            # So that checks go on while a feed is being added.
            pragmas=["journal_mode = WAL"],
            private=True,
        )

    @classmethod
    def of(cls, settings: Settings) -> Self:
        return cls(settings.archive or settings.home / "factchecks.sqlite")

    @property
    def revision(self) -> str:
        """Changes whenever its contents do. Empty while it holds nothing."""
        return next((mark for (mark,) in self._rows("SELECT mark FROM revision, review LIMIT 1")), "")

    def count(self) -> int:
        return next((count for (count,) in self._rows("SELECT count(*) FROM review")), 0)

    def add(self, reviews: Iterable[Review]) -> Counter[Change]:
        """A review replaces an older one with its id. Of two from one day, the one in the later call stands."""
        changes: Counter[Change] = Counter()
        met: set[str] = set()
        with self._writing() as database:
            for review in reviews:
                key, whole = review.id, review.model_dump_json()
                day = period.first.isoformat() if (period := period_of(review.date)) else ""
                held = database.execute("SELECT day, whole FROM review WHERE id = ?", (key,)).fetchone()
                stands = held and (held[1] == whole or held[0] > day or (held[0] == day and key in met))
                met.add(key)
                changes["known" if stands else "replaced" if held else "new"] += 1
                if stands:
                    continue
                database.execute("DELETE FROM review WHERE id = ?", (key,))
                wording = wording_of(review.claim, review.title, review.summary)
                english = language_of(wording) == ENGLISH
                row = (key, review.url, day, whole, english)
                added = database.execute("INSERT INTO review VALUES (NULL, ?, ?, ?, ?, ?)", row)
                wording = wording if english else " ".join(words(wording))
                database.execute("INSERT INTO wording (rowid, words) VALUES (?, ?)", (added.lastrowid, wording))
        return changes

    def remove(self, keys: Sequence[str]) -> int:
        """By id or by link. Returns how many went."""
        with self._writing() as database:
            removed = {
                key: database.execute("DELETE FROM review WHERE ?1 IN (id, url) AND ?1 != ''", (key,)).rowcount
                for key in dict.fromkeys(keys)
            }
            if unknown := [key for key, count in removed.items() if not count]:
                raise InputError(f"No fact-check has the id or link {unknown[0]!r}, so none was removed.")
        return sum(removed.values())

    def delete(self) -> None:
        for ending in ("", "-wal", "-shm"):
            Path(f"{self.path}{ending}").unlink(missing_ok=True)

    def newest(self, most: int | None = None) -> Iterator[Review]:
        query = "SELECT whole FROM review ORDER BY day DESC, number DESC LIMIT ?"
        return (Review.model_construct(**json.loads(whole)) for (whole,) in self._rows(query, most or -1))

    def numbered(self, numbers: Sequence[int]) -> dict[int, Review]:
        query = "SELECT number, whole FROM review WHERE number IN (SELECT value FROM json_each(?))"
        return {n: Review.model_construct(**json.loads(whole)) for n, whole in self._rows(query, json.dumps(numbers))}

    def by_words(self, text: str, most: int) -> dict[int, float]:
        """BM25 scores. Each word is quoted, so no text can be query syntax."""
        wanted = [word for word in dict.fromkeys(words(text)) if word not in STOP_WORDS][:_WORDS_ASKED]
        query = "SELECT rowid, -bm25(wording) FROM wording WHERE wording MATCH ? ORDER BY 2 DESC LIMIT ?"
        return dict(self._rows(query, " OR ".join(f'"{word}"' for word in wanted), most)) if wanted else {}

    def numbers(self, *, english: bool) -> list[int]:
        return [number for (number,) in self._rows("SELECT number FROM review WHERE english = ?", english)]

    def without_vectors(self, model: str, *, english: bool) -> list[int]:
        query = "SELECT number FROM review WHERE english = ? EXCEPT SELECT number FROM vector WHERE model = ?"
        return [number for (number,) in self._rows(query, english, model)]

    def keep_vectors(self, model: str, vectors: Vectors) -> None:
        rows = [(model, int(n), row.astype(np.float16).tobytes()) for n, row in zip(*vectors, strict=True)]
        with self._database.transaction(write=True) as database:
            database.executemany("INSERT OR IGNORE INTO vector SELECT ?1, ?2, ?3 FROM review WHERE number = ?2", rows)

    def vectors(self, model: str, *, english: bool) -> Vectors:
        query = "SELECT number, value FROM vector JOIN review USING (number) WHERE model = ? AND english = ? ORDER BY 1"
        rows = list(self._rows(query, model, english))
        table = np.frombuffer(b"".join(value for _, value in rows), np.float16).astype(np.float32)
        return Vectors(np.array([n for n, _ in rows], np.int64), table.reshape(len(rows), -1 if rows else 0))

    def _rows(self, query: str, *values: object) -> Iterator[tuple[Any, ...]]:
        """Reading makes no file."""
        if self.path.exists():
            with self._database.transaction() as database:
                yield from database.execute(query, values)

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        with self._database.transaction(write=True) as database:
            before = database.total_changes
            yield database
            if database.total_changes > before:
                database.execute("UPDATE revision SET mark = ?", (uuid4().hex,))
