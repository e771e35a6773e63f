"""Opens the sources that the settings name."""

from collections.abc import Callable, Sequence
from pathlib import Path

from dkfnd.errors import InputError
from dkfnd.settings import Settings
from dkfnd.tools.search.corpus import Corpus
from dkfnd.tools.search.serpapi import SerpApi
from dkfnd.tools.search.source import SearchSource
from dkfnd.tools.search.wikipedia import Wikipedia

_SERVICES: dict[str, Callable[[Settings], SearchSource]] = {"wikipedia": Wikipedia, "serpapi": SerpApi}


def open_sources(names: Sequence[str], settings: Settings) -> list[SearchSource]:
    names = list(dict.fromkeys(names))
    if "none" in map(str.lower, names):
        if len(names) > 1:
            raise InputError("--search none cannot be combined with a source; leave one out.")
        return []
    return [_open(name, settings) for name in names]


def _open(name: str, settings: Settings) -> SearchSource:
    if name.lower() in _SERVICES:
        return _SERVICES[name.lower()](settings)
    if (folder := Path(name).expanduser()).exists():
        return Corpus(folder)
    raise InputError(f"There is no source or folder {name!r}; use {', '.join(_SERVICES)}, a corpus folder or none.")
