"""What each preset puts behind the nodes."""

from collections.abc import Callable
from typing import Any

from dkfnd.graph.options import Options
from dkfnd.graph.parts import Parts
from dkfnd.item import NewsItem
from dkfnd.nodes.steps import InsideSteps, OutsideSteps, Steps
from dkfnd.tools import journal
from dkfnd.tools.concepts import LlmConcepts, SalientConcepts
from dkfnd.tools.evidence_judge import GraphEvidenceJudge, SearchOrder
from dkfnd.tools.examples.current import Examples
from dkfnd.tools.examples.datastore import Datastore
from dkfnd.tools.examples.judge import LlmExampleJudge
from dkfnd.tools.examples.resemblance import Resemblance
from dkfnd.tools.llm.cached import cached

FindConcepts = Callable[[NewsItem], list[str]]


def steps_for(**options: Any) -> Steps:
    given = Options.of(**options)
    return build_steps(Parts(given), given.examples)


def build_steps(parts: Parts, examples: Examples | None) -> Steps:
    concepts, inside = {"paper": _paper, "default": _default}[parts.settings.preset](parts, examples)
    return Steps(
        preset=parts.settings.preset,
        models=parts.models(with_examples=examples is not None),
        find_concepts=concepts,
        inside=inside,
        outside=_outside(parts),
        arbitrate=parts.determination.from_opinions,
    )


def _paper(parts: Parts, examples: Examples | None) -> tuple[FindConcepts, InsideSteps | None]:
    settings = parts.settings
    ranked = LlmConcepts(parts.mentions, parts.llm, settings.concepts, parts.item_tokens)

    def concepts(item: NewsItem) -> list[str]:
        if settings.fake_rate != 0.5:
            journal.note("--fake-rate has no effect on the paper preset, whose probabilities are not calibrated.")
        # With nothing to retrieve, concepts are only shown, which is not worth an LLM call.
        return (ranked if examples or parts.sources else SalientConcepts(parts.mentions, settings.concepts))(item)

    if examples is None:
        return concepts, None
    remembered = LlmConcepts(parts.mentions, cached(parts.llm, parts.cache), settings.concepts, parts.item_tokens)
    return concepts, InsideSteps(
        Datastore(examples, remembered, parts.encoder.first_token, settings.neighbours),
        LlmExampleJudge(parts.llm, settings.kept_examples, parts.item_tokens),
        parts.determination.from_examples,
    )


def _default(parts: Parts, examples: Examples | None) -> tuple[FindConcepts, InsideSteps | None]:
    settings = parts.settings
    concepts = SalientConcepts(parts.mentions, settings.concepts)
    if examples is None:
        return concepts, None
    resemblance = Resemblance(
        examples,
        parts.features,
        parts.background,
        neighbours=settings.neighbours,
        kept=settings.kept_examples,
        fake_rate=settings.fake_rate,
        force=settings.force,
    )
    return concepts, InsideSteps(resemblance.find, resemblance.judge, resemblance.determine)


def _outside(parts: Parts) -> OutsideSteps:
    keep = parts.settings.kept_documents
    judge: SearchOrder | GraphEvidenceJudge
    if parts.linker:
        judge = GraphEvidenceJudge(parts.mentions, parts.llm, parts.linker, keep, parts.item_tokens)
    elif parts.graph:
        judge = SearchOrder(keep, "The knowledge graph has no names (import it with --aliases)")
    else:
        judge = SearchOrder(keep, "No knowledge graph is set (--kg)")
    return OutsideSteps(parts.sources, parts.settings.documents, judge, parts.determination.from_evidence)
