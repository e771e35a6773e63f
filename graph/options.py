"""A caller's options: the settings, and the Python objects that may stand in for some of them."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self

from langchain_core.embeddings import Embeddings
from langchain_core.language_models import BaseChatModel

from dkfnd.item import Example
from dkfnd.settings import Settings
from dkfnd.tools.readers.items import examples_of, read_examples
from dkfnd.tools.readers.rows import named_row
from dkfnd.tools.search.source import SearchSource


@dataclass(frozen=True)
class Options:
    settings: Settings
    examples: tuple[Example, ...] = ()
    llm: BaseChatModel | None = None
    embeddings: Embeddings | None = None
    sources: tuple[SearchSource, ...] = ()

    @classmethod
    def of(cls, **options: Any) -> Self:
        llm = options.pop("llm") if isinstance(options.get("llm"), BaseChatModel) else None
        embeddings = options.pop("embeddings") if isinstance(options.get("embeddings"), Embeddings) else None

        search = options.get("search")
        listed = search if isinstance(search, list | tuple) else [search]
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
        if rows is not None:
            examples = _examples(rows)
        else:
            examples = read_examples(settings.examples) if settings.examples else []
        return cls(settings, tuple(examples), llm, embeddings, sources)


def _examples(rows: Iterable[Mapping[str, Any]]) -> list[Example]:
    return examples_of((named_row(f"entry {number}", row) for number, row in enumerate(rows, start=1)), "examples")
