"""Named banks of examples, one SQLite file each. Every change is one transaction, so a killed write leaves none."""

import re
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

from dkfnd.errors import DkfndError, InputError
from dkfnd.item import Example, NewsItem
from dkfnd.tools.readers.items import Placed, distinct, refuse
from dkfnd.tools.storage.database import Database

FORMAT_VERSION = 1
# Fitting takes time cubic, and memory square, in the number of examples.
MAX_EXAMPLES = 5000

_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,63}", re.IGNORECASE)
_SCHEMA = (
    "CREATE TABLE example (id TEXT NOT NULL UNIQUE, label TEXT NOT NULL, item TEXT NOT NULL)",
    "CREATE TABLE revision AS SELECT '' AS mark",
)


def check_size(count: int, name: str) -> None:
    if count > MAX_EXAMPLES:
        raise InputError(f"{name} would have {count:,} examples, and the limit is {MAX_EXAMPLES:,}; take a sample.")


class Bank:
    """Called, it gives its examples as they are now: the very same tuple, until something changes.

    While it lacks a class it gives none, so that a first mark or a changed one breaks no check.
    """

    def __init__(self, home: Path, name: str) -> None:
        if not _NAME.fullmatch(name):
            raise InputError(f"{name!r} cannot name a bank; use letters, digits, - and _. The name comes first.")
        self.name = name.lower()
        self._path = home / "banks" / f"{self.name}.sqlite"
        cure = f"If it is damaged, `dkfnd examples remove {self.name} --all` deletes it."
        self._database = Database(
            path=self._path,
            name=f"The bank {self.name}",
            version=FORMAT_VERSION,
            schema=_SCHEMA,
            failure=lambda cause: DkfndError(f"Cannot use the bank {self.name}: {cause}. {cure}"),
        )
        self._latest: tuple[str | None, tuple[Example, ...]] = (None, ())

    @classmethod
    def all_in(cls, home: Path) -> list["Bank"]:
        return [cls(home, path.stem) for path in sorted(home.glob("banks/*.sqlite")) if _NAME.fullmatch(path.stem)]

    @classmethod
    def stored(cls, home: Path, name: str) -> "Bank | None":
        return next((bank for bank in cls.all_in(home) if bank.name == name.lower()), None)

    def __call__(self) -> tuple[Example, ...]:
        with self._transaction() as database:
            (mark,) = database.execute("SELECT mark FROM revision").fetchone()
            if mark != self._latest[0]:
                examples = tuple(example for _, example in self._placed(database))
                self._latest = mark, examples if len({example.label for example in examples}) == 2 else ()
        return self._latest[1]

    def examples(self) -> list[Example]:
        """Whatever it holds, even if that is not yet enough to judge by."""
        with self._transaction() as database:
            return [example for _, example in self._placed(database)]

    def add(self, given: Sequence[Placed], source: str) -> int:
        """Returns how many were new."""
        check_size(len(distinct(given, source)), f"The bank {self.name}")
        with self._transaction(write=True, create=True) as database:
            held = self._placed(database)
            merged = distinct([*held, *given], source)
            check_size(len(merged), f"The bank {self.name}")
            ids = {example.item.id for _, example in held}
            for example in merged[len(held) :]:
                item = example.item
                # Two spreadsheets both number their rows from 1, and neither's rows may be lost for it.
                if item.id in ids:
                    item = item.model_copy(update={"id": f"{item.id}-{item.fingerprint[:8]}"})
                ids.add(item.id)
                database.execute(
                    "INSERT INTO example VALUES (?, ?, ?)", (item.id, example.label, item.model_dump_json())
                )
        return len(merged) - len(held)

    def mark(self, example: Example) -> None:
        """Adds one example. If its story is already here, that takes the new label."""
        if self._path.exists():
            with self._transaction(write=True) as database:
                for _, held in self._placed(database):
                    if held.item.wording == example.item.wording:
                        database.execute("UPDATE example SET label = ? WHERE id = ?", (example.label, held.item.id))
        self.add([("the marked item", example)], f"The bank {self.name}")

    def example_of(self, item: NewsItem) -> Example | None:
        held = self.examples() if self._path.exists() else ()
        return next((example for example in held if example.item.wording == item.wording), None)

    def remove(self, ids: Sequence[str]) -> None:
        with self._transaction(write=True) as database:
            unknown = [
                f"no example has the id {key!r}, so none was removed"
                for key in dict.fromkeys(ids)
                if not database.execute("DELETE FROM example WHERE id = ?", (key,)).rowcount
            ]
            refuse(unknown, f"In the bank {self.name}")

    def delete(self) -> None:
        """It is not opened, so that a damaged one can go too."""
        self._check_that_it_exists()
        self._path.unlink()

    def _check_that_it_exists(self) -> None:
        if not self._path.exists():
            raise InputError(f"There is no bank {self.name!r}; `dkfnd examples list` shows those there are.")

    @contextmanager
    def _transaction(self, *, write: bool = False, create: bool = False) -> Iterator[sqlite3.Connection]:
        if not create:
            self._check_that_it_exists()
        with self._database.transaction(write=write) as database:
            yield database
            if write:
                database.execute("UPDATE revision SET mark = ?", (uuid4().hex,))

    def _placed(self, database: sqlite3.Connection) -> list[Placed]:
        placed = []
        for key, label, item in database.execute("SELECT id, label, item FROM example ORDER BY rowid"):
            try:
                placed.append((f"stored example {key}", Example(item=NewsItem.model_validate_json(item), label=label)))
            except ValueError:
                cure = f"`dkfnd examples remove {self.name} {key}`"
                raise DkfndError(f"The bank {self.name} has a damaged example; take it out with {cure}.") from None
        return placed
