"""The chat page's checks, with their follow-ups, in one SQLite file."""

import datetime
import sqlite3
from collections.abc import Callable
from pathlib import Path
from uuid import uuid4

from dkfnd.errors import DkfndError, InputError
from dkfnd.item import Label, NewsItem
from dkfnd.report import Basis, Report, Value, Verdict
from dkfnd.tools.storage.database import Database

FORMAT_VERSION = 1
PAGE = 100
_MOST_EXCHANGES = 200


class Exchange(Value):
    question: str
    answer: str


class Listed(Value):
    id: str
    checked: str
    headline: str
    verdict: Verdict
    basis: Basis


class Entry(Value):
    """`label` is what a person has marked the item as."""

    id: str
    checked: str
    item: NewsItem
    report: Report
    exchanges: tuple[Exchange, ...] = ()
    label: Label | None = None


class History:
    def __init__(self, home: Path, name: str = "history") -> None:
        path = home / f"{name}.sqlite"
        self._database = Database(
            path=path,
            name="The history",
            version=FORMAT_VERSION,
            schema=["CREATE TABLE entry (id TEXT UNIQUE, checked, headline TEXT, verdict, whole TEXT)"],
            failure=lambda cause: DkfndError(f"Cannot use the history ({cause}); move {path.name} out of DKFND_HOME."),
            private=True,
        )

    def add(self, item: NewsItem, report: Report) -> Entry:
        now = datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds")
        entry = Entry(id=uuid4().hex, checked=now, item=item, report=report)
        with self._database.transaction(write=True) as database:
            values = (entry.id, now, report.headline, report.verdict, entry.model_dump_json())
            database.execute("INSERT INTO entry VALUES (?, ?, ?, ?, ?)", values)
        return entry

    def recent(self, skip: int = 0) -> list[Listed]:
        query = """SELECT id, checked, headline, verdict, json_extract(whole, '$.report.basis') AS basis FROM entry
            ORDER BY rowid DESC LIMIT ? OFFSET ?"""
        with self._database.transaction() as database:
            database.row_factory = sqlite3.Row
            return [Listed(**dict(row)) for row in database.execute(query, (PAGE, skip))]

    def get(self, entry_id: str) -> Entry | None:
        with self._database.transaction() as database:
            return _entry(database, entry_id)

    def add_exchange(self, entry_id: str, exchange: Exchange) -> None:
        def added(entry: Entry) -> Entry:
            if len(entry.exchanges) >= _MOST_EXCHANGES:
                raise InputError(f"A report keeps at most {_MOST_EXCHANGES} questions.")
            return entry.model_copy(update={"exchanges": (*entry.exchanges, exchange)})

        self._change(entry_id, added)

    def delete(self, entry_id: str | None) -> None:
        """With `None`, all of it."""
        with self._database.transaction(write=True) as database:
            database.execute("DELETE FROM entry WHERE id = coalesce(?, id)", (entry_id,))

    def _change(self, entry_id: str, change: Callable[[Entry], Entry]) -> None:
        with self._database.transaction(write=True) as database:
            if entry := _entry(database, entry_id):
                database.execute("UPDATE entry SET whole = ? WHERE id = ?", (change(entry).model_dump_json(), entry_id))


def _entry(database: sqlite3.Connection, entry_id: str) -> Entry | None:
    row = database.execute("SELECT whole FROM entry WHERE id = ?", (entry_id,)).fetchone()
    return Entry.model_validate_json(row[0]) if row else None
