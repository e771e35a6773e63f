"""Opens the sources that the settings name."""

from collections.abc import Callable, Sequence
from pathlib import Path

from dkfnd.errors import InputError
from dkfnd.settings import Settings
from dkfnd.tools.cache import Cache
from dkfnd.tools.search.cached import CachedSource
from dkfnd.tools.search.corpus import Corpus
from dkfnd.tools.search.serpapi import SerpApi
from dkfnd.tools.search.source import SearchSource
from dkfnd.tools.search.wikipedia import Wikipedia

_SERVICES: dict[str, Callable[[Settings], SearchSource]] = {"wikipedia": Wikipedia, "serpapi": SerpApi}


def open_sources(names: Sequence[str], settings: Settings, cache: Cache | None = None) -> list[SearchSource]:
    """With a `cache`, what a web service answers is kept for good."""
    names = list(dict.fromkeys(names))
    if "none" in map(str.lower, names):
        if len(names) > 1:
            raise InputError("--search none cannot be combined with a source; leave one out.")
        return []
    return [_open(name, settings, cache) for name in names]


def _open(name: str, settings: Settings, cache: Cache | None) -> SearchSource:
    if name.lower() in _SERVICES:
        source = _SERVICES[name.lower()](settings)
        return CachedSource(source, str(getattr(settings, f"{source.name}_url")), cache) if cache else source
    if (folder := Path(name).expanduser()).exists():
        return Corpus(folder)
    raise InputError(f"There is no source or folder {name!r}; use {', '.join(_SERVICES)}, a corpus folder or none.")
