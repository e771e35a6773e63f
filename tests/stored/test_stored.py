"""What an earlier release stored comes back whole. README.md says how these files were written."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from dkfnd import NewsItem
from dkfnd.app.batch.ledger import Ledger
from dkfnd.app.server.history import History
from dkfnd.tools.examples.bank import Bank
from dkfnd.tools.kg.store import KnowledgeGraph
from dkfnd.tools.readers.rows import read_rows
from dkfnd.tools.search.corpus import Corpus
from dkfnd.tools.search.source import Query
from support import read_json_lines


@pytest.fixture
def stored(tmp_path):
    """A copy, since opening a store may write to it."""
    return shutil.copytree(Path(__file__).parent, tmp_path / "stored")


def select(path, query):
    with closing(sqlite3.connect(path)) as database:
        return database.execute(query).fetchall()


def losses(written, read, place=""):
    """Each value that was written and is not read back as it was. What is read may have keys that are new."""
    if isinstance(written, dict) and isinstance(read, dict):
        found = [losses(part, read.get(key, ...), f"{place}.{key}") for key, part in written.items()]
    elif isinstance(written, list) and isinstance(read, list) and len(written) == len(read):
        found = [losses(part, read[number], f"{place}[{number}]") for number, part in enumerate(written)]
    else:
        same = written == read and type(written) is type(read)
        found = [] if same else [[f"{place}: {written!r} became {'nothing' if read is ... else repr(read)}"]]
    return [loss for some in found for loss in some]


def as_json(values):
    return [value.model_dump(mode="json") for value in values]


def test_a_dropped_or_changed_value_is_a_loss_and_a_new_key_is_not():
    assert losses({"a": [{"b": None, "c": 1}], "d": [1]}, {"a": [{"c": True}], "d": [], "e": 2}) == [
        ".a[0].b: None became nothing",
        ".a[0].c: 1 became True",
        ".d: [1] became []",
    ]


def test_a_bank(stored, tmp_path):
    written = select(stored / "bank.sqlite", "SELECT label, item FROM example ORDER BY rowid")
    (tmp_path / "banks").mkdir()
    shutil.copy(stored / "bank.sqlite", tmp_path / "banks" / "desk.sqlite")
    read = as_json(Bank(tmp_path, "desk")())
    assert len(read) == 17
    assert losses([{"label": label, "item": json.loads(item)} for label, item in written], read) == []


def test_a_corpus(stored):
    corpus, documents = Corpus(stored / "corpus"), read_json_lines(stored / "inputs" / "documents.jsonl")
    queries = [Query(tuple(document["text"].split()), NewsItem(text="A story.")) for document in documents]
    assert losses(documents, as_json(corpus.search(query, 1)[0] for query in queries)) == []


def test_a_knowledge_graph(stored):
    graph = KnowledgeGraph(stored / "graph")
    rows = [line.split("\t") for line in (stored / "scores.tsv").read_text(encoding="utf-8").splitlines()]
    assert len(rows) == 30
    for head, relation, tail, score in rows:
        assert graph.score_ids(head, relation, tail) == pytest.approx(float(score), abs=1e-4)
        assert [graph.entity_named(name.upper()).id for name in (head, tail)] == [head, tail]
    assert {(name, entry.id) for name, entry in graph.relation_names()} == {(row[1], row[1]) for row in rows}
    assert (graph.has_names, graph.calibration) == (True, None)


def test_a_history(stored):
    rows = select(stored / "history.sqlite", "SELECT whole FROM entry ORDER BY rowid DESC")
    written, history = [json.loads(whole) for (whole,) in rows], History(stored)
    listed = history.recent()
    assert losses(written, as_json(history.get(entry.id) for entry in listed)) == []
    assert [entry.verdict for entry in listed] == ["fake", "real", "fake"]
    first = history.get(listed[-1].id)
    assert (first.label, len(first.exchanges), len(first.report.outside.claims)) == ("fake", 1, 3)


def test_a_batchs_results(stored, dkfnd):
    written = read_json_lines(stored / "results.jsonl")
    assert [report["verdict"] for report in written] == ["fake", "real", "fake", "error"]
    shown = [dkfnd("show", stored / "results.jsonl", report["id"], "--format", "json").out for report in written]
    assert losses(written, list(map(json.loads, shown))) == []


def test_a_batchs_ledger(stored, tmp_path):
    ((settings,),) = select(stored / "ledger.sqlite", "SELECT DISTINCT settings FROM result")
    out, items = tmp_path / "results.jsonl", stored / "inputs" / "items.jsonl"
    # A ledger is named after its output's absolute path, so the stored one takes the place of an empty one.
    with Ledger.open(tmp_path, out, settings):
        (path,) = tmp_path.glob("batches/*.sqlite")
    shutil.copy(stored / "ledger.sqlite", path)

    with Ledger.open(tmp_path, out, settings) as ledger:
        ledger.read(read_rows(items))
        ledger.choose(None)
        assert ledger.waiting("full", again=False) == []
        assert ledger.ending().summary == "4 items: 2 fake, 1 real, 0 unverified, 1 error."
        read = as_json(result.report for result in ledger.results("default"))
    assert losses(read_json_lines(stored / "results.jsonl"), read) == []
