"""The stored graph: memory-mapped embeddings beside a SQLite index of ids and names.

Opening reads neither, so a graph of millions of entities opens as quickly as a small one.
"""

import sqlite3
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from dkfnd.errors import InputError, first_line
from dkfnd.tools.kg import complex as complex_model
from dkfnd.tools.kg.complex import Embeddings, Matrix
from dkfnd.tools.kg.names import Names, Part, name_key
from dkfnd.tools.storage.folders import FolderFormat

FORMAT = FolderFormat(
    "knowledge graph", 1, "dkfnd kg import | train | fetch", ("entities.npy", "relations.npy", "names.sqlite")
)

_SCHEMA = """
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
PRAGMA cache_size = -262144;
CREATE TABLE entity (row INTEGER PRIMARY KEY, id TEXT NOT NULL);
CREATE TABLE relation (row INTEGER PRIMARY KEY, id TEXT NOT NULL);
CREATE TABLE relation_name (name TEXT NOT NULL, row INTEGER NOT NULL);
CREATE TABLE entity_name (key TEXT PRIMARY KEY, row INTEGER NOT NULL) WITHOUT ROWID;
CREATE TEMP TABLE candidate (key TEXT, official INTEGER, prominence INTEGER, row INTEGER);
"""
# The first candidate for each key wins, so a look-up is one probe of one B-tree.
_CHOOSE = """
INSERT OR IGNORE INTO entity_name
SELECT key, row FROM candidate ORDER BY key, official DESC, prominence DESC, row
"""


class Entry(NamedTuple):
    """An entity or a relation: its row in the embeddings, and its id."""

    row: int
    id: str


def write_graph(
    folder: Path,
    embeddings: Embeddings,
    *,
    entity_names: Iterable[Names],
    relation_names: Iterable[Names],
    degrees: Sequence[int] | None,
    origin: Mapping[str, Any],
    calibration: tuple[float, float] | None = None,
) -> None:
    """A name that several entities share goes to the one whose label it is, then to the most prominent.

    Prominence is the number of triples where `degrees` gives it, and otherwise the number of aliases.
    """
    np.save(folder / "entities.npy", embeddings.entities, allow_pickle=False)
    np.save(folder / "relations.npy", embeddings.relations, allow_pickle=False)
    entity_rows = {key: row for row, key in enumerate(embeddings.entity_ids)}
    relation_rows = {key: row for row, key in enumerate(embeddings.relation_ids)}

    def candidates() -> Iterator[tuple[str, bool, int, int]]:
        for entity, names, official in entity_names:
            if (row := entity_rows.get(entity)) is not None:
                prominence = degrees[row] if degrees else len(names)
                yield from ((key, official, prominence, row) for key in set(map(name_key, names)) if key)

    named_relations = dict.fromkeys(
        (name, relation_rows[key]) for key, names, _ in relation_names if key in relation_rows for name in names
    )
    with closing(sqlite3.connect(folder / "names.sqlite")) as database:
        database.executescript(_SCHEMA)
        database.executemany("INSERT INTO entity VALUES (?, ?)", enumerate(embeddings.entity_ids))
        database.executemany("INSERT INTO relation VALUES (?, ?)", enumerate(embeddings.relation_ids))
        database.executemany("INSERT INTO relation_name VALUES (?, ?)", named_relations)
        database.executemany("INSERT INTO candidate VALUES (?, ?, ?, ?)", candidates())
        names_kept = database.execute(_CHOOSE).rowcount
        database.execute("CREATE UNIQUE INDEX entity_id ON entity (id)")
        database.commit()
    facts = {
        "model": "complex",
        "reciprocal": embeddings.reciprocal,
        "width": embeddings.entities.shape[1],
        "entities": len(entity_rows),
        "relations": len(relation_rows),
        "entity_names": names_kept,
        "relation_names": len(named_relations),
        "origin": origin,
        "calibration": calibration,
    }
    FORMAT.write_manifest(folder, facts)


class KnowledgeGraph:
    """A folder written by `dkfnd kg`. Safe to share between threads."""

    def __init__(self, folder: Path) -> None:
        self.manifest = FORMAT.read_manifest(folder)
        self._lock = threading.Lock()
        try:
            self._entities: Matrix = np.load(folder / "entities.npy", mmap_mode="r")
            self._relations: Matrix = np.load(folder / "relations.npy", mmap_mode="r")
            address = f"{(folder / 'names.sqlite').resolve().as_uri()}?mode=ro&immutable=1"
            self._database = sqlite3.connect(address, uri=True, check_same_thread=False)
            self._select("SELECT row FROM entity LIMIT 1")
        except (OSError, ValueError, EOFError, sqlite3.Error) as error:
            raise InputError(f"The graph in {folder} is damaged ({first_line(error)}); make it again.") from None

    @property
    def has_names(self) -> bool:
        return bool(self.manifest["entity_names"] and self.manifest["relation_names"])

    @property
    def calibration(self) -> tuple[float, float] | None:
        """Turns a likelihood into log odds. A graph that came without held-out triples has none."""
        fit = self.manifest.get("calibration")
        return (fit[0], fit[1]) if fit else None

    def entity_named(self, name: str) -> Entry | None:
        query = "SELECT row, id FROM entity_name JOIN entity USING (row) WHERE key = ?"
        found = self._select(query, name_key(name))
        return Entry(*found[0]) if found else None

    def relation_names(self) -> list[tuple[str, Entry]]:
        """Every relation's names, labels before aliases."""
        query = "SELECT name, row, id FROM relation_name JOIN relation USING (row) ORDER BY relation_name.rowid"
        return [(name, Entry(row, key)) for name, row, key in self._select(query)]

    def score(self, head: Entry, relation: Entry, tail: Entry) -> float:
        """Equation 6: the raw score, in LibKGE's direction "o"."""
        rows = self._entities[head.row], self._relations[relation.row], self._entities[tail.row]
        return float(complex_model.score(*rows))

    def likelihoods(self, triples: Sequence[tuple[Entry, Entry, Entry]]) -> list[float]:
        if not triples:
            return []
        rows = np.array([[part.row for part in triple] for triple in triples])
        reciprocal = self.manifest["reciprocal"]
        return list(complex_model.likelihoods(self._entities, self._relations, rows, reciprocal=reciprocal).tolist())

    def score_ids(self, head: str, relation: str, tail: str) -> float:
        return self.score(self._by_id("entity", head), self._by_id("relation", relation), self._by_id("entity", tail))

    def _by_id(self, part: Part, key: str) -> Entry:
        if found := self._select(f"SELECT row, id FROM {part} WHERE id = ?", key):
            return Entry(*found[0])
        raise InputError(f"the graph has no {part} with the id {key!r}; ids are matched exactly.")

    def _select(self, query: str, *values: str) -> list[Any]:
        with self._lock:
            return self._database.execute(query, values).fetchall()
