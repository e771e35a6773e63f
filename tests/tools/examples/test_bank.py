import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from dkfnd import Detector, InputError
from dkfnd.tools.examples.bank import Bank
from support import write_rows

ROWS = [{"id": 1, "text": "Moon is cheese", "label": "False"}, {"id": 2, "title": "Rates rise", "label": "TRUE"}]


@pytest.fixture
def bank(dkfnd, tmp_path):
    assert dkfnd("examples", "add", "hoax", write_rows(tmp_path / "a.jsonl", ROWS)).code == 0
    return Bank(tmp_path / "home", "hoax")


def test_examples_are_added_listed_and_removed(dkfnd, bank, tmp_path):
    assert "Added 0 (2 were repeats)" in dkfnd("examples", "add", "Hoax", tmp_path / "a.jsonl").out
    assert "hoax: 2 fake, 1 real" in dkfnd("examples", "add", "hoax", "Cats can fly", "--label", "fake").out
    assert dkfnd("examples", "list").out == "hoax: 2 fake, 1 real\n"
    assert dkfnd("examples", "remove", "hoax", "1", "nine").code == 2
    assert dkfnd("examples", "list", "hoax").out.startswith("1\tfake\tMoon is cheese\n2\treal\tRates rise\n")
    assert "1 fake, 1 real" in dkfnd("examples", "remove", "hoax", "1").out
    assert dkfnd("examples", "remove", "hoax", "--all").code == 0
    assert "no bank 'hoax'" in dkfnd("examples", "list", "hoax").err


def test_a_listing_is_a_file_that_makes_the_same_bank(dkfnd, bank, tmp_path):
    (tmp_path / "copy.jsonl").write_text(dkfnd("examples", "list", "hoax", "--json").out)
    dkfnd("examples", "add", "copy", tmp_path / "copy.jsonl")
    assert Bank(tmp_path / "home", "copy")() == bank()


def test_a_second_file_with_the_same_ids_loses_nothing_and_numbers_are_explained(dkfnd, bank, tmp_path):
    result = dkfnd("examples", "add", "hoax", write_rows(tmp_path / "b.jsonl", [{"id": 1, "text": "New", "label": 1}]))
    assert "1 is read as fake" in result.err
    assert [example.label for example in bank()] == ["fake", "real", "fake"]
    assert len({example.item.id for example in bank()}) == 3


def test_a_conflict_names_both_rows_and_adds_nothing(dkfnd, bank, tmp_path):
    rows = [{"text": "New", "label": "fake"}, {"text": "moon is cheese", "label": "real"}]
    result = dkfnd("examples", "add", "hoax", write_rows(tmp_path / "b.jsonl", rows))
    assert result.code == 2
    assert "stored example 1 and line 2" in result.err
    assert len(bank()) == 2


def test_a_bank_of_one_class_can_be_built_but_not_judged_by(dkfnd, bank):
    dkfnd("examples", "remove", "hoax", "2")
    inside = Detector(examples="hoax", search="none").check("The dam burst.").inside
    assert (inside.verdict, "both fake and real" in inside.explanation) == ("unverified", True)


def test_a_name_is_never_a_path(dkfnd):
    assert dkfnd("examples", "add", "../outside", "A story", "--label", "fake").code == 2


def test_a_newer_format_is_refused(bank, tmp_path):
    with closing(sqlite3.connect(tmp_path / "home/banks/hoax.sqlite")) as database:
        database.execute("PRAGMA user_version = 2")
    with pytest.raises(InputError, match="newer dkfnd"):
        bank()


KILLED_BEFORE_COMMIT = """
import os, signal, dkfnd.tools.examples.bank as bank, dkfnd.app.commands.cli as cli
bank.uuid4 = lambda: os.kill(os.getpid(), signal.SIGKILL)
cli.main()
"""


def test_a_killed_write_leaves_the_bank_whole(bank, tmp_path):
    before, file = bank.examples(), tmp_path / "home/banks/hoax.sqlite"
    large = write_rows(tmp_path / "b.jsonl", [{"text": f"{n} " + "long " * 4000, "label": "fake"} for n in range(400)])
    killed = subprocess.run([sys.executable, "-c", KILLED_BEFORE_COMMIT, "examples", "add", "hoax", large])
    assert killed.returncode == -signal.SIGKILL
    assert file.stat().st_size > 1_000_000, "the write should have reached the file"
    assert bank.examples() == before
