import csv
import os

import numpy as np
import pytest
import torch

from dkfnd.tools.kg.store import KnowledgeGraph
from support import shared
from support.checkpoints import save_checkpoint


@pytest.mark.parametrize(
    "name",
    [
        "plain/checkpoint",
        "plain/packaged",
        "reciprocal/checkpoint",
        "reciprocal/packaged",
        "legacy/checkpoint",
    ],
)
def test_scores_match_libkge(dkfnd, tmp_path, name):
    fixture = shared("kg/libkge-fixture")
    ids = [] if "packaged" in name else ["--ids", fixture]
    assert dkfnd("kg", "import", fixture / f"{name}.pt", *ids, "--out", tmp_path / "kg").code == 0
    with (fixture / name).with_name("expected_scores.tsv").open() as file:
        expected = list(csv.DictReader(file, delimiter="\t"))
    rows = ["\t".join([row["head"], row["relation"], row["tail"]]) for row in expected]
    (tmp_path / "triples.tsv").write_text("\n".join(rows))
    printed = dkfnd("kg", "score", tmp_path / "kg", tmp_path / "triples.tsv").out
    triples, scores = zip(*(line.rsplit("\t", 1) for line in printed.splitlines()), strict=True)
    assert list(triples) == rows
    assert list(map(float, scores)) == pytest.approx([float(row["score_o"]) for row in expected], abs=1e-4)


def test_an_imported_graph_links_labels_and_aliases(dkfnd, tmp_path):
    packaged = shared("kg/libkge-fixture/plain/packaged.pt")
    dkfnd("kg", "import", packaged, "--aliases", shared("kg/codex-s"), "--out", tmp_path / "kg")
    graph = KnowledgeGraph(tmp_path / "kg")
    assert {graph.entity_named(name).id for name in ("United States of America", "the U.S.", "usa")} == {"Q30"}
    assert graph.entity_named("Donald Trump's").id == "Q22686"
    assert graph.entity_named("Atlantis Ministry of Fog") is None


@pytest.fixture
def ids(tmp_path):
    (tmp_path / "entity_ids.del").write_text("0\tQ1\n1\tQ2\n")
    (tmp_path / "relation_ids.del").write_text("0\tP1\n")
    return tmp_path


@pytest.mark.parametrize("legacy", [False, True])
def test_code_in_a_checkpoint_is_never_run(dkfnd, tmp_path, ids, legacy):
    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    path = save_checkpoint(tmp_path / "m.pt", 2, 1, legacy=legacy, valid_trace=Trap())
    result = dkfnd("kg", "import", path, "--ids", ids, "--out", tmp_path / "kg")
    assert result.code == 2
    assert "mkdir" in result.err
    assert not (tmp_path / "ran").exists()


def test_numpy_scalars_from_a_search_are_tolerated(dkfnd, tmp_path, ids):
    path = save_checkpoint(tmp_path / "m.pt", 2, 1, valid_trace=[np.float64(0.3), np.int64(2)])
    assert dkfnd("kg", "import", path, "--ids", ids, "--out", tmp_path / "kg").code == 0
    (tmp_path / "t.tsv").write_text("Q1\tP1\tQ2\nQ1\tP1\tQ9\n")
    unknown = dkfnd("kg", "score", tmp_path / "kg", tmp_path / "t.tsv")
    assert (unknown.code, unknown.out) == (2, "")
    assert "line 2: the graph has no entity with the id 'Q9'" in unknown.err


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: save_checkpoint(path, 2, 1, model="distmult"), "only ComplEx"),
        (lambda path: save_checkpoint(path, 3, 1), "has 3 entities"),
        (lambda path: torch.save({"weight": torch.zeros(1)}, path), "not a LibKGE checkpoint"),
        (lambda path: path.write_text("<html>404</html>"), "not a LibKGE checkpoint"),
        (lambda path: None, "no file"),
    ],
)
def test_a_checkpoint_that_would_score_wrongly_is_refused(dkfnd, tmp_path, ids, make, cause):
    make(path := tmp_path / "m.pt")
    result = dkfnd("kg", "import", path, "--ids", ids, "--out", tmp_path / "kg")
    assert result.code == 2
    assert cause in result.err
    assert not (tmp_path / "kg").exists()
