"""`dkfnd demo`: the bundled items, through the real graph and real models."""

import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from dkfnd.app.check import check_and_show
from dkfnd.app.terminal import say
from dkfnd.graph.detector import Detector
from dkfnd.tools.kg.train import Recipe, train_graph
from dkfnd.tools.readers.items import item_of
from dkfnd.tools.readers.rows import read_rows
from dkfnd.tools.search.corpus import index_corpus

DATA = Path(__file__).parent


def run_demo(options: Mapping[str, Any], *, as_json: bool) -> None:
    say("The demo's news is model-written, and its country and people are invented.", "")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        corpus, graph = Path(scratch, "demo-documents"), Path(scratch, "demo-graph")
        say("Indexing the documents and training a small knowledge graph")
        index_corpus(DATA / "documents.jsonl", corpus)
        train_graph(DATA, graph, Recipe(width=32, epochs=100))
        detector = Detector(
            examples=DATA / "examples.jsonl",
            search=corpus,
            kg=graph,
            documents=4,
            **options,
        )
        rows = list(read_rows(DATA / "items.jsonl"))
        for number, row in enumerate(rows, start=1):
            item = item_of(row)
            say(
                f"{number}/{len(rows)} {item.title}. {item.text} (Written to be {row.fields['label']}.)",
                "bold",
            )
            report = check_and_show(detector, item, as_json=as_json)
            if report.verdict in ("fake", "real") and report.verdict != row.fields["label"]:
                lesson = " Examples know style, and cannot check a fact." if report.basis == "examples" else ""
                say(f"That verdict is wrong: the item was written to be {row.fields['label']}.{lesson}", "yellow")
