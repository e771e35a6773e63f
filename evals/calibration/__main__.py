"""Fits the probes and weights on the dev files under DATA, and writes them into a checkout's tools folder."""

import argparse
import json
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from dkfnd.evals.calibration.matches import fit_matching
from dkfnd.evals.calibration.sources import Found, fit_pool, found_for, stance_examples
from dkfnd.evals.calibration.wording import fit_ranking, sentence_examples
from dkfnd.evals.cases import Case, cases_in
from dkfnd.evals.factchecks import SETS, archive_of, posts_in
from dkfnd.evals.public_sets import public_set
from dkfnd.evals.wording import worded
from dkfnd.graph.options import Options
from dkfnd.graph.parts import Parts
from dkfnd.graph.presets.choice import open_parts
from dkfnd.graph.presets.default import Readers, outside_steps
from dkfnd.tools.claims.sentences import SentenceReader
from dkfnd.tools.claims.stance import StanceReader
from dkfnd.tools.conversation.topics import TOPICS
from dkfnd.tools.evidence.pooling import Weights, features
from dkfnd.tools.evidence.reading import Reader, Reading
from dkfnd.tools.factchecks.matching import Matcher
from dkfnd.tools.factchecks.ratings import RATINGS
from dkfnd.tools.models.probes import Fit

# How much of each dev file is used: a number of claims, all of them, or for articles a number of draws.
COUNTS = {
    "averitec_web": None, "emergent_headlines": None, "emergent_claims": 70, "snopes_search": 80, "wice": 120,
    "factcheck_bench": None, "averitec": None, "feverous": 150, "fever_symmetric": 300,
    "emergent_articles": 2, "basil": 2,
}  # fmt: skip
_FOLDS = 3
_STAGES = ("kinds", "ranking", "evidence", "ratings", "matching", "topics")
_POSTS_RANKED, _POSTS_COMPARED = 420, 170


def fit_stances(readers: Readers, found: Sequence[Found]) -> Fit:
    classifier = readers.stances.classifier
    examples = [*classifier.probe.examples(), *(example for one in found for example in stance_examples(one))]
    return classifier.probe.fit(classifier.encoder, examples)


def held_out_readings(readers: Readers, sets: Mapping[str, Sequence[Found]]) -> dict[str, list[tuple[Found, Reading]]]:
    """Each claim is read by a probe that has not seen its story, or the pool would trust the probe too much."""

    def fold_of(one: Found) -> int:
        return zlib.crc32(str(one.case.answers.get("main_claim", one.item.article)).encode()) % _FOLDS

    readings: dict[str, list[tuple[Found, Reading]]] = {name: [] for name in sets}
    for fold in range(_FOLDS):
        fit = fit_stances(readers, [one for found in sets.values() for one in found if fold_of(one) != fold])
        read = Reader(StanceReader(replace(readers.stances.classifier, fit=fit)), readers.quick_kinds)
        for name, found in sets.items():
            readings[name] += [(one, read(one.item, one.claim, one.passages)) for one in found if fold_of(one) == fold]
    return readings


def fit_evidence(parts: Parts, readers: Readers, sets: Mapping[str, Sequence[Case]]) -> tuple[Fit, Weights]:
    steps = outside_steps(parts, readers)
    found = {name: [one for case in cases for one in found_for(case, steps)] for name, cases in sets.items()}
    readings = held_out_readings(readers, found)
    true, false = fit_pool({name: [(features(r), one.label) for one, r in read] for name, read in readings.items()})
    weights = Weights(entailment=parts.settings.entailment, reranker=parts.settings.reranker, true=true, false=false)
    return fit_stances(readers, [one for some in found.values() for one in some]), weights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stage", choices=_STAGES, help="Each rests on those before it.")
    parser.add_argument("data", type=Path, help="The folder of public sets.")
    parser.add_argument("tools", type=Path, help="The folder to write into.")
    given = parser.parse_args()
    parts = open_parts(Options.of(search="none"), replay=True)
    readers = Readers.of(parts)
    if given.stage == "kinds":
        for classifier in (readers.kinds.classifier, readers.quick_kinds.classifier):
            fit = classifier.probe.fit(classifier.encoder, sentence_examples(given.data))
            (given.tools / f"claims/{classifier.probe.name}.npz").write_bytes(fit.as_bytes())
    elif given.stage == "ranking":
        read = SentenceReader(parts.parser, readers.quick_kinds, readers.quick_kinds)
        ranking = fit_ranking(read, [pair for pairs in worded(given.data, "dev").values() for pair in pairs])
        (given.tools / "claims/ranking.json").write_text(json.dumps(ranking, indent=2) + "\n")
    elif given.stage == "ratings":
        fit = RATINGS.fit(readers.ratings.classifier.encoder, RATINGS.examples())
        (given.tools / "factchecks/ratings.npz").write_bytes(fit.as_bytes())
    elif given.stage == "topics":
        fit = TOPICS.fit(readers.stances.classifier.encoder, TOPICS.examples())
        (given.tools / "conversation/topics.npz").write_bytes(fit.as_bytes())
    elif given.stage == "matching":
        posts = []
        for name in SETS:
            source, path = archive_of(given.data, name, parts), given.data / f"factchecks/{name}/dev.jsonl"
            posts += [(source, post) for post in posts_in(path, given.data, name, _POSTS_RANKED)]
        match = Matcher(readers.checks, readers.stances, readers.ratings, parts.sites)
        matching = fit_matching(match, posts, posts[:_POSTS_COMPARED])
        (given.tools / "factchecks/weights.json").write_text(matching.model_dump_json(indent=2) + "\n")
    else:
        sets = {name: public_set(given.data, name, "dev", count) for name, count in COUNTS.items()}
        sets["desk"] = cases_in(Path(__file__).parents[1] / "desk/dev.jsonl")
        fit, weights = fit_evidence(parts, readers, sets)
        (given.tools / "claims/stances.npz").write_bytes(fit.as_bytes())
        (given.tools / "evidence/weights.json").write_text(weights.model_dump_json(indent=2) + "\n")


if __name__ == "__main__":
    main()
