"""Results that cost a model call, kept between runs. The file can be deleted at any time."""

import hashlib
import json
import time
from collections.abc import Callable
from pathlib import Path

from dkfnd.errors import DkfndError
from dkfnd.tools.storage.database import Database

FORMAT_VERSION = 1
# A cache that carries no version may hold any of these already.
_SCHEMA = (
    "CREATE TABLE IF NOT EXISTS result (key BLOB PRIMARY KEY, value BLOB)",
    "CREATE TABLE IF NOT EXISTS recent (key BLOB PRIMARY KEY, made REAL, value BLOB)",
    "CREATE INDEX IF NOT EXISTS age ON recent (made)",
)


class Cache:
    """Values under a hash of everything that produced them. Threads and processes may share one."""

    def __init__(self, home: Path) -> None:
        # The format version is in the name, so that releases with different formats never meet.
        path = home / f"cache-v{FORMAT_VERSION}.sqlite"
        self._database = Database(
            path=path,
            name=str(path),
            version=FORMAT_VERSION,
            schema=_SCHEMA,
            failure=lambda cause: DkfndError(f"Cannot use the cache {path} ({cause}); delete it, or set DKFND_HOME."),
            pragmas=["synchronous = OFF"],
        )

    def get(self, *key: object) -> bytes | None:
        with self._database.transaction() as database:
            row = database.execute("SELECT value FROM result WHERE key = ?", (_digest(key),)).fetchone()
        return row[0] if row else None

    def put(self, value: bytes, *key: object) -> None:
        with self._database.transaction(write=True) as database:
            database.execute("INSERT OR REPLACE INTO result VALUES (?, ?)", (_digest(key), value))

    def fetch(self, compute: Callable[[], bytes], *key: object) -> bytes:
        if (value := self.get(*key)) is None:
            self.put(value := compute(), *key)
        return value

    def fetch_recent(self, compute: Callable[[], bytes], seconds: float, *key: object) -> bytes:
        """Like `fetch`, for a value that is good for `seconds` only. What has expired is erased."""
        with self._database.transaction(write=True) as database:
            database.execute("DELETE FROM recent WHERE made <= ?", (time.time() - seconds,))
            row = database.execute("SELECT value FROM recent WHERE key = ?", (_digest(key),)).fetchone()
        if row:
            return bytes(row[0])
        value = compute()
        with self._database.transaction(write=True) as database:
            database.execute("INSERT OR REPLACE INTO recent VALUES (?, ?, ?)", (_digest(key), time.time(), value))
        return value


def _digest(key: object) -> bytes:
    return hashlib.sha256(json.dumps(key, sort_keys=True).encode()).digest()
