"""Opens the sources that the settings name."""

from collections.abc import Callable, Sequence
from pathlib import Path

from dkfnd.errors import InputError
from dkfnd.settings import Settings
from dkfnd.tools.search.cached import CachedSource
from dkfnd.tools.search.corpus import Corpus
from dkfnd.tools.search.factcheck import FactChecks
from dkfnd.tools.search.searxng import SearXng
from dkfnd.tools.search.serpapi import SerpApi
from dkfnd.tools.search.source import ARCHIVE, SearchSource
from dkfnd.tools.search.web import Web
from dkfnd.tools.search.wikipedia import Wikipedia
from dkfnd.tools.storage.cache import Cache

SERVICES: dict[str, Callable[[Settings], SearchSource]] = {
    "wikipedia": Wikipedia,
    "serpapi": SerpApi,
    "web": Web,
    "searxng": SearXng,
    "factcheck": FactChecks,
}
# They give a few words of a public page, which may then be fetched.
ENGINES = ("web", "searxng", "serpapi")


def open_sources(
    names: Sequence[str],
    settings: Settings,
    cache: Cache | None = None,
    *,
    archive: SearchSource | None = None,
    replay: bool = False,
) -> list[SearchSource]:
    """What a web service answers goes into `cache`: until it expires, or with `replay` for good."""
    names = list(dict.fromkeys(names))
    if "none" in map(str.lower, names):
        if len(names) > 1:
            raise InputError("--search none cannot be combined with a source; leave one out.")
        return []
    hours = None if replay else settings.search_cache_hours
    return [archive if archive and name.lower() == ARCHIVE else _open(name, settings, cache, hours) for name in names]


def is_folder(name: str) -> bool:
    return name.lower() not in (*SERVICES, ARCHIVE, "none")


def _open(name: str, settings: Settings, cache: Cache | None, hours: float | None) -> SearchSource:
    if name.lower() in SERVICES:
        source = SERVICES[name.lower()](settings)
        address = str(getattr(settings, f"{source.name}_url", source.name))
        return CachedSource(source, address, cache, hours) if cache and hours != 0 else source
    if (folder := Path(name).expanduser()).exists():
        return Corpus(folder)
    raise InputError(f"There is no source or folder {name!r}; use {', '.join(SERVICES)}, {ARCHIVE}, a corpus or none.")
