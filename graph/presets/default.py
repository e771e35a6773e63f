"""The default preset: a calibrated classifier inside, and each claim against its sources outside."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from dkfnd.graph.parts import Defaults, Parts
from dkfnd.graph.presets.preset import Preset
from dkfnd.item import NewsItem
from dkfnd.nodes.steps import InsideSteps, OutsideSteps, Steps
from dkfnd.report import Claim, JudgedEvidence
from dkfnd.settings import Settings
from dkfnd.tools.claims.extraction import LlmExtraction
from dkfnd.tools.claims.finder import ClaimFinder
from dkfnd.tools.claims.kinds import KINDS, QUICK_KINDS, KindReader
from dkfnd.tools.claims.sentences import SentenceReader
from dkfnd.tools.claims.stance import STANCES, StanceReader
from dkfnd.tools.evidence.investigation import ClaimSearch
from dkfnd.tools.evidence.pages import PageReader
from dkfnd.tools.evidence.pooling import Weights
from dkfnd.tools.evidence.reading import Reader
from dkfnd.tools.evidence.relevance import RelevanceJudge
from dkfnd.tools.evidence.ruling import ByRuling
from dkfnd.tools.evidence.verifier import ByPooling, ClaimVerifier, Weigh
from dkfnd.tools.examples.given import Examples
from dkfnd.tools.factchecks.matching import Matcher
from dkfnd.tools.factchecks.ranking import MatchWeights, Ranker, chance
from dkfnd.tools.factchecks.ratings import RATINGS, RatingReader
from dkfnd.tools.factchecks.retrieval import CANDIDATES, as_told
from dkfnd.tools.kg.plausibility import GraphPlausibility
from dkfnd.tools.models.mentions import SalientConcepts
from dkfnd.tools.models.pairs import CrossEncoder
from dkfnd.tools.models.probes import Classifier
from dkfnd.tools.readers.reviews import Review
from dkfnd.tools.resemblance.inside import Resemblance
from dkfnd.tools.verdict.determination import ClaimDetermination
from dkfnd.tools.verdict.sides import weigh_sides

_DEFAULTS = Defaults(
    llm="hf:HuggingFaceTB/SmolLM2-1.7B-Instruct",
    encoder="FacebookAI/roberta-base",
    embeddings="sentence-transformers/all-MiniLM-L6-v2",
    search=("wikipedia", "web", "archive"),
    local_item_tokens=256,
    served_item_tokens=1024,
)


def _own_models(settings: Settings) -> dict[str, str]:
    return {"entailment": settings.entailment, "reranker": settings.reranker}


@dataclass(frozen=True)
class Readers:
    """The cross-encoders, with the probes on them."""

    kinds: KindReader
    quick_kinds: KindReader
    stances: StanceReader
    ratings: RatingReader
    checks: Ranker

    @classmethod
    def of(cls, parts: Parts) -> "Readers":
        settings, cache = parts.settings, parts.cache if parts.replay else None
        entailment = CrossEncoder(settings.entailment, "DKFND_ENTAILMENT", settings.device, settings.int8, cache)
        reranker = CrossEncoder(settings.reranker, "DKFND_RERANKER", settings.device, settings.int8, cache)
        multilingual = CrossEncoder(settings.multilingual, "DKFND_MULTILINGUAL", settings.device, settings.int8, cache)
        return cls(
            KindReader(Classifier(KINDS, entailment, parts.cache)),
            KindReader(Classifier(QUICK_KINDS, reranker, parts.cache)),
            StanceReader(Classifier(STANCES, entailment, parts.cache)),
            RatingReader(Classifier(RATINGS, multilingual, parts.cache)),
            Ranker(reranker, parts.sentences, MatchWeights.bundled()),
        )


def _steps(parts: Parts, examples: Examples | None) -> Steps:
    readers = Readers.of(parts)

    def load_models() -> None:
        for read in (readers.quick_kinds, readers.kinds) if parts.sources else ():
            read(["The bridge opened in 1932."])

    llm = {} if parts.llm_is_local else {"llm": parts.llm.name}
    of_examples = {"encoder": parts.encoder.name, "embeddings": parts.sentences.name} if examples else {}
    return Steps(
        preset="default",
        models=llm | _own_models(parts.settings) | of_examples | parts.graph_models,
        find_concepts=SalientConcepts(parts.mentions, parts.settings.concepts),
        inside=_inside(parts, examples) if examples else None,
        outside=outside_steps(parts, readers),
        arbitrate=weigh_sides,
        read_link=parts.read_link,
        as_meant=parts.as_meant,
        load_models=load_models,
    )


def _inside(parts: Parts, examples: Examples) -> InsideSteps:
    settings = parts.settings
    resemblance = Resemblance(
        examples,
        parts.features,
        parts.background,
        neighbours=settings.neighbours,
        kept=settings.kept_examples,
        fake_rate=settings.fake_rate,
        force=settings.force,
    )
    return InsideSteps(resemblance.find, resemblance.judge, resemblance.determine, examples)


def claim_finder(parts: Parts) -> ClaimFinder:
    readers, settings = Readers.of(parts), parts.settings
    sentences = SentenceReader(parts.parser, readers.kinds, readers.quick_kinds)
    return ClaimFinder(sentences, readers.stances, settings.claims, settings.force)


def search_archive(parts: Parts, text: str, most: int) -> list[dict[str, Any]]:
    """The nearest reviews, each with its `id` and `score`."""
    told = as_told(NewsItem.of(text), "")
    matches = Readers.of(parts).checks(told, parts.archive.nearest(told, most=max(most, CANDIDATES)))
    reviews = ((Review(claim=check.text, **check.model_dump()), odds) for check, odds in matches[:most])
    return [{"id": review.id, **review.model_dump(), "score": round(chance(odds), 4)} for review, odds in reviews]


def outside_steps(parts: Parts, readers: Readers, weights: Weights | None = None) -> OutsideSteps:
    """A served LLM words the claims and rules on them. A local one is too small to do better than the probes."""
    settings, weights, read = parts.settings, weights or Weights.bundled(), Reader(readers.stances, readers.quick_kinds)
    pages = PageReader(
        parts.read_link, parts.sites, parts.screen, parts.engines, settings.pages, settings.pages_seconds
    )
    search = ClaimSearch(parts.screen, settings.documents, pages)
    plausibility = GraphPlausibility(parts.linker) if parts.linker else None
    judge = RelevanceJudge(readers.quick_kinds.classifier.encoder, readers.quick_kinds, parts.sites, plausibility)

    def search_again(item: NewsItem, claim: Claim) -> Sequence[JudgedEvidence]:
        return judge([claim], search.once_more(parts.sources, item, claim))

    weigh: Weigh = ByPooling(weights)
    extraction = None
    if not parts.llm_is_local:
        weigh = ByRuling(parts.llm, weights, read, search_again if parts.sources else None)
        extraction = LlmExtraction(parts.llm, readers.stances, parts.item_tokens)
    others = " or ".join(sorted({*_own_models(settings).values()} - {weights.entailment, weights.reranker}))
    caveat = f"The evidence's probabilities were not calibrated on {others}, so they are rough." if others else ""
    verify = ClaimVerifier(read, weigh, settings.force)
    return OutsideSteps(
        parts.sources,
        replace(claim_finder(parts), extraction=extraction),
        search,
        judge,
        ClaimDetermination(verify, parts.sites, readers.ratings, settings.force, caveat),
        Matcher(readers.checks, readers.stances, readers.ratings, parts.sites),
    )


PRESET = Preset(_DEFAULTS, _steps, _own_models)
