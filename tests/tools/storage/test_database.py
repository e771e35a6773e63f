import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import pytest

from dkfnd.errors import DkfndError, InputError
from dkfnd.tools.storage.cache import Cache
from dkfnd.tools.storage.database import Database


@pytest.fixture
def notes(tmp_path):
    return Database(
        path=tmp_path / "new" / "notes.sqlite",
        name="The notebook",
        version=1,
        schema=["CREATE TABLE note (text)"],
        failure=lambda cause: DkfndError(f"No notes: {cause}"),
    )


def add(notes, text):
    with notes.transaction(write=True) as database:
        database.execute("INSERT INTO note VALUES (?)", (text,))


def held(notes):
    with notes.transaction() as database:
        return sorted(text for (text,) in database.execute("SELECT text FROM note"))


def test_writers_that_start_together_make_the_file_once_and_lose_nothing(notes):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda number: add(notes, number), range(16)))
    assert held(notes) == list(range(16))


def test_a_transaction_that_fails_leaves_nothing_and_its_own_error(notes):
    def fail():
        with notes.transaction(write=True) as database:
            database.execute("INSERT INTO note VALUES ('lost')")
            raise OSError("not the database's")

    with pytest.raises(OSError, match="not the database's"):
        fail()
    assert held(notes) == []


def test_a_newer_file_is_refused(notes):
    add(replace(notes, version=2), "from the future")
    with pytest.raises(InputError, match="The notebook was written by a newer dkfnd"):
        held(notes)


def test_a_damaged_file_and_a_blocked_folder_are_named(notes, tmp_path):
    (junk := tmp_path / "junk").write_text("This is no database." * 50)
    for path, cause in [(junk, "not a database"), (junk / "notes.sqlite", "Not a directory")]:
        with pytest.raises(DkfndError, match=f"No notes: .*{cause}"):
            held(replace(notes, path=path))


def test_a_private_file_is_its_owners_alone_and_forgets_what_is_deleted(notes):
    private = replace(notes, private=True)
    add(private, "Swordfish")
    with private.transaction(write=True) as database:
        database.execute("DELETE FROM note")
    assert notes.path.stat().st_mode & 0o777 == 0o600
    assert b"Swordfish" not in notes.path.read_bytes()


def test_a_cache_that_carries_no_version_keeps_its_values(tmp_path):
    Cache(tmp_path).put(b"kept", "key")
    with closing(sqlite3.connect(tmp_path / "cache-v1.sqlite")) as database:
        database.executescript("DROP TABLE recent; PRAGMA user_version = 0;")
    assert Cache(tmp_path).get("key") == b"kept"
    assert Cache(tmp_path).fetch_recent(lambda: b"new", 60, "key") == b"new"
