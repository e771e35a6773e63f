"""A source whose results are kept for good, so that an evaluation replays. A failure is not kept."""

from pydantic import TypeAdapter

from dkfnd.item import Evidence
from dkfnd.tools.cache import Cache
from dkfnd.tools.search.source import Query, SearchSource

_PASSAGES = TypeAdapter(list[Evidence])


class CachedSource:
    def __init__(self, source: SearchSource, address: str, cache: Cache) -> None:
        self.name, self._source, self._address, self._cache = source.name, source, address, cache

    def search(self, query: Query, limit: int) -> list[Evidence]:
        key = ("search", self._address, query.terms, limit)
        return _PASSAGES.validate_json(
            self._cache.fetch(lambda: _PASSAGES.dump_json(self._source.search(query, limit)), *key)
        )
