"""Fits what reads an item: the kinds of its sentences, and which of them is the news."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from dkfnd.evals.cases import Case, cases_in
from dkfnd.evals.public_sets import public_set
from dkfnd.item import NewsItem, has_words
from dkfnd.tools.claims.clauses import Clause, without_asides
from dkfnd.tools.claims.kinds import KINDS
from dkfnd.tools.claims.ranking import features
from dkfnd.tools.claims.sentences import SentenceReader
from dkfnd.tools.models.probes import Labelled
from dkfnd.tools.readers.rows import read_rows
from dkfnd.tools.text.words import words

_CHECKABLE = ("fact", "accusation", "denial")
_CLAIMS = {"averitec_web": 266, "emergent_headlines": 120, "factcheck_bench": 130, "fever_symmetric": 150}


def sentence_examples(data: Path) -> list[Labelled]:
    """The bundled ones, ClaimBuster's, and claims that someone has checked."""
    examples = KINDS.examples()
    for row in read_rows(data / "wording/claimbuster/dev.jsonl"):
        labels = ("opinion", "chatter") if row.cells["label"] == "not" else _CHECKABLE[:2]
        examples.append(Labelled((" ".join(row.cells["text"].split()),), labels, 0.7))
    claims = (case.item.text for name, count in _CLAIMS.items() for case in public_set(data, name, "dev", count))
    return examples + [Labelled((" ".join(text.split()),), _CHECKABLE) for text in claims]


def worded(data: Path, split: str) -> dict[str, list[tuple[Case, str]]]:
    """Items, each with its claim as a fact-checker or a journalist worded it."""
    posts = [(row.cells["text"], row.cells["claim"]) for row in read_rows(data / f"wording/post_claims/{split}.jsonl")]
    articles = cases_in(data / f"results/emergent/articles_{split}.jsonl.gz")
    return {
        "post_claims": [(Case(item, ""), claim) for item, claim in _items(posts)],
        "emergent_articles": [
            (case, case.answers["main_claim"]) for case in articles if case.answers["stance"] == "for"
        ],
    }


def _items(posts: Sequence[tuple[str, str]]) -> Iterator[tuple[NewsItem, str]]:
    for text, claim in posts:
        if has_words(text):
            yield NewsItem(text=text), claim


def word_f1(one: str, other: str) -> float:
    ours, theirs = Counter(words(one)), Counter(words(other))
    return 2 * (ours & theirs).total() / max(1, ours.total() + theirs.total())


def fit_ranking(read: SentenceReader, items: Sequence[tuple[Case, str]]) -> dict[str, float]:
    """Ridge regression of each sentence's word F1, against the other sentences of its item."""
    rows, scores = [], []
    for case, claim in items:
        sentences = read(case.item).sentences
        if len(found := features(sentences)) > 1:
            own = np.array([[*row.values()] for row in found])
            cores = (without_asides(Clause.whole(sentence.doc)).words({}) for sentence in sentences[: len(found)])
            fits = np.array([word_f1(core, claim) for core in cores])
            rows.append(own - own.mean(axis=0))
            scores.append(fits - fits.mean())
            names = [*found[0]]
    table = np.concatenate(rows)
    weights = np.linalg.solve(table.T @ table + np.eye(len(names)), table.T @ np.concatenate(scores))
    return {name: round(float(weight), 4) for name, weight in zip(names, weights, strict=True)}
