"""What each preset puts behind the nodes."""

from typing import Any

from dkfnd.graph.options import Options
from dkfnd.graph.parts import Parts
from dkfnd.item import NewsItem
from dkfnd.nodes.steps import InsideSteps, OutsideSteps, Steps
from dkfnd.tools import journal
from dkfnd.tools.arbiter import weigh_sides
from dkfnd.tools.claims.finder import ClaimFinder
from dkfnd.tools.claims.reading import Reader
from dkfnd.tools.claims.relevance import RelevanceJudge
from dkfnd.tools.claims.verdict import ClaimDetermination
from dkfnd.tools.claims.verifier import ByRuling, ByScores, ClaimVerifier
from dkfnd.tools.claims.weights import Weights
from dkfnd.tools.concepts import LlmConcepts, SalientConcepts
from dkfnd.tools.evidence_judge import GraphEvidenceJudge, SearchOrder
from dkfnd.tools.examples.current import Examples
from dkfnd.tools.examples.datastore import Datastore
from dkfnd.tools.examples.judge import LlmExampleJudge
from dkfnd.tools.examples.resemblance import Resemblance
from dkfnd.tools.kg.plausibility import GraphPlausibility
from dkfnd.tools.llm.cached import cached
from dkfnd.tools.search.investigation import ClaimSearch, ConceptSearch


def steps_for(**options: Any) -> Steps:
    given = Options.of(**options)
    return build_steps(Parts(given), given.examples)


def build_steps(parts: Parts, examples: Examples | None) -> Steps:
    return {"paper": _paper, "default": _default}[parts.settings.preset](parts, examples)


def _paper(parts: Parts, examples: Examples | None) -> Steps:
    settings = parts.settings
    ranked = LlmConcepts(parts.mentions, parts.llm, settings.concepts, parts.item_tokens)

    def concepts(item: NewsItem) -> list[str]:
        if settings.fake_rate != 0.5:
            journal.note("--fake-rate has no effect on the paper preset, whose probabilities are not calibrated.")
        # With nothing to retrieve, concepts are only shown, which is not worth an LLM call.
        return (ranked if examples or parts.sources else SalientConcepts(parts.mentions, settings.concepts))(item)

    inside = None
    if examples:
        remembered = LlmConcepts(parts.mentions, cached(parts.llm, parts.cache), settings.concepts, parts.item_tokens)
        inside = InsideSteps(
            Datastore(examples, remembered, parts.encoder.first_token, settings.neighbours),
            LlmExampleJudge(parts.llm, settings.kept_examples, parts.item_tokens),
            parts.determination.from_examples,
        )
    judge: SearchOrder | GraphEvidenceJudge
    if parts.linker:
        judge = GraphEvidenceJudge(parts.mentions, parts.llm, parts.linker, settings.kept_documents, parts.item_tokens)
    elif parts.graph:
        judge = SearchOrder(settings.kept_documents, "The knowledge graph has no names (import it with --aliases)")
    else:
        judge = SearchOrder(settings.kept_documents, "No knowledge graph is set (--kg)")
    search = ConceptSearch(parts.screen, settings.documents)
    outside = OutsideSteps(parts.sources, None, search, judge, parts.determination.from_evidence)
    models = parts.models(with_examples=examples is not None)
    return Steps("paper", models, concepts, inside, outside, parts.determination.from_opinions, parts.read_link)


def _default(parts: Parts, examples: Examples | None) -> Steps:
    settings = parts.settings
    inside = None
    if examples:
        resemblance = Resemblance(
            examples,
            parts.features,
            parts.background,
            neighbours=settings.neighbours,
            kept=settings.kept_examples,
            fake_rate=settings.fake_rate,
            force=settings.force,
        )
        inside = InsideSteps(resemblance.find, resemblance.judge, resemblance.determine)
    outside = OutsideSteps(
        parts.sources,
        ClaimFinder(settings.claims, settings.force),
        ClaimSearch(parts.screen, settings.documents),
        RelevanceJudge(parts.reranker, GraphPlausibility(parts.linker) if parts.linker else None),
        _claim_determination(parts),
    )
    models, concepts = (
        parts.models(with_examples=examples is not None),
        SalientConcepts(parts.mentions, settings.concepts),
    )
    return Steps("default", models, concepts, inside, outside, weigh_sides, parts.read_link)


def _claim_determination(parts: Parts) -> ClaimDetermination:
    weights, force = Weights.bundled(), parts.settings.force
    weigh = ByScores(weights, parts.odds_of_no, force) if parts.odds_of_no else ByRuling(parts.llm, weights)
    used = {parts.entailment.name, parts.reranker.name, *([parts.llm.name] if parts.odds_of_no else [])}
    others = " or ".join(sorted(used - {weights.entailment, weights.reranker, weights.llm}))
    caveat = f"The evidence's probabilities were not calibrated on {others}, so they are rough." if others else ""
    return ClaimDetermination(ClaimVerifier(Reader(parts.entailment), weigh, force), force, caveat)
