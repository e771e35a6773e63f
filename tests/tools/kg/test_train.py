import numpy as np
import pytest
import torch

from dkfnd.tools.kg.dataset import Dataset, read_ids, read_splits
from dkfnd.tools.kg.store import KnowledgeGraph
from dkfnd.tools.kg.train import Ranking
from support import shared


def test_a_short_training_on_codex_s_ranks_well(dkfnd, tmp_path):
    result = dkfnd("kg", "train", shared("kg/codex-s"), "--out", tmp_path / "kg", "--width", 128, "--epochs", 10)
    mrr = KnowledgeGraph(tmp_path / "kg").manifest["origin"]["test_mrr"]
    assert mrr >= 0.38
    assert KnowledgeGraph(tmp_path / "kg").calibration[0] > 0
    assert f"Filtered test MRR: {mrr:.4f}" in result.out


def test_ids_are_numbered_as_libkge_numbers_them():
    ours, theirs = read_splits(shared("kg/codex-s")), read_ids(shared("kg/libkge-fixture"))
    assert (ours.entity_ids, ours.relation_ids) == (theirs.entity_ids, theirs.relation_ids)


def test_ranks_are_filtered_and_ties_count_half():
    # With real embeddings 1, 2, 3, 3 and a relation of 1, a triple scores the product of its ends.
    entities, relations = torch.tensor([[1.0, 0], [2, 0], [3, 0], [3, 0]]), torch.tensor([[1.0, 0]])
    splits = {"train": np.array([[2, 0, 3]]), "test": np.array([[2, 0, 1]])}
    tail_rank, head_rank = 2, 1.5
    mrr = Ranking(Dataset("abcd", "r", splits)).mrr(entities, relations, "test")
    assert mrr == pytest.approx((1 / tail_rank + 1 / head_rank) / 2, abs=1e-4)


def test_triples_in_words_train_a_graph_that_a_seed_repeats(dkfnd, tmp_path):
    (tmp_path / "train.tsv").write_text("Oslo\tis in\tNorway\nNew_York\tis in\tAmerica\nBergen\tis in\tNorway\n")
    for out in ("one", "two"):
        assert dkfnd("kg", "train", tmp_path, "--out", tmp_path / out, "--width", 16).code == 0
    graph = KnowledgeGraph(tmp_path / "one")
    assert graph.entity_named("new york").id == "New_York"
    assert graph.score_ids("Oslo", "is in", "Norway") > graph.score_ids("Oslo", "is in", "America") + 1
    assert (tmp_path / "one/entities.npy").read_bytes() == (tmp_path / "two/entities.npy").read_bytes()
