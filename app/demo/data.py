"""The demo's items, examples, documents, fact-checks and graph. All are model-written, about an invented country."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from dkfnd.app.terminal import say
from dkfnd.item import NewsItem
from dkfnd.tools.examples.bank import Bank
from dkfnd.tools.factchecks.archive import Archive
from dkfnd.tools.readers.items import item_of, read_labelled
from dkfnd.tools.readers.reviews import Review, read_reviews
from dkfnd.tools.readers.rows import read_rows
from dkfnd.tools.search.corpus import index_corpus
from dkfnd.tools.search.source import ARCHIVE

DATA = Path(__file__).parent
_BANK = "dkfnd-demo"


def demo_items() -> list[tuple[NewsItem, str]]:
    """Each with what it was written to be."""
    return [(item_of(row), row.fields["label"]) for row in read_rows(DATA / "items.jsonl")]


@contextmanager
def demo_options(archive: Path | None = None) -> Iterator[dict[str, Any]]:
    """`archive` is where its earlier checks are to be kept, if rulings may be added to them."""
    from dkfnd.tools.kg.train import Recipe, train_graph

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        corpus, graph = Path(scratch, "demo-documents"), Path(scratch, "demo-graph")
        say("Indexing the documents and training a small knowledge graph")
        index_corpus(DATA / "documents.jsonl", corpus)
        train_graph(DATA, graph, Recipe(width=32, epochs=100))
        archive = archive or Path(scratch, "factchecks.sqlite")
        Archive(archive).add(one for one in read_reviews(DATA / "factchecks.jsonl") if isinstance(one, Review))
        yield {"examples": DATA / "examples.jsonl", "search": [corpus, ARCHIVE], "kg": graph, "archive": archive}


def demo_bank(home: Path) -> str:
    """The examples as a stored bank, which marks on the page can add to."""
    if Bank.stored(home, _BANK) is None:
        Bank(home, _BANK).add(read_labelled(DATA / "examples.jsonl"), "the demo")
    return _BANK
