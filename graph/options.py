"""A caller's options: the settings, and the Python objects that may stand in for some of them."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

from langchain_core.embeddings import Embeddings
from langchain_core.language_models import BaseChatModel
from langchain_core.retrievers import BaseRetriever

from dkfnd.item import NewsItem
from dkfnd.settings import Settings
from dkfnd.tools.examples.given import Examples, fixed, open_examples
from dkfnd.tools.readers.items import labelled
from dkfnd.tools.readers.row import named_row
from dkfnd.tools.search.retriever import RetrieverSource
from dkfnd.tools.search.source import SearchSource


@dataclass(frozen=True)
class Options:
    settings: Settings
    examples: Examples | None = None
    llm: BaseChatModel | None = None
    embeddings: Embeddings | None = None
    sources: tuple[SearchSource, ...] = ()
    # Items that are to be checked together, for `fake_rate="auto"`.
    batch: tuple[NewsItem, ...] = ()

    @classmethod
    def of(cls, **options: Any) -> Self:
        llm = options.pop("llm") if isinstance(options.get("llm"), BaseChatModel) else None
        embeddings = options.pop("embeddings") if isinstance(options.get("embeddings"), Embeddings) else None

        batch = tuple(map(NewsItem.of, options.pop("batch", ())))

        search = options.get("search")
        listed = search if isinstance(search, list | tuple) else [search]
        listed = [RetrieverSource(source) if isinstance(source, BaseRetriever) else source for source in listed]
        sources = tuple(source for source in listed if isinstance(source, SearchSource))
        if sources:
            options["search"] = [name for name in listed if not isinstance(name, SearchSource)]

        given = options.get("examples")
        rows = (
            options.pop("examples")
            if isinstance(given, Iterable) and not isinstance(given, str | os.PathLike)
            else None
        )
        settings = Settings.of(**options)
        examples = None
        if rows is not None:
            numbered = (named_row(f"entry {number}", row, settings.layout) for number, row in enumerate(rows, start=1))
            examples = fixed(labelled(numbered, "examples"), "examples")
        elif settings.examples:
            examples = open_examples(settings.examples, settings.home, settings.layout)
        return cls(settings, examples, llm, embeddings, sources, batch)
