"""The one way in which a store opens its SQLite file."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from dkfnd.errors import DkfndError, InputError, first_line
from dkfnd.tools.storage.folders import make_private_folder


@dataclass(frozen=True, kw_only=True)
class Database:
    """A file that is made on first use, marked with its format `version`, and refused if a newer dkfnd wrote it.

    `failure` names an error of SQLite or of the disk, given its cause. Only its owner can read the file, and what
    is deleted from a `private` one is overwritten.
    """

    path: Path
    name: str
    version: int
    schema: Sequence[str]
    failure: Callable[[str], DkfndError]
    pragmas: Sequence[str] = ()
    private: bool = False
    timeout: float = 30

    @contextmanager
    def connection(self) -> Iterator[sqlite3.Connection]:
        try:
            if not self.path.exists():
                make_private_folder(self.path.parent)
                self.path.touch(mode=0o600)
        except OSError as error:
            raise self.failure(first_line(error)) from None
        try:
            with closing(sqlite3.connect(self.path, timeout=self.timeout)) as connection:
                for pragma in (*self.pragmas, *["secure_delete = ON"] * self.private):
                    connection.execute(f"PRAGMA {pragma}")
                self._prepare(connection)
                yield connection
        except sqlite3.Error as error:
            raise self.failure(first_line(error)) from None

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[sqlite3.Connection]:
        """All or nothing. A writer takes its lock at the start, since SQLite will not wait for one halfway."""
        with self.connection() as connection, connection:
            connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            yield connection

    def _prepare(self, connection: sqlite3.Connection) -> None:
        if self._is_made(connection):
            return
        with connection:
            connection.execute("BEGIN IMMEDIATE")
            # Another process may have made it while this one waited for the lock.
            if not self._is_made(connection):
                for statement in (*self.schema, f"PRAGMA user_version = {self.version}"):
                    connection.execute(statement)

    def _is_made(self, connection: sqlite3.Connection) -> bool:
        (found,) = connection.execute("PRAGMA user_version").fetchone()
        if found > self.version:
            raise InputError(f"{self.name} was written by a newer dkfnd; upgrade to open it.")
        return bool(found)
