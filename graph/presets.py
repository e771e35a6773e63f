"""What each preset puts behind the nodes. Building the steps loads no model."""

from dataclasses import dataclass, replace

from dkfnd.graph.options import Options
from dkfnd.nodes.steps import InsideSteps, OutsideSteps, Steps
from dkfnd.tools.cache import Cache
from dkfnd.tools.concepts import LlmConcepts, SalientConcepts
from dkfnd.tools.datastore import Datastore
from dkfnd.tools.determination import LlmDetermination
from dkfnd.tools.embeddings import SentenceVectors
from dkfnd.tools.encoder import FirstTokenEncoder
from dkfnd.tools.evidence_judge import GraphEvidenceJudge, SearchOrder
from dkfnd.tools.example_judge import LlmExampleJudge
from dkfnd.tools.kg.linking import Linker
from dkfnd.tools.kg.store import KnowledgeGraph
from dkfnd.tools.llm.choice import open_llm
from dkfnd.tools.mentions import Mentions
from dkfnd.tools.search.choice import open_sources


@dataclass(frozen=True)
class Preset:
    llm: str
    encoder: str
    embeddings: str
    search: tuple[str, ...]
    item_tokens: int
    certainty: float


PRESETS = {
    "paper": Preset(
        llm="hf:HuggingFaceH4/zephyr-7b-beta",
        encoder="microsoft/deberta-base",
        embeddings="sentence-transformers/all-mpnet-base-v2",
        search=("serpapi",),
        item_tokens=256,
        certainty=0.0,
    ),
    "default": Preset(
        llm="hf:HuggingFaceTB/SmolLM2-1.7B-Instruct",
        encoder="FacebookAI/roberta-base",
        embeddings="sentence-transformers/all-MiniLM-L6-v2",
        search=("wikipedia",),
        item_tokens=256,
        certainty=0.9,
    ),
}


def build_steps(options: Options) -> Steps:
    settings = options.settings
    preset = PRESETS[settings.preset]
    tokens = settings.item_tokens or preset.item_tokens
    cache, mentions = Cache(settings.home), Mentions(settings.spacy_model)
    llm = open_llm(options.llm or settings.llm or preset.llm, settings)
    names = preset.search if settings.search is None else settings.search
    sources = [*options.sources, *open_sources(names, settings)]
    ranked_concepts = LlmConcepts(mentions, llm, settings.concepts, tokens)
    determination = LlmDetermination(llm, tokens, 0.0 if settings.force else preset.certainty)
    models = {"llm": llm.name}

    inside = None
    if options.examples:
        encoder = FirstTokenEncoder(settings.encoder or preset.encoder, settings.device)
        models["encoder"] = encoder.name
        inside = InsideSteps(
            Datastore(options.examples, replace(ranked_concepts, cache=cache), encoder, settings.neighbours),
            LlmExampleJudge(llm, settings.kept_examples, tokens),
            determination.from_examples,
        )

    keep = settings.kept_documents
    judge: SearchOrder | GraphEvidenceJudge
    if settings.kg is None:
        judge = SearchOrder(keep, "No knowledge graph is set (--kg)")
    elif not (graph := KnowledgeGraph(settings.kg)).has_names:
        judge = SearchOrder(keep, "The knowledge graph has no names (import it with --aliases)")
    else:
        sentences = SentenceVectors(
            options.embeddings or settings.embeddings or preset.embeddings, settings.device, cache
        )
        models |= {"embeddings": sentences.name, "kg": settings.kg.resolve().name}
        judge = GraphEvidenceJudge(mentions, llm, Linker(graph, sentences), keep, tokens)

    return Steps(
        preset=settings.preset,
        models=models,
        # With nothing to retrieve, concepts are only shown, which is not worth an LLM call.
        find_concepts=ranked_concepts if inside or sources else SalientConcepts(mentions, settings.concepts),
        inside=inside,
        outside=OutsideSteps(sources, settings.documents, judge, determination.from_evidence),
        arbitrate=determination.from_opinions,
    )
