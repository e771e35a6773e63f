"""What can be measured: baselines, each branch alone, the whole graph, and the ablations of section 5.3."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from dkfnd.errors import InputError, StepError
from dkfnd.evals.metrics import Prediction
from dkfnd.graph.parts import Parts
from dkfnd.graph.presets.choice import build_steps
from dkfnd.graph.presets.preset import Preset
from dkfnd.graph.wiring import wire
from dkfnd.item import Evidence, Example, Neighbour, NewsItem
from dkfnd.nodes.steps import Steps
from dkfnd.report import Claim, JudgedEvidence
from dkfnd.tools.examples.neighbours import CLASSES
from dkfnd.tools.paper.evidence_judge import quoted

T = TypeVar("T")
Predictor = Callable[[NewsItem], Prediction]


@dataclass(frozen=True)
class Trial:
    """One draw of examples. `seed` drives the variants that choose at random."""

    parts: Parts
    examples: tuple[Example, ...]
    seed: int

    def steps(self) -> Steps:
        return build_steps(self.parts, (lambda: self.examples) if self.examples else None)

    def pick(self, options: Sequence[T], count: int, about: str) -> list[T]:
        """Seeded by what is being judged, so that neither order nor resuming changes a choice."""
        return random.Random(f"{self.seed} {about}").sample(options, min(count, len(options)))

    def random_examples(self, item: NewsItem, each: int) -> list[Neighbour]:
        groups = ([example for example in self.examples if example.label == label] for label in CLASSES)
        chosen = (example for group in groups for example in self.pick(group, each, item.fingerprint))
        return [Neighbour(item=example.item, label=example.label, distance=0) for example in chosen]


def _graph(steps: Steps) -> Predictor:
    graph = wire(steps)

    def predict(item: NewsItem) -> Prediction:
        report = graph.invoke(item.model_dump(mode="json"))["report"]
        cause = report["explanation"] if report["verdict"] == "error" else None
        return Prediction(report["verdict"], report["p_fake"], cause, report["inside"]["fake_rate"])

    return predict


def majority(trial: Trial) -> Predictor:
    """The likelier class by --fake-rate, or else among the examples; "real" in a tie."""
    rate = 0.5 if (given := trial.parts.settings.fake_rate) == "auto" else given
    if rate == 0.5 and trial.examples:
        rate = sum(example.label == "fake" for example in trial.examples) / len(trial.examples)
    return lambda item: Prediction("fake" if rate > 0.5 else "real", rate)


def tfidf(trial: Trial) -> Predictor:
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression

    words = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True, token_pattern=r"\w+")
    model = LogisticRegression(C=10, class_weight="balanced").fit(
        words.fit_transform([example.item.article for example in trial.examples]),
        [example.label == "fake" for example in trial.examples],
    )

    def predict(item: NewsItem) -> Prediction:
        p_fake = float(model.predict_proba(words.transform([item.article]))[0, 1])
        return Prediction("fake" if p_fake > 0.5 else "real", p_fake)

    return predict


def bare_llm(trial: Trial) -> Predictor:
    """Section 5.1.3: the LLM alone, with six random examples."""

    def predict(item: NewsItem) -> Prediction:
        try:
            opinion = trial.parts.determination.from_examples(item, trial.random_examples(item, 3))
        except StepError as error:
            return Prediction("error", cause=str(error))
        return Prediction(opinion.verdict, opinion.p_fake)

    return predict


def inside_only(trial: Trial) -> Predictor:
    """Its steps are called in turn, as the graph would take longer than the classifier."""
    steps = trial.steps()
    inside = steps.inside
    assert inside is not None

    def predict(item: NewsItem) -> Prediction:
        concepts = steps.find_concepts(item)
        try:
            opinion = inside.determine(item, inside.judge_examples(concepts, inside.find_examples(item, concepts)))
        except StepError as error:
            return Prediction("error", cause=str(error))
        return Prediction(opinion.verdict, opinion.p_fake, fake_rate=getattr(opinion, "fake_rate", None))

    return predict


def outside_only(trial: Trial) -> Predictor:
    return _graph(replace(trial.steps(), inside=None))


def _ablation(*, inside: bool, outside: bool) -> Callable[[Trial], Predictor]:
    def build(trial: Trial) -> Predictor:
        settings = trial.parts.settings
        steps = trial.steps()
        steps = replace(steps, arbitrate=steps.arbitrate_in_ablations or steps.arbitrate)

        def any_examples(item: NewsItem, concepts: Sequence[str]) -> list[Neighbour]:
            return trial.random_examples(item, settings.kept_examples)

        def any_documents(claims: Sequence[Claim], found: Sequence[Evidence]) -> list[JudgedEvidence]:
            return trial.pick(quoted(found), settings.kept_documents, found[0].text)

        if inside and steps.inside:
            chance = replace(steps.inside, find_examples=any_examples, judge_examples=lambda _, found: list(found))
            steps = replace(steps, inside=chance)
        if outside:
            steps = replace(steps, outside=replace(steps.outside, judge_evidence=any_documents))
        return _graph(steps)

    return build


@dataclass(frozen=True)
class Variant:
    build: Callable[[Trial], Predictor]
    needs_examples: bool = True
    reads_examples: bool = True
    by_chance: bool = False
    needs_neighbours: bool = False


VARIANTS = {
    "majority": Variant(majority, needs_examples=False),
    "tfidf": Variant(tfidf),
    "llm": Variant(bare_llm, by_chance=True),
    "inside": Variant(inside_only),
    "outside": Variant(outside_only, needs_examples=False, reads_examples=False),
    "full": Variant(lambda trial: _graph(trial.steps()), needs_examples=False),
    # Only the paper's inside branch decides from the few examples that it retrieved.
    "ablate-inside": Variant(_ablation(inside=True, outside=False), by_chance=True, needs_neighbours=True),
    "ablate-outside": Variant(_ablation(inside=False, outside=True), needs_examples=False, by_chance=True),
    "ablate-both": Variant(_ablation(inside=True, outside=True), by_chance=True, needs_neighbours=True),
}


def choose_variants(names: Sequence[str], *, preset: Preset, has_examples: bool) -> dict[str, Variant]:
    chosen = {}
    for name in map(str.lower, names):
        if name not in VARIANTS:
            raise InputError(f"There is no variant {name!r}; choose from {', '.join(VARIANTS)}.")
        if VARIANTS[name].needs_examples and not has_examples:
            raise InputError(f"The variant {name} needs examples; give --train.")
        if VARIANTS[name].needs_neighbours and not preset.decides_from_neighbours:
            raise InputError(f"The variant {name} changes a step that only the paper has; pass --preset paper.")
        chosen[name] = VARIANTS[name]
    return chosen
