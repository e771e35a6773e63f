"""What a batch has read and finished, on disk, so that the same command can go on from any moment."""

import datetime
import hashlib
import json
import sqlite3
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, Literal, NamedTuple, Self

from dkfnd.errors import DkfndError, InputError
from dkfnd.item import NewsItem
from dkfnd.report import Report, Run
from dkfnd.tools.readers.items import item_of
from dkfnd.tools.readers.row import Origin, Row
from dkfnd.tools.storage.database import Database
from dkfnd.tools.text.stories import story_key

FORMAT_VERSION = 1
DAYS_KEPT = 45
Stage = Literal["examples", "full"]

_SCHEMA = (
    "CREATE TABLE IF NOT EXISTS ending (run TEXT, summary TEXT, at REAL)",
    "CREATE TABLE IF NOT EXISTS written (run TEXT, path TEXT, digest TEXT)",
    "CREATE TABLE IF NOT EXISTS page (key TEXT PRIMARY KEY, item TEXT)",
    """CREATE TABLE IF NOT EXISTS result (
        settings TEXT, stage TEXT, key TEXT, failed INTEGER, rank REAL, report TEXT, PRIMARY KEY (settings, stage, key)
    )""",
)
_SCRATCH = """
CREATE TEMP TABLE row (position INTEGER PRIMARY KEY, id TEXT, key TEXT, problem TEXT, cells TEXT, place TEXT);
CREATE TEMP TABLE item (key TEXT UNIQUE, item TEXT);
CREATE TEMP TABLE chosen (key TEXT PRIMARY KEY);
"""


class Task(NamedTuple):
    """`key` is the fingerprint of the item as it was given, and `item` is its JSON."""

    key: str
    stage: Stage
    item: str


class Outcome(NamedTuple):
    """`page` is the item's JSON once its link has been fetched."""

    task: Task
    report: Report
    page: str | None = None


class Ending(NamedTuple):
    """How the last run stood when it began or ended."""

    run: str
    summary: str | None
    at: float


@dataclass(frozen=True)
class Result:
    cells: Mapping[str, Any]
    item: NewsItem | None
    report: Report
    place: str = ""
    origin: Origin | None = None

    @property
    def links(self) -> Mapping[str, str]:
        return self.origin.links if self.origin else {}


