"""Fits what reads an item: the kinds of its sentences, and which of them is the news."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from dkfnd.evals.public_sets import public_set
from dkfnd.evals.wording import word_f1
from dkfnd.item import NewsItem
from dkfnd.tools.claims.clauses import Clause, without_asides
from dkfnd.tools.claims.kinds import KINDS
from dkfnd.tools.claims.ranking import features
from dkfnd.tools.claims.sentences import SentenceReader
from dkfnd.tools.models.probes import Labelled
from dkfnd.tools.readers.rows import read_rows

_CHECKABLE = ("fact", "accusation", "denial")
_CLAIMS = {"averitec_web": 266, "emergent_headlines": 120, "factcheck_bench": 130, "fever_symmetric": 150}


def sentence_examples(data: Path, *, few: bool = False) -> list[Labelled]:
    """Besides the bundled ones: claims that someone has checked and, unless `few` are wanted, ClaimBuster's."""
    claims = (case.item.text for name, count in _CLAIMS.items() for case in public_set(data, name, "dev", count))
    checked, examples = [Labelled((" ".join(text.split()),), _CHECKABLE) for text in claims], KINDS.examples()
    if few:
        return checked
    # Slang is cut from the ends of a sentence, so the probe must know the ordinary words that stand there.
    facts = (example.texts[0].split() for example in examples if "fact" in example.labels)
    ends = {word.rstrip(".").lower() for found in facts for word in (found[0], found[-1])}
    ends -= {example.texts[0].lower() for example in examples}
    examples = [Labelled((word,), ("vague",)) for word in sorted(ends) if word.isalpha()]
    for row in read_rows(data / "wording/claimbuster/dev.jsonl"):
        labels = ("vague",) if row.cells["label"] == "not" else _CHECKABLE[:2]
        examples.append(Labelled((" ".join(row.cells["text"].split()),), labels, 0.7))
    return examples + checked


def fit_ranking(read: SentenceReader, items: Sequence[tuple[NewsItem, str]]) -> dict[str, float]:
    """Ridge regression of each sentence's word F1, against the other sentences of its item."""
    rows, scores = [], []
    for item, claim in items:
        sentences = read(item).sentences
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
