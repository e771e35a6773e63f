import json

import numpy as np
import pytest

from dkfnd.item import Evidence, Example, Neighbour, NewsItem
from dkfnd.settings import Settings
from dkfnd.tools.kg.complex import Embeddings
from dkfnd.tools.kg.linking import Linker
from dkfnd.tools.kg.names import Names
from dkfnd.tools.kg.store import KnowledgeGraph, write_graph
from dkfnd.tools.models.embeddings import SentenceVectors
from dkfnd.tools.models.mentions import Mentions
from dkfnd.tools.models.parser import Parser
from dkfnd.tools.paper.datastore import Datastore
from dkfnd.tools.paper.evidence_judge import GraphEvidenceJudge
from dkfnd.tools.paper.example_judge import LlmExampleJudge
from dkfnd.tools.runtime import journal
from dkfnd.tools.storage.cache import Cache
from support import EMBEDDINGS
from support.scripted import LetterEmbeddings, scripted_llm

PLACES = {"Oslo": 1, "Norway": 2, "Sweden": 5, "Finland": -3}


@pytest.fixture
def graph(tmp_path):
    """A triple scores the product of its ends' numbers."""
    relations = {
        "P17": ["country", "is in"],
        "P19": ["place of birth"],
        "P26": ["spouse"],
        "P69": ["educated at"],
    }
    entities = np.array([[value, 0] for value in PLACES.values()], dtype=np.float32)
    write_graph(
        tmp_path,
        Embeddings(list(PLACES), list(relations), entities, np.array([[1, 0]] * 4, dtype=np.float32)),
        entity_names=[
            *(Names(name, [name], True) for name in PLACES),
            Names("Sweden", ["Norway", "Sverige"], False),
        ],
        relation_names=[Names(key, names, False) for key, names in relations.items()],
        degrees=None,
        origin={},
    )
    return KnowledgeGraph(tmp_path)


def test_a_label_beats_another_entitys_alias(graph):
    assert graph.entity_named("norway").id == "Norway"
    assert graph.entity_named("Sverige").id == "Sweden"


def judge_evidence(graph, tmp_path, texts, keep=2):
    def triples(prompt):
        if "garbled" in prompt:
            return "No idea."
        head, *tails = prompt.split("Entities: ")[-1].splitlines()[0].split("; ")
        return json.dumps([{"subject": head, "predicate": "is in", "object": tail} for tail in tails])

    linker = Linker(graph, SentenceVectors(LetterEmbeddings(), None, Cache(tmp_path)))
    judge = GraphEvidenceJudge(
        Mentions(Parser(Settings.of(spacy_model="blank:en"))), scripted_llm(triples)[0], linker, keep, 256
    )
    with journal.keeping() as kept:
        return judge([], [Evidence(text=text) for text in texts]), " ".join(kept.notes)


def test_the_top_document_is_kept_with_the_best_of_the_rest_by_mean_score(graph, tmp_path):
    texts = [
        "Oslo is in Finland.",
        "Oslo is in Finland.",
        "no names",
        "Oslo is in Norway.",
        "Oslo is in Norway, Sweden, Mu.",
    ]
    kept, notes = judge_evidence(graph, tmp_path, texts, keep=4)
    assert [(passage.rank, passage.score) for passage in kept] == [(1, -3), (5, 3.5), (4, 2), (3, None)]
    assert [triple.score for triple in kept[1].triples] == [2, 5, None]
    assert "scored 5 of 6 triples" in notes


def test_without_scores_search_order_holds_and_the_report_says_why(graph, tmp_path):
    kept, notes = judge_evidence(graph, tmp_path, ["one", "Oslo and Norway, garbled", "three"])
    assert [passage.rank for passage in kept] == [1, 2]
    assert "Document 2 has no triples" in notes
    assert "search order" in notes


@pytest.mark.models
def test_relations_are_matched_by_meaning(graph, tmp_path):
    for _ in ("computed", "cached"):
        linker = Linker(graph, SentenceVectors(EMBEDDINGS, None, Cache(tmp_path)))
        matched = [linker.relation_for(words).id for words in ("was born in", "is married to", "studied at")]
        assert matched == ["P19", "P26", "P69"]


def as_numbers(texts):
    return np.array([[float(word) for word in text.split()] for text in texts], dtype=np.float32)


def test_the_k_nearest_of_each_class_are_found_by_euclidean_distance():
    points = {"real": ["100 100", "4 5", "1 2"], "fake": ["1 -9"]}
    examples = [Example(item=NewsItem(text=text), label=label) for label in points for text in points[label]]
    datastore = Datastore(lambda: examples, lambda item: item.text.split(), as_numbers, k=2, at_once=2)
    found = datastore(NewsItem(text="unused"), ["1", "1"])
    assert [(example.label, example.distance) for example in found] == [
        ("real", 1),
        ("real", 5),
        ("fake", 10),
    ]


@pytest.mark.parametrize(
    ("reply", "positions"), [('{"index": [4, 2]}', [3, 1]), ('{"index": [3, 3]}', [2, 0]), ("Both.", [0, 1])]
)
def test_the_llm_keeps_m_of_each_class_and_the_nearest_fill_up(reply, positions):
    found = [
        Neighbour(item=NewsItem(text="x"), label=label, distance=n) for label in ("fake", "real") for n in range(5)
    ]
    with journal.keeping() as step:
        kept = LlmExampleJudge(scripted_llm([reply])[0], 2, 256)(["x"], found)
    assert [(example.label, example.distance) for example in kept] == [
        (c, n) for c in ("real", "fake") for n in positions
    ]
    assert bool(step.notes) == (reply == "Both.")
