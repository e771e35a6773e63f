"""The rows for stored data at a large size."""

import statistics
import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np

from dkfnd.evals.benchmark.costs import Figures, timed
from dkfnd.graph.detector import Detector
from dkfnd.item import NewsItem
from dkfnd.prompts.outside_judge import Triple
from dkfnd.report import JudgedEvidence
from dkfnd.tools.kg.complex import Embeddings
from dkfnd.tools.kg.names import Names
from dkfnd.tools.kg.plausibility import GraphPlausibility
from dkfnd.tools.kg.store import write_graph
from dkfnd.tools.search.source import Query
from dkfnd.tools.text.names import search_terms

_ENTITIES, _RELATIONS, _WIDTH = 4_800_000, 822, 128
_PASSAGES, _TRIPLES_A_PASSAGE = 8, 4


def queries(items: Sequence[NewsItem], options: Figures) -> Figures:
    """The first source of --search, asked for each of the items' claims."""
    detector = Detector(**options)
    parts, find_claims = detector.parts, detector.steps.outside.find_claims
    statements = [(claim.statement, item) for item in items for claim in find_claims(item).claims]
    asked = [Query(search_terms(statement), item, statement) for statement, item in statements]
    waits = [timed(partial(parts.sources[0].search, query, parts.settings.documents))[1] for query in asked]
    return {"queries": len(waits), "median": statistics.median(waits), "longest": max(waits)}


def graph(items: Sequence[NewsItem], options: Figures) -> Figures:
    """A random graph of Wikidata5M's size, and as many triples as one item can have. Needs 4 GB of disk."""
    rows = np.random.default_rng(0).integers(_ENTITIES, size=(_PASSAGES, _TRIPLES_A_PASSAGE, 2))
    stated = [[Triple(_names(head)[0], "was born in", _names(tail)[1]) for head, tail in pairs] for pairs in rows]
    passages = [JudgedEvidence(quote=" ".join(f"{' '.join(t)}." for t in triples), rank=1) for triples in stated]
    with tempfile.TemporaryDirectory() as folder:
        writing = timed(lambda: _write(Path(folder)))[1]
        linker, opening = timed(lambda: Detector(**options, kg=folder).parts.linker)
        assert linker
        linker.relation_for("This one loads the embeddings.")
        linked, raw = timed(lambda: [linker.link(triple) for triples in stated for triple in triples])
        assessed, calibrated = timed(lambda: GraphPlausibility(linker)(passages))
    return {
        "seconds_to_write": writing,
        "seconds_to_open": opening,
        "raw": {"triples": sum(triple.score is not None for triple in linked), "seconds": raw},
        "calibrated": {"triples": sum(len(passage.triples) for passage, _ in assessed), "seconds": calibrated},
    }


def _names(row: int) -> list[str]:
    return [f"Person N{row}", f"Place N{row}", f"Alias N{row}"]


def _write(folder: Path) -> None:
    chance = np.random.default_rng(0)
    entities, relations = (chance.random((count, _WIDTH), np.float32) - 0.5 for count in (_ENTITIES, _RELATIONS))
    entity_ids, relation_ids = [f"Q{row}" for row in range(_ENTITIES)], [f"P{row}" for row in range(_RELATIONS)]
    write_graph(
        folder,
        Embeddings(entity_ids, relation_ids, entities, relations),
        entity_names=(Names(key, _names(row), official=False) for row, key in enumerate(entity_ids)),
        relation_names=(Names(key, ["born in" if key == "P0" else key], official=True) for key in relation_ids),
        degrees=None,
        origin={"made": "at random"},
        calibration=(1.0, 0.0),
    )