class Ledger:
    """Results are kept under the `settings` that made them. The input is read anew each time, into scratch tables."""

    def __init__(self, database: sqlite3.Connection, settings: str) -> None:
        self._database, self._settings = database, settings
        self.columns: dict[str, None] = {}
        self.rows = 0

    @classmethod
    @contextmanager
    def open(cls, home: Path, out: Path, settings: str) -> Iterator[Self]:
        """Outputs that differ only in their suffix share one, so another format costs no checks."""
        path = home / "batches" / f"{hashlib.sha256(bytes(out.resolve().with_suffix(''))).hexdigest()[:24]}.sqlite"
        _sweep(path.parent)

        def failure(cause: str) -> DkfndError:
            if "locked" in cause:
                return InputError(f"Another batch is writing {out}; wait for it, or choose another --out.")
            cure = "free some space" if "disk" in cause and "image" not in cause else "delete that file"
            return DkfndError(f"Cannot keep results in {path} ({cause}); {cure}, and run this again.")

        database = Database(
            path=path,
            name=f"The batch for {out}",
            version=FORMAT_VERSION,
            schema=_SCHEMA,
            failure=failure,
            pragmas=["locking_mode = EXCLUSIVE", "auto_vacuum = FULL", "journal_mode = WAL", "synchronous = FULL"],
            private=True,
            timeout=0.5,
        )
        with database.connection() as connection:
            connection.executescript(_SCRATCH)
            yield cls(connection, settings)

    def read(self, rows: Iterable[Row]) -> str:
        """Returns a digest of them all."""
        digest = hashlib.sha256()
        with self._database as database:
            for self.rows, row in enumerate(rows, start=1):
                given, key, problem = row.fields.get("id", row.cells.get("id")), None, None
                item_id = str(given) if isinstance(given, str | int) else ""
                try:
                    item = item_of(row).identified()
                    item_id, key = item.id, item.fingerprint
                    database.execute("INSERT OR IGNORE INTO item VALUES (?, ?)", (key, item.model_dump_json()))
                except InputError as error:
                    problem = _storable(str(error))
                self.columns |= dict.fromkeys(row.cells)
                cells, place = json.dumps(row.cells, default=_tagged), json.dumps([_storable(row.place), row.origin])
                entry = (self.rows, _storable(item_id), key, problem, cells, place)
                database.execute("INSERT INTO row VALUES (?, ?, ?, ?, ?, ?)", entry)
                digest.update(repr(entry).encode())
        return digest.hexdigest()

    def sample(self, most: int) -> list[NewsItem]:
        """Texts chosen by their content. From here on, results count only if they were made with the same ones."""
        query = "SELECT item FROM item ORDER BY key"
        items = (NewsItem.model_validate_json(item) for (item,) in self._database.execute(query))
        chosen = list(islice((item for item in items if not item.is_link), most))
        self._settings += hashlib.sha256(" ".join(item.fingerprint for item in chosen).encode()).hexdigest()
        return chosen

    def choose(self, top: int | None) -> None:
        """Which items get the full check: all, or one copy of each of the stories that the examples rank highest."""
        ranked = """SELECT key, coalesce(page.item, item.item) FROM item
            JOIN result USING (key) LEFT JOIN page USING (key)
            WHERE settings = ? AND stage = 'examples' AND rank >= 0 ORDER BY rank DESC, item.rowid"""
        with self._database as database:
            database.execute("DELETE FROM chosen")
            if not top:
                database.execute("INSERT INTO chosen SELECT key FROM item")
                return
            stories: dict[str, tuple[str]] = {}
            for key, item in database.execute(ranked, (self._settings,)):
                stories.setdefault(story_key(NewsItem.model_validate_json(item).article) or key, (key,))
                if len(stories) == top:
                    break
            database.executemany("INSERT INTO chosen VALUES (?)", stories.values())

    def waiting(self, stage: Stage, *, again: bool) -> list[int]:
        """The items that were never tried or, with `again`, that failed for a passing cause, longest ago first."""
        query = f"""SELECT item.rowid FROM item {"JOIN chosen USING (key)" if stage == "full" else ""}
            LEFT JOIN result ON settings = ? AND stage = ? AND result.key = item.key WHERE failed IS ?
            ORDER BY result.rowid, item.rowid"""
        return [number for (number,) in self._database.execute(query, (self._settings, stage, 1 if again else None))]

    def task(self, number: int, stage: Stage) -> Task:
        query = "SELECT key, coalesce(page.item, item.item) FROM item LEFT JOIN page USING (key) WHERE item.rowid = ?"
        key, item = self._database.execute(query, (number,)).fetchone()
        return Task(key, stage, item)

    def record(self, outcome: Outcome) -> None:
        task, report, page = outcome
        rank = -1 if report.verdict == "error" else 0.5 if report.p_fake is None else report.p_fake
        with self._database as database:
            entry = (self._settings, task.stage, task.key, report.run.incomplete, rank, report.model_dump_json())
            database.execute("INSERT OR REPLACE INTO result VALUES (?, ?, ?, ?, ?, ?)", entry)
            if page:
                database.execute("INSERT OR REPLACE INTO page VALUES (?, ?)", (task.key, page))

    def results(self, preset: str) -> Iterator[Result]:
        """One for each row, in order."""
        query = """SELECT id, problem, cells, place, coalesce(page.item, item.item), report FROM row
            LEFT JOIN item USING (key) LEFT JOIN page USING (key) LEFT JOIN chosen USING (key)
            LEFT JOIN result ON settings = ? AND result.key = row.key
                AND stage = iif(chosen.key IS NULL, 'examples', 'full')
            ORDER BY position"""
        for item_id, problem, cells, where, item, stored in self._database.execute(query, (self._settings,)):
            if problem:
                report = Report.of_unreadable(item_id, problem, Run(preset=preset, models={}))
            else:
                report = Report.model_validate_json(stored).model_copy(update={"id": item_id})
            (place, origin), news = json.loads(where), item and NewsItem.model_validate_json(item)
            yield Result(json.loads(cells, object_hook=_untagged), news, report, place, origin and Origin(*origin))

    def wrote(self, run: str, digest: str) -> bool:
        """Whether this run wrote such a file, or one with the same settings whose every item is still in the input."""
        runs = [one for (one,) in self._database.execute("SELECT run FROM written WHERE digest = ?", (digest,))]
        dropped = "SELECT 1 FROM result WHERE settings = ? AND key NOT IN (SELECT key FROM item)"
        alike = any(one.startswith(self._settings) for one in runs)
        return run in runs or (alike and not self._database.execute(dropped, (self._settings,)).fetchone())

    def will_write(self, run: str, path: Path, digest: str) -> None:
        with self._database as database:
            database.execute("INSERT INTO written VALUES (?, ?, ?)", (run, str(path.resolve()), digest))

    def wrote_at(self, path: Path) -> bool:
        query = "SELECT 1 FROM written WHERE path = ?"
        return self._database.execute(query, (str(path.resolve()),)).fetchone() is not None

    def end(self, run: str, summary: str | None) -> None:
        """There is a `summary` only if nothing is left to try."""
        with self._database as database:
            database.execute("DELETE FROM ending")
            database.execute("INSERT INTO ending VALUES (?, ?, ?)", (run, summary, time.time()))

    def ending(self) -> Ending | None:
        found = self._database.execute("SELECT * FROM ending").fetchone()
        return Ending(*found) if found else None

    def forget_results(self) -> None:
        """What stays tells the files that were written from any other."""
        with self._database as database:
            for table in ("result", "page", "ending"):
                database.execute(f"DELETE FROM {table}")


def _sweep(folder: Path) -> None:
    """A ledger holds users' texts, so none is kept for ever."""
    for file in folder.glob("*.sqlite"):
        with suppress(OSError):
            parts = list(folder.glob(f"{file.name}*"))
            for part in parts if max(p.stat().st_mtime for p in parts) < time.time() - DAYS_KEPT * 86_400 else ():
                part.unlink()


def _storable(text: str) -> str:
    return text.encode(errors="replace").decode()


def _tagged(cell: object) -> object:
    """A workbook's dates stay dates. No key of a user's begins with a null."""
    return {f"\0{type(cell).__name__}": cell.isoformat()} if isinstance(cell, datetime.date) else str(cell)


def _untagged(value: dict[str, Any]) -> object:
    for kind in (datetime.date, datetime.datetime):
        if isinstance(written := value.get(f"\0{kind.__name__}"), str):
            return kind.fromisoformat(written)
    return value
