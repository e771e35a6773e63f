"""Results that cost a model call, kept between runs. The file can be deleted at any time."""

import hashlib
import json
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from dkfnd.errors import DkfndError, first_line


class Cache:
    """Values under a hash of everything that produced them. Threads and processes may share one."""

    def __init__(self, home: Path) -> None:
        # The format version is in the name, so that releases with different formats never meet.
        self._path = home / "cache-v1.sqlite"

    def get(self, *key: object) -> bytes | None:
        with self._open() as database:
            row = database.execute("SELECT value FROM result WHERE key = ?", (_digest(key),)).fetchone()
        return row[0] if row else None

    def put(self, value: bytes, *key: object) -> None:
        with self._open() as database:
            database.execute("INSERT OR REPLACE INTO result VALUES (?, ?)", (_digest(key), value))

    def fetch(self, compute: Callable[[], bytes], *key: object) -> bytes:
        if (value := self.get(*key)) is None:
            self.put(value := compute(), *key)
        return value

    def fetch_recent(self, compute: Callable[[], bytes], seconds: float, *key: object) -> bytes:
        """Like `fetch`, for a value that is good for `seconds` only. What has expired is erased."""
        with self._open() as database:
            database.execute("CREATE TABLE IF NOT EXISTS recent (key BLOB PRIMARY KEY, made REAL, value BLOB)")
            database.execute("CREATE INDEX IF NOT EXISTS age ON recent (made)")
            database.execute("DELETE FROM recent WHERE made <= ?", (time.time() - seconds,))
            row = database.execute("SELECT value FROM recent WHERE key = ?", (_digest(key),)).fetchone()
        if row:
            return bytes(row[0])
        value = compute()
        with self._open() as database:
            database.execute("INSERT OR REPLACE INTO recent VALUES (?, ?, ?)", (_digest(key), time.time(), value))
        return value

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            with closing(sqlite3.connect(self._path, timeout=30)) as database, database:
                database.execute("PRAGMA synchronous = OFF")
                database.execute("CREATE TABLE IF NOT EXISTS result (key BLOB PRIMARY KEY, value BLOB)")
                yield database
        except (OSError, sqlite3.Error) as error:
            raise DkfndError(
                f"Cannot use the cache {self._path} ({first_line(error)}); delete it, or set DKFND_HOME."
            ) from None


def _digest(key: object) -> bytes:
    return hashlib.sha256(json.dumps(key, sort_keys=True).encode()).digest()
