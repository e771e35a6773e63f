"""Damaged stores, odd models and slow peers: each is named, and costs nothing else."""

import socket
import sqlite3
import subprocess
import sys
import threading
import time

import pytest

from dkfnd import Detector, Settings
from dkfnd.app.demo.data import DATA
from dkfnd.errors import SearchError
from dkfnd.tools.search.service import JsonService
from dkfnd.tools.search.source import Query
from dkfnd.tools.search.wikipedia import Wikipedia
from support import write_rows
from support.server import wikipedia_page


@pytest.fixture
def banks(dkfnd, tmp_path):
    for name in ("one", "two"):
        assert dkfnd("examples", "add", name, DATA / "examples.jsonl").code == 0
    return tmp_path / "home" / "banks"


def test_a_new_home_is_its_owners_alone(banks):
    assert [path.stat().st_mode & 0o077 for path in (banks.parent, banks, banks / "one.sqlite")] == [0, 0, 0]


def test_a_corrupt_bank_is_named_beside_the_others_and_can_be_removed(dkfnd, banks):
    (banks / "one.sqlite").write_bytes(b"no database" * 100)
    listed = dkfnd("examples", "list")
    assert (listed.code, listed.out[:4], "remove one --all" in listed.err) == (0, "two:", True)
    assert dkfnd("examples", "remove", "one", "--all").code == 0


def test_a_damaged_example_is_named_with_a_cure_that_works(dkfnd, banks):
    with sqlite3.connect(banks / "one.sqlite") as database:
        database.execute("UPDATE example SET id = 'bad', item = '{' WHERE rowid = 1")
    assert "remove one bad" in dkfnd("examples", "list", "one").err
    assert dkfnd("examples", "remove", "one", "bad").code == 0


def test_a_model_without_its_tokenizer_is_refused(dkfnd, tmp_path):
    (tmp_path / "config.json").write_text("{}")
    for command in (["doctor"], ["check", "A story", "--examples", DATA / "examples.jsonl"]):
        result = dkfnd(*command, "--encoder", tmp_path, "--search", "none")
        assert (result.code, "no tokenizer" in " ".join((result.out + result.err).split())) == (1, True)


@pytest.mark.models
def test_a_corrupt_cache_names_its_cure(tmp_path):
    (tmp_path / "home").mkdir()
    (tmp_path / "home" / "cache-v1.sqlite").write_bytes(b"no database" * 100)
    assert "delete it" in Detector().check("The Orrin dam burst.").explanation


def test_a_full_disk_is_named_and_a_killed_index_leaves_no_draft_for_ever(dkfnd, tmp_path):
    rows = write_rows(tmp_path / "a.jsonl", [{"text": f"Word{number} " * 50} for number in range(5000)])
    limit = "import resource, signal; resource.setrlimit(resource.RLIMIT_FSIZE, (9999, 9999)); "
    run = "from dkfnd.app.commands.cli import main; main()"
    command = ["corpus", "index", rows, "--out", tmp_path / "corpus"]
    full = subprocess.run([sys.executable, "-B", "-c", limit + run, *command], capture_output=True, text=True)
    assert (full.returncode, "disk full" in full.stderr, "Traceback" in full.stderr) == (1, True, False)
    (tmp_path / ".corpus.abc" / "new").mkdir(parents=True)
    assert (dkfnd(*command).code, list(tmp_path.glob(".corpus*"))) == (0, [])


def test_a_password_in_an_address_reaches_no_result(server):
    server.replies = [wikipedia_page("Dam", "It stands.")]
    source = Wikipedia(Settings.of(wikipedia_url=server.url.replace("//", "//ann:secret@")))
    assert [found.url for found in source.search(Query(("dam",), None), 1)] == [f"{server.url}/wiki/Dam"]


def test_dripped_headers_do_not_outlast_the_search_timeout():
    def drip():
        with listener.accept()[0] as connection, pytest.raises(ConnectionError):  # noqa: PT012
            for letter in b"HTTP/1.1 200 OK\r\n" + b"a" * 200:
                connection.sendall(bytes([letter]))
                time.sleep(0.05)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=drip, daemon=True).start()
        url, started = f"http://127.0.0.1:{listener.getsockname()[1]}", time.monotonic()
        with pytest.raises(SearchError, match="in time"):
            JsonService("It", url, timeout=0.5, patience=0, refusals={}).get({})
    assert time.monotonic() - started < 6
