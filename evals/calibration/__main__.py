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
from dkfnd.evals.languages import translated
from dkfnd.evals.public_sets import public_set
from dkfnd.evals.wording import worded
from dkfnd.graph.options import Options
from dkfnd.graph.parts import Parts
from dkfnd.graph.presets.choice import open_parts
from dkfnd.graph.presets.default import matcher, outside_steps
from dkfnd.graph.presets.examples import Resemblances
from dkfnd.tools.claims.sentences import SentenceReader
from dkfnd.tools.claims.stance import StanceReader
from dkfnd.tools.evidence.pooling import Weights, features
from dkfnd.tools.evidence.reading import Reader, Reading
from dkfnd.tools.models.probes import Classifier, Fit, Labelled
from dkfnd.tools.resemblance.background import fit_head, head_file
from dkfnd.tools.text.languages import ENGLISH, ByLanguage

# How much of each dev file is used: a number of claims, all of them, or for articles a number of draws.
COUNTS = {
    "averitec_web": None, "emergent_headlines": None, "emergent_claims": 70, "snopes_search": 80, "wice": 120,
    "factcheck_bench": None, "averitec": None, "feverous": 150, "fever_symmetric": 300,
    "emergent_articles": 2, "basil": 2,
}  # fmt: skip
# The multilingual models read English too, so these are added to the few translations.
_COUNTS_ABROAD = {
    "averitec_web": 130, "emergent_headlines": None, "factcheck_bench": 80, "averitec": None, "feverous": 120,
    "fever_symmetric": 200,
}  # fmt: skip
_FOLDS = 3
_STAGES = ("kinds", "ranking", "evidence", "ratings", "matching", "topics", "background")
_POSTS_RANKED, _POSTS_COMPARED = 420, 170
_ANOTHER = "es"


def fit_stances(classifier: Classifier, found: Sequence[Found]) -> Fit:
    examples = [*classifier.probe.examples(), *(example for one in found for example in stance_examples(one))]
    return classifier.probe.fit(classifier.encoder, examples)


def held_out_readings(
    parts: Parts, classifier: Classifier, sets: Mapping[str, Sequence[Found]]
) -> dict[str, list[tuple[Found, Reading]]]:
    """Each claim is read by a probe that has not seen its story, or the pool would trust the probe too much."""

    def fold_of(one: Found) -> int:
        story = one.case.answers.get("main_claim", one.case.answers.get("id", one.item.article))
        return zlib.crc32(str(story).encode()) % _FOLDS

    readings: dict[str, list[tuple[Found, Reading]]] = {name: [] for name in sets}
    for fold in range(_FOLDS):
        fit = fit_stances(classifier, [one for found in sets.values() for one in found if fold_of(one) != fold])
        stances = StanceReader(replace(classifier, fit=fit))
        read = Reader(ByLanguage(stances, stances), parts.readers.quick_kinds)
        for name, found in sets.items():
            readings[name] += [(one, read(one.item, one.claim, one.passages)) for one in found if fold_of(one) == fold]
    return readings


def fit_evidence(parts: Parts, sets: Mapping[str, Sequence[Case]], language: str = ENGLISH) -> tuple[Fit, Weights]:
    if language != ENGLISH:
        kinds, stances = parts.readers.kinds.other, parts.readers.stances.other
        parts.readers = replace(parts.readers, kinds=ByLanguage(kinds, kinds), stances=ByLanguage(stances, stances))
    steps, classifier = outside_steps(parts), parts.readers.stances(language).classifier
    found = {name: [one for case in cases for one in found_for(case, steps)] for name, cases in sets.items()}
    readings = held_out_readings(parts, classifier, found)
    true, false = fit_pool({name: [(features(r), one.label) for one, r in read] for name, read in readings.items()})
    models = {"entailment": classifier.encoder.name, "reranker": parts.readers.rerankers(language).name}
    fit = fit_stances(classifier, [one for some in found.values() for one in some])
    return fit, Weights(**models, true=true, false=false)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stage", choices=_STAGES, help="Each rests on those before it.")
    parser.add_argument("data", type=Path, help="The folder of public sets.")
    parser.add_argument("tools", type=Path, help="The folder to write into.")
    parser.add_argument(
        "--translations", type=Path, help="Fit the multilingual models. The folder has claims_dev and posts_dev.jsonl."
    )
    given = parser.parse_args()
    parts, language = open_parts(Options.of(search="none"), replay=True), _ANOTHER if given.translations else ENGLISH
    readers, weights_file = parts.readers, ByLanguage("weights.json", "weights_multilingual.json")(language)

    def keep(classifier: Classifier, more: Sequence[Labelled] = (), fit: Fit | None = None) -> None:
        probe = classifier.probe
        fit = fit or probe.fit(classifier.encoder, [*probe.examples(), *more])
        (given.tools / probe.package.rpartition(".")[2] / f"{probe.name}.npz").write_bytes(fit.as_bytes())

    if given.stage == "kinds":
        for kinds in (readers.kinds, readers.quick_kinds):
            keep(kinds(language).classifier, sentence_examples(given.data, few=language != ENGLISH))
        for classifier in (readers.forms.forms, readers.forms.times) if given.translations else ():
            keep(classifier)
    elif given.stage == "ranking":
        read = SentenceReader(parts.parser, readers.quick_kinds, readers.quick_kinds)
        ranking = fit_ranking(read, [pair for pairs in worded(given.data, "dev").values() for pair in pairs])
        (given.tools / "claims/ranking.json").write_text(json.dumps(ranking, indent=2) + "\n")
    elif given.stage in ("ratings", "topics"):
        keep(readers.ratings.classifier if given.stage == "ratings" else readers.topics.classifiers(language))
    elif given.stage == "background":
        reader = Resemblances(parts).readers(language)
        (given.tools / "resemblance/background" / head_file(reader.encoder.name)).write_bytes(
            fit_head(reader).as_bytes()
        )
    elif given.stage == "matching":
        posts = []
        for name in SETS[:1] if given.translations else SETS:
            own = given.data / f"factchecks/{name}/dev.jsonl"
            source, path = (
                archive_of(given.data, name, parts),
                given.translations and given.translations / "posts_dev.jsonl",
            )
            posts += [(source, post) for post in posts_in(path or own, given.data, name, _POSTS_RANKED)]
        matching = fit_matching(matcher(parts), posts, posts[:_POSTS_COMPARED], language)
        (given.tools / "factchecks" / weights_file).write_text(matching.model_dump_json(indent=2) + "\n")
    else:
        fit, weights = fit_evidence(parts, evidence_sets(given.data, given.translations), language)
        keep(readers.stances(language).classifier, fit=fit)
        (given.tools / "evidence" / weights_file).write_text(weights.model_dump_json(indent=2) + "\n")


def evidence_sets(data: Path, translations: Path | None) -> dict[str, list[Case]]:
    counts = _COUNTS_ABROAD if translations else COUNTS
    sets = {name: public_set(data, name, "dev", count) for name, count in counts.items()}
    if translations is None:
        return sets | {"desk": cases_in(Path(__file__).parents[1] / "desk/dev.jsonl")}
    claims = translations / "claims_dev.jsonl"
    return sets | {"translated": translated(claims), "with English evidence": translated(claims, english_evidence=True)}


if __name__ == "__main__":
    main()
