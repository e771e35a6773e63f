"""The models and sources that the settings name, opened once. Opening them loads no model."""

from dataclasses import dataclass
from functools import cache, cached_property

from dkfnd.graph.options import Options
from dkfnd.tools.cache import Cache
from dkfnd.tools.determination import LlmDetermination
from dkfnd.tools.embeddings import SentenceVectors
from dkfnd.tools.encoder import Encoder
from dkfnd.tools.examples.background import Background
from dkfnd.tools.examples.features import FeatureReader
from dkfnd.tools.kg.linking import Linker
from dkfnd.tools.kg.store import KnowledgeGraph
from dkfnd.tools.llm.cached import cached
from dkfnd.tools.llm.choice import open_llm
from dkfnd.tools.llm.local import LocalModel
from dkfnd.tools.mentions import Mentions
from dkfnd.tools.search.choice import open_sources


@dataclass(frozen=True)
class Defaults:
    """What a preset uses for each setting that is left open."""

    llm: str
    encoder: str
    embeddings: str
    search: tuple[str, ...]
    local_item_tokens: int
    served_item_tokens: int
    certainty: float | None


DEFAULTS = {
    "paper": Defaults(
        llm="hf:HuggingFaceH4/zephyr-7b-beta",
        encoder="microsoft/deberta-base",
        embeddings="sentence-transformers/all-mpnet-base-v2",
        search=("serpapi",),
        local_item_tokens=256,
        served_item_tokens=256,
        certainty=None,
    ),
    "default": Defaults(
        llm="hf:HuggingFaceTB/SmolLM2-1.7B-Instruct",
        encoder="FacebookAI/roberta-base",
        embeddings="sentence-transformers/all-MiniLM-L6-v2",
        search=("wikipedia",),
        local_item_tokens=256,
        served_item_tokens=1024,
        # The small default model has given "real" 95% on a claim that its evidence refuted.
        certainty=0.99,
    ),
}


class Parts:
    """With `replay`, as in an evaluation, every vector, web search and LLM reply is cached."""

    def __init__(self, options: Options, *, replay: bool = False) -> None:
        self.settings = settings = options.settings
        defaults = DEFAULTS[settings.preset]
        self.cache = Cache(settings.home)
        self.mentions = Mentions(settings.spacy_model, self.cache if replay else None)

        llm = open_llm(options.llm or settings.llm or defaults.llm, settings)
        self.llm = cached(llm, self.cache) if replay else llm
        usual_tokens = defaults.local_item_tokens if isinstance(llm, LocalModel) else defaults.served_item_tokens
        self.item_tokens = settings.item_tokens or usual_tokens
        certainty = None if settings.force else defaults.certainty
        self.determination = LlmDetermination(self.llm, self.item_tokens, certainty)

        self.encoder = Encoder(settings.encoder or defaults.encoder, settings.device)
        embeddings = options.embeddings or settings.embeddings or defaults.embeddings
        self.sentences = SentenceVectors(embeddings, settings.device, self.cache)
        self.features = FeatureReader(self.encoder, self.sentences, self.cache, replay=replay)
        self.background = cache(lambda: Background(self.features, settings.background_without))

        names = defaults.search if settings.search is None else settings.search
        self.sources = [*options.sources, *open_sources(names, settings, self.cache if replay else None)]
        self.graph = KnowledgeGraph(settings.kg) if settings.kg else None

    @cached_property
    def linker(self) -> Linker | None:
        return Linker(self.graph, self.sentences) if self.graph and self.graph.has_names else None

    def models(self, *, with_examples: bool) -> dict[str, str]:
        """The models that a run may use, by role."""
        models = {"llm": self.llm.name}
        if with_examples:
            models["encoder"] = self.encoder.name
        if self.linker or (with_examples and self.settings.preset == "default"):
            models["embeddings"] = self.sentences.name
        if self.settings.kg:
            models["kg"] = self.settings.kg.resolve().name
        return models
