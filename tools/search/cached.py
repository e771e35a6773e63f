"""A source whose results are kept. A failure is not."""

from pydantic import TypeAdapter

from dkfnd.item import Evidence
from dkfnd.tools.search.source import Query, SearchSource, queries_at_once
from dkfnd.tools.storage.cache import Cache

_PASSAGES = TypeAdapter(list[Evidence])


class _Empty(Exception):  # noqa: N818 - it carries a result past the cache, and is no error
    pass


class CachedSource:
    """Results last for `hours`, or with `None` for good, so that an evaluation replays."""

    def __init__(self, source: SearchSource, address: str, cache: Cache, hours: float | None = None) -> None:
        self.name, self._source, self._address, self._cache, self._hours = source.name, source, address, cache, hours
        self.at_once = queries_at_once(source)

    def search(self, query: Query, limit: int) -> list[Evidence]:
        def look() -> bytes:
            found = self._source.search(query, limit)
            if not found and self._hours is not None:
                # Reports of a new event may be minutes away, and an engine that blocks us also answers "nothing".
                raise _Empty
            return _PASSAGES.dump_json(found)

        key = ("search", self._address, query.terms, query.claim, query.words, query.language, limit)
        try:
            if self._hours is None:
                return _PASSAGES.validate_json(self._cache.fetch(look, *key))
            return _PASSAGES.validate_json(self._cache.fetch_recent(look, self._hours * 3600, *key))
        except _Empty:
            return []
