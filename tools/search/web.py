"""Web and news search with no key, through ddgs."""

from itertools import zip_longest
from typing import Any

from dkfnd.errors import SearchError
from dkfnd.item import Evidence
from dkfnd.settings import Settings
from dkfnd.tools.runtime import journal
from dkfnd.tools.runtime.rate_limiter import RateLimiter
from dkfnd.tools.runtime.retries import Setback, retried
from dkfnd.tools.search.source import AT_ONCE, Query
from dkfnd.tools.text.languages import country_of

_PER_MINUTE = 20
_ATTEMPTS = 2
# Left to choose, ddgs asks Grokipedia, which is machine-written, and Bing's news, whose dates it misreads.
_ENGINES = {"news": "duckduckgo,yahoo", "text": "duckduckgo,startpage,yahoo"}


class Web:
    name, at_once = "web", AT_ONCE

    def __init__(self, settings: Settings) -> None:
        self._timeout = max(1, round(settings.search_timeout))
        self._limiter = RateLimiter("web search", settings.search_per_minute or _PER_MINUTE, at_once=AT_ONCE)

    def search(self, query: Query, limit: int) -> list[Evidence]:
        """News and pages in turns. One of the two failing is only a note."""
        if not query.words:
            return []
        answers = [self._ask(kind, query, limit) for kind in ("news", "text")]
        if answers == [None, None]:
            raise SearchError("Web search could not be reached, or did not answer in time; try again later.")
        if None in answers:
            journal.note_failure(
                f"Web search gave no {'news' if answers[0] is None else 'pages'}, as that part was down."
            )
        found = [
            Evidence(
                text=hit["body"],
                url=hit.get("url") or hit.get("href") or "",
                title=hit.get("title") or "",
                date=hit.get("date") or "",
                source=self.name,
            )
            for turn in zip_longest(*filter(None, answers))
            for hit in turn
            if hit and hit.get("body")
        ]
        if not found:
            journal.note("Web search gave nothing, which is also how its engines answer when they block a client.")
        return found[:limit]

    def _ask(self, kind: str, query: Query, limit: int) -> list[dict[str, Any]] | None:
        """`None` if it failed."""
        import ddgs
        from ddgs.exceptions import DDGSException

        def request() -> list[dict[str, Any]]:
            try:
                search = getattr(ddgs.DDGS(timeout=self._timeout), kind)
                region = f"{country_of(query.language)}-{query.language}"
                with self._limiter.turn():
                    return list(search(query.words, region=region, max_results=limit, backend=_ENGINES[kind]))
            except DDGSException as error:
                if "no results" in str(error).lower():
                    return []
                raise

        def setback(error: BaseException) -> Setback | None:
            # The rate limiter is pause enough.
            return Setback("Web search failed", wait=0) if isinstance(error, DDGSException) else None

        try:
            return retried(request, setback, attempts=_ATTEMPTS)
        except DDGSException:
            return None
