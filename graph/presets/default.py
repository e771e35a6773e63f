"""The default preset: a calibrated classifier inside, and each claim against its sources outside."""

import threading
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from dkfnd.graph.parts import Defaults, Parts
from dkfnd.graph.presets.preset import Preset
from dkfnd.item import NewsItem
from dkfnd.nodes.steps import InsideSteps, OutsideSteps, Steps
from dkfnd.report import Claim, JudgedEvidence
from dkfnd.settings import Settings
from dkfnd.tools.claims.extraction import LlmExtraction
from dkfnd.tools.claims.finder import ClaimFinder
from dkfnd.tools.claims.sentences import SentenceReader
from dkfnd.tools.evidence.investigation import ClaimSearch
from dkfnd.tools.evidence.pages import PageReader
from dkfnd.tools.evidence.pooling import Weights
from dkfnd.tools.evidence.reading import Reader
from dkfnd.tools.evidence.relevance import RelevanceJudge
from dkfnd.tools.evidence.ruling import ByRuling
from dkfnd.tools.evidence.verifier import ByPooling, ClaimVerifier, Weigh
from dkfnd.tools.examples.given import Examples
from dkfnd.tools.factchecks.matching import Matcher
from dkfnd.tools.factchecks.ranking import MatchWeights, Ranker, chance, ranked
from dkfnd.tools.factchecks.retrieval import CANDIDATES, as_told
from dkfnd.tools.kg.plausibility import GraphPlausibility
from dkfnd.tools.models.mentions import SalientConcepts
from dkfnd.tools.readers.reviews import Review
from dkfnd.tools.text.languages import ByLanguage, language_of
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


def _steps(parts: Parts, examples: Examples | None) -> Steps:
    def load_models() -> None:
        for read in (parts.readers.quick_kinds, parts.readers.kinds) if parts.sources else ():
            read.english(["The bridge opened in 1932."])

    llm = {} if parts.llm_is_local else {"llm": parts.llm.name}
    inside, of_examples = _inside(parts, examples) if examples else (None, {})
    return Steps(
        preset="default",
        models=llm | _own_models(parts.settings) | of_examples | parts.graph_models,
        find_concepts=SalientConcepts(parts.mentions, parts.settings.concepts),
        inside=inside,
        outside=outside_steps(parts),
        arbitrate=weigh_sides,
        read_link=parts.read_link,
        as_meant=parts.as_meant,
        load_models=load_models,
    )


def _inside(parts: Parts, examples: Examples) -> tuple[InsideSteps, dict[str, str]]:
    from dkfnd.graph.presets.examples import inside_steps

    return inside_steps(parts, examples)


def claim_finder(parts: Parts) -> ClaimFinder:
    readers, settings = parts.readers, parts.settings
    sentences = SentenceReader(parts.parser, readers.kinds, readers.quick_kinds)
    return ClaimFinder(sentences, readers.stances, readers.forms, settings.claims, settings.force)


def matcher(parts: Parts) -> Matcher:
    readers, sentences, weights = parts.readers, parts.sentences, MatchWeights.bundled()
    rankers = ByLanguage(
        Ranker(readers.rerankers.english, sentences.english, weights.english),
        Ranker(readers.rerankers.other, sentences.other, weights.other),
    )
    return Matcher(rankers, readers.stances, readers.ratings, parts.sites)


def search_archive(parts: Parts, text: str, most: int) -> list[dict[str, Any]]:
    """The nearest reviews, each with its `id` and `score`."""
    told = as_told(NewsItem.of(text), "")
    nearest = parts.archive.nearest(told, most=max(most, CANDIDATES))
    matches = ranked(matcher(parts).rankers, told, language_of(told), nearest)
    reviews = ((Review(claim=check.text, **check.model_dump()), odds) for check, odds in matches[:most])
    return [{"id": review.id, **review.model_dump(), "score": round(chance(odds), 4)} for review, odds in reviews]


def outside_steps(parts: Parts) -> OutsideSteps:
    """A served LLM words the claims and rules on them. A local one is too small to do better than the probes."""
    settings, readers, weights = parts.settings, parts.readers, Weights.bundled()
    read = Reader(readers.stances, readers.quick_kinds, thorough=not parts.llm_is_local)
    pages = PageReader(
        parts.read_link, parts.sites, parts.screen, parts.engines, settings.pages, settings.pages_seconds
    )
    search = ClaimSearch(parts.screen, settings.documents, pages)
    plausibility = GraphPlausibility(parts.linker) if parts.linker else None
    judge = RelevanceJudge(readers.rerankers, readers.quick_kinds, parts.sites, plausibility)

    def search_again(item: NewsItem, claim: Claim) -> Sequence[JudgedEvidence]:
        return judge([claim], search.once_more(parts.sources, item, claim))

    weigh: Weigh = ByPooling(weights)
    extraction = None
    if not parts.llm_is_local:
        turns = threading.Semaphore(parts.concurrency)
        weigh = ByRuling(parts.llm, turns, weights, read, search_again if parts.sources else None)
        extraction = LlmExtraction(parts.llm, readers.stances, parts.item_tokens)
    calibrated = {name for side in (weights.english, weights.other) for name in (side.entailment, side.reranker)}
    in_use = {*_own_models(settings).values(), settings.multilingual, settings.multilingual_reranker}
    others = " or ".join(sorted(in_use - calibrated))
    caveat = f"The evidence's probabilities were not calibrated on {others}, so they are rough." if others else ""
    verify = ClaimVerifier(read, weigh, settings.force)
    return OutsideSteps(
        parts.sources,
        replace(claim_finder(parts), extraction=extraction),
        search,
        judge,
        ClaimDetermination(verify, parts.sites, readers.ratings, settings.force, caveat),
        matcher(parts),
    )


PRESET = Preset(_DEFAULTS, _steps, _own_models)
