"""Fits the weights of the outside's probability: python -m dkfnd.evals.calibrate FILE... > tools/claims/weights.json

Each file holds labelled claims with their evidence. Every file weighs the same, and so does each class within it.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from dkfnd.evals.draws import sample
from dkfnd.graph.options import Options
from dkfnd.graph.parts import Parts
from dkfnd.graph.presets.choice import open_parts
from dkfnd.graph.presets.default import scorer
from dkfnd.item import Example
from dkfnd.prompts.claim import is_it_true
from dkfnd.tools.claims.finder import ClaimFinder
from dkfnd.tools.evidence.reading import Reader, Reading
from dkfnd.tools.evidence.relevance import RelevanceJudge
from dkfnd.tools.evidence.verifier import ASK_LLM_BELOW
from dkfnd.tools.evidence.weights import Weights
from dkfnd.tools.readers.items import read_labelled
from dkfnd.tools.resemblance.scorer import class_weights


def calibrate(parts: Parts, sets: Sequence[Sequence[Example]]) -> Weights:
    """The LLM's weight is fitted on those claims alone that it would be asked about."""
    assert parts.odds_of_no, "only a local LLM gives scores"
    readings = [_read(parts, example) for examples in sets for example in examples]
    labels = [np.array([example.label == "fake" for example in examples]) for examples in sets]
    fake, weight = np.concatenate(labels), np.concatenate([class_weights(flags) for flags in labels])
    features = np.array([reading.features for reading in readings])
    alone = LogisticRegression().fit(features, fake, sample_weight=weight / weight.mean())

    asked = [row for row, p in enumerate(alone.predict_proba(features).max(axis=1)) if p < ASK_LLM_BELOW]
    odds = [parts.odds_of_no(is_it_true(readings[row].claim.statement, readings[row].texts)) for row in asked]
    both = np.column_stack([alone.decision_function(features[asked]), odds])
    with_llm = LogisticRegression().fit(both, fake[asked], sample_weight=weight[asked] / weight.mean())
    return Weights(
        entailment=scorer(parts, "entailment").name,
        reranker=scorer(parts, "reranker").name,
        llm=parts.llm.name,
        alone=tuple(np.append(alone.coef_, alone.intercept_).round(4)),
        with_llm=tuple(np.append(with_llm.coef_, with_llm.intercept_).round(4)),
    )


def _read(parts: Parts, example: Example) -> Reading:
    claims = ClaimFinder(1, force=True)(example.item)
    return Reader(scorer(parts, "entailment"))(
        claims[0], RelevanceJudge(scorer(parts, "reranker"))(claims, example.item.evidence), ""
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", metavar="FILE[=N]", help="With =N, a seeded sample of N claims.")
    named = [name.partition("=") for name in parser.parse_args().files]
    sets = [sample([e for _, e in read_labelled(Path(path))], int(n) if n else None, 0) for path, _, n in named]
    print(calibrate(open_parts(Options.of(search="none"), replay=True), sets).model_dump_json(indent=2))


if __name__ == "__main__":
    main()
