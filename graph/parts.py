"""The models and sources that the settings name, opened once. Opening them loads no model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar, cast

from dkfnd.graph.options import Options
from dkfnd.graph.readers import Readers
from dkfnd.item import NewsItem
from dkfnd.tools.claims.pointers import Pointers
from dkfnd.tools.conversation.follow_up import FollowUp
from dkfnd.tools.factchecks.archive import Archive
from dkfnd.tools.factchecks.retrieval import AndTheArchive, ArchiveSource
from dkfnd.tools.kg.linking import Linker
from dkfnd.tools.kg.store import KnowledgeGraph
from dkfnd.tools.links.article import LinkReader
from dkfnd.tools.links.fetch import Fetcher
from dkfnd.tools.llm.cached import cached
from dkfnd.tools.llm.chat import ChatModel
from dkfnd.tools.llm.choice import open_llm
from dkfnd.tools.llm.local import LocalModel
from dkfnd.tools.models.embeddings import SentenceVectors
from dkfnd.tools.models.encoder import Encoder
from dkfnd.tools.models.mentions import Mentions
from dkfnd.tools.models.parser import Parser
from dkfnd.tools.paper.determination import LlmDetermination
from dkfnd.tools.search.choice import ENGINES, open_sources
from dkfnd.tools.search.screen import Screen
from dkfnd.tools.search.sites import Sites
from dkfnd.tools.search.source import ARCHIVE, SearchSource
from dkfnd.tools.storage.cache import Cache
from dkfnd.tools.text.languages import ByLanguage

T = TypeVar("T")


@dataclass(frozen=True)
class Defaults:
    """What a preset uses for each setting that is left open."""

    llm: str
    encoder: str
    embeddings: str
    search: tuple[str, ...]
    local_item_tokens: int
    served_item_tokens: int


class Parts:
    """With `replay`, as in an evaluation, every score, search and reply is cached."""

    def __init__(self, options: Options, defaults: Defaults, *, replay: bool = False, fact_checks: bool = True) -> None:
        self.settings = settings = options.settings
        self.replay = replay
        self.cache = Cache(settings.home)
        self.parser = Parser(settings)
        self.mentions = Mentions(self.parser, self.cache if replay else None)

        llm = open_llm(options.llm or settings.llm or defaults.llm, settings)
        self.llm = cached(llm, self.cache) if replay else llm
        usual_tokens = defaults.local_item_tokens if isinstance(llm, LocalModel) else defaults.served_item_tokens
        self.item_tokens = settings.item_tokens or usual_tokens
        self.llm_is_local = isinstance(llm, LocalModel)
        self.determination = LlmDetermination(self.llm, self.item_tokens)
        self.load_llm: Callable[[], None] = lambda: None
        # Local models take turns on the cores, so more items at once would only make each one wait.
        self.concurrency = settings.concurrency or (4 if isinstance(llm, LocalModel) else 16)
        if isinstance(llm, LocalModel):
            self.load_llm = llm.load

        self.encoder = Encoder(settings.encoder or defaults.encoder, settings.device, integers=settings.int8)
        embeddings = options.embeddings or settings.embeddings or defaults.embeddings
        self.sentences = ByLanguage(embeddings, settings.multilingual_embeddings).map(
            lambda model: SentenceVectors(model, settings.device, self.cache, integers=settings.int8)
        )
        self._shared: dict[object, Any] = {}
        self.batch = options.batch

        self.archive = ArchiveSource(Archive.of(settings), self.sentences)
        names = [name for name in defaults.search if name != ARCHIVE] if settings.search is None else settings.search
        own = {source.name for source in options.sources}
        opened = [*options.sources, *open_sources(names, settings, self.cache, archive=self.archive, replay=replay)]
        # An evaluation must not find its own labels there.
        unasked = settings.search is None and ARCHIVE in defaults.search and not replay
        self.sources: Sequence[SearchSource] = AndTheArchive(opened, self.archive) if unasked else opened
        self.asks_the_archive = unasked or self.archive in opened
        self.screen = Screen(settings.block, settings.before, fact_checks=fact_checks)
        self.sites = Sites(settings.sites)
        self.engines = [name for name in map(str.lower, names) if name in ENGINES and name not in own]
        self.read_link = LinkReader(Fetcher(settings))
        self.readers = Readers.of(settings, self.cache, replay=replay)
        # An evaluation's posts are judged as they stand, and their links are long dead.
        pointers = Pointers(self.readers.quick_kinds)
        self.as_meant: Callable[[NewsItem], NewsItem] = (lambda item: item) if replay else pointers
        self.follow_up = FollowUp(self.readers.topics, llm if isinstance(llm, ChatModel) else None)
        self.knowledge_graph = KnowledgeGraph(settings.kg) if settings.kg else None

    def shared(self, make: Callable[["Parts"], T]) -> T:
        """What a preset makes of these parts, once for all its steps."""
        if make not in self._shared:
            self._shared[make] = make(self)
        return cast(T, self._shared[make])

    @cached_property
    def linker(self) -> Linker | None:
        graph = self.knowledge_graph
        return Linker(graph, self.sentences.english) if graph and graph.has_names else None

    @property
    def graph_models(self) -> dict[str, str]:
        """What the knowledge graph adds to a run's models, by role."""
        named = {"kg": self.settings.kg.resolve().name} if self.settings.kg else {}
        return named | ({"embeddings": self.sentences.english.name} if self.linker else {})
