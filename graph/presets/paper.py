"""The paper's system, with the models of section 5.1.2."""

from dataclasses import replace

from dkfnd.graph.parts import Defaults, Parts
from dkfnd.graph.presets.preset import Preset
from dkfnd.item import NewsItem
from dkfnd.nodes.steps import InsideSteps, OutsideSteps, Steps
from dkfnd.prompts.determine import VerdictPrompts
from dkfnd.tools.claims.finder import Assertions
from dkfnd.tools.examples.given import Examples
from dkfnd.tools.llm.cached import cached
from dkfnd.tools.models.mentions import SalientConcepts
from dkfnd.tools.paper.bias import Bias
from dkfnd.tools.paper.concept_search import ConceptSearch
from dkfnd.tools.paper.concepts import LlmConcepts
from dkfnd.tools.paper.datastore import Datastore
from dkfnd.tools.paper.determination import LlmDetermination
from dkfnd.tools.paper.evidence_judge import GraphEvidenceJudge, SearchOrder
from dkfnd.tools.paper.example_judge import LlmExampleJudge
from dkfnd.tools.runtime import journal

_DEFAULTS = Defaults(
    llm="hf:HuggingFaceH4/zephyr-7b-beta",
    encoder="microsoft/deberta-base",
    embeddings="sentence-transformers/all-mpnet-base-v2",
    search=("serpapi",),
    local_item_tokens=256,
    served_item_tokens=256,
)


def _steps(parts: Parts, examples: Examples | None) -> Steps:
    settings = parts.settings
    ranked = LlmConcepts(parts.mentions, parts.llm, settings.concepts, parts.item_tokens)

    remembering, prompts = cached(parts.llm, parts.cache), VerdictPrompts(parts.item_tokens)
    bias = Bias(remembering, prompts, examples, settings.kept_examples) if examples else None
    determination = replace(parts.determination, bias=bias)

    def load_models() -> None:
        parts.load_llm()
        for measure in (bias.inside, bias.outside, bias.arbiter) if bias else ():
            measure()

    def concepts(item: NewsItem) -> list[str]:
        if settings.fake_rate != 0.5:
            journal.note("--fake-rate has no effect on the paper preset, whose probabilities are not calibrated.")
        # With nothing to retrieve, concepts are only shown, which is not worth an LLM call.
        return (ranked if examples or parts.sources else SalientConcepts(parts.mentions, settings.concepts))(item)

    return Steps(
        preset="paper",
        models={"llm": parts.llm.name} | ({"encoder": parts.encoder.name} if examples else {}) | parts.graph_models,
        find_concepts=concepts,
        inside=_inside(parts, examples, determination) if examples else None,
        outside=_outside(parts, determination),
        inside_reason="llm",
        arbitrate=determination.from_opinions,
        arbitrate_in_ablations=replace(determination, simplified=True).from_opinions,
        read_link=parts.read_link,
        as_meant=parts.as_meant,
        load_models=load_models,
    )


def _inside(parts: Parts, examples: Examples, determination: LlmDetermination) -> InsideSteps:
    settings = parts.settings
    remembered = LlmConcepts(parts.mentions, cached(parts.llm, parts.cache), settings.concepts, parts.item_tokens)
    return InsideSteps(
        Datastore(examples, remembered, parts.encoder.first_token, settings.neighbours, parts.concurrency),
        LlmExampleJudge(parts.llm, settings.kept_examples, parts.item_tokens),
        determination.from_examples,
        examples,
    )


def _outside(parts: Parts, determination: LlmDetermination) -> OutsideSteps:
    kept = parts.settings.kept_documents
    judge: SearchOrder | GraphEvidenceJudge
    if parts.linker:
        judge = GraphEvidenceJudge(parts.mentions, parts.llm, parts.linker, kept, parts.item_tokens)
    elif parts.knowledge_graph:
        judge = SearchOrder(kept, "The knowledge graph has no names (import it with --aliases)")
    else:
        judge = SearchOrder(kept, "No knowledge graph is set (--kg)")
    search = ConceptSearch(parts.screen, parts.settings.documents)
    # The item is judged as a whole.
    return OutsideSteps(parts.sources, lambda item: Assertions([], []), search, judge, determination.from_evidence)


PRESET = Preset(_DEFAULTS, _steps, decides_from_neighbours=True, uses_a_local_llm=True)
