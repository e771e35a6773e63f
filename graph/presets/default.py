"""The default preset: a calibrated classifier inside, and each claim against its sources outside."""

from dkfnd.graph.parts import Defaults, Parts
from dkfnd.graph.presets.preset import Preset
from dkfnd.nodes.steps import InsideSteps, OutsideSteps, Steps
from dkfnd.settings import Settings
from dkfnd.tools.claims.finder import ClaimFinder
from dkfnd.tools.evidence.investigation import ClaimSearch
from dkfnd.tools.evidence.reading import Reader
from dkfnd.tools.evidence.relevance import RelevanceJudge
from dkfnd.tools.evidence.verifier import ByRuling, ByScores, ClaimVerifier
from dkfnd.tools.evidence.weights import Weights
from dkfnd.tools.examples.given import Examples
from dkfnd.tools.kg.plausibility import GraphPlausibility
from dkfnd.tools.models.mentions import SalientConcepts
from dkfnd.tools.models.pairs import PairScorer
from dkfnd.tools.resemblance.inside import Resemblance
from dkfnd.tools.verdict.findings import ClaimDetermination
from dkfnd.tools.verdict.sides import weigh_sides

_DEFAULTS = Defaults(
    llm="hf:HuggingFaceTB/SmolLM2-1.7B-Instruct",
    encoder="FacebookAI/roberta-base",
    embeddings="sentence-transformers/all-MiniLM-L6-v2",
    search=("wikipedia",),
    local_item_tokens=256,
    served_item_tokens=1024,
)


def _own_models(settings: Settings) -> dict[str, str]:
    return {"entailment": settings.entailment, "reranker": settings.reranker}


def scorer(parts: Parts, role: str) -> PairScorer:
    settings, cache = parts.settings, parts.cache if parts.replay else None
    return PairScorer(_own_models(settings)[role], f"DKFND_{role.upper()}", settings.device, settings.int8, cache)


def _steps(parts: Parts, examples: Examples | None) -> Steps:
    def load_models() -> None:
        for role in _own_models(parts.settings) if parts.sources else ():
            scorer(parts, role)([("The bridge opened in 1932.",) * 2])

    of_examples = {"encoder": parts.encoder.name, "embeddings": parts.sentences.name} if examples else {}
    return Steps(
        preset="default",
        models={"llm": parts.llm.name} | _own_models(parts.settings) | of_examples | parts.graph_models,
        find_concepts=SalientConcepts(parts.mentions, parts.settings.concepts),
        inside=_inside(parts, examples) if examples else None,
        outside=_outside(parts),
        arbitrate=weigh_sides,
        read_link=parts.read_link,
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
    return InsideSteps(resemblance.find, resemblance.judge, resemblance.determine)


def _outside(parts: Parts) -> OutsideSteps:
    settings, weights, force = parts.settings, Weights.bundled(), parts.settings.force
    weigh = ByScores(weights, parts.odds_of_no, force) if parts.odds_of_no else ByRuling(parts.llm, weights)
    used = {*_own_models(settings).values(), *([parts.llm.name] if parts.odds_of_no else [])}
    others = " or ".join(sorted(used - {weights.entailment, weights.reranker, weights.llm}))
    caveat = f"The evidence's probabilities were not calibrated on {others}, so they are rough." if others else ""
    return OutsideSteps(
        parts.sources,
        ClaimFinder(settings.claims, settings.force),
        ClaimSearch(parts.screen, settings.documents),
        RelevanceJudge(scorer(parts, "reranker"), GraphPlausibility(parts.linker) if parts.linker else None),
        ClaimDetermination(ClaimVerifier(Reader(scorer(parts, "entailment")), weigh, force), force, caveat),
    )


PRESET = Preset(_DEFAULTS, _steps, _own_models)
