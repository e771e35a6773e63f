"""Wikipedia's own search, which needs no key."""

import textwrap
from importlib.metadata import version
from urllib.parse import quote, urljoin

from pydantic import BaseModel, ValidationError

from dkfnd.errors import SearchError
from dkfnd.item import Evidence
from dkfnd.settings import Settings
from dkfnd.tools.search.service import JsonService
from dkfnd.tools.search.source import Query, plain_words

_LONGEST_QUERY = 300
_UNKNOWN_SHAPE = "Wikipedia sent a reply of an unknown shape; check DKFND_WIKIPEDIA_URL."
_SEARCH = {
    "action": "query",
    "generator": "search",
    "prop": "extracts",
    "exintro": "1",
    "explaintext": "1",
    "format": "json",
    "formatversion": "2",
}


class _Page(BaseModel):
    title: str
    index: int
    extract: str = ""


class _Pages(BaseModel):
    pages: list[_Page] | dict[str, _Page]


class _Problem(BaseModel):
    code: str


class _Reply(BaseModel):
    query: _Pages | None = None
    error: _Problem | None = None
    batchcomplete: bool | str | None = None


class Wikipedia:
    name = "wikipedia"

    def __init__(self, settings: Settings) -> None:
        self._url = str(settings.wikipedia_url)
        # Wikimedia's limits, which a mirror need not have. The contact must be the operator's own.
        wikimedia = (settings.wikipedia_url.host or "").endswith(".wikipedia.org")
        self._service = JsonService(
            "Wikipedia",
            self._url,
            timeout=settings.search_timeout,
            patience=settings.search_patience,
            refusals={403: "refused the request; set DKFND_CONTACT to your e-mail address"},
            user_agent=f"dkfnd/{version('dkfnd')}" + (f" ({settings.contact})" if settings.contact else ""),
            per_minute=(200 if settings.contact else 10) if wikimedia else None,
        )

    def search(self, query: Query, limit: int) -> list[Evidence]:
        """Every word must match, so a search that finds nothing is tried again with fewer terms."""
        terms = [words for term in query.terms if (words := plain_words(term))]
        while terms:
            if found := self._pages(textwrap.shorten(" ".join(terms), _LONGEST_QUERY, placeholder=""), limit):
                return found
            terms = terms[: len(terms) * 2 // 3]
        return []

    def _pages(self, words: str, limit: int) -> list[Evidence]:
        try:
            reply = _Reply.model_validate(self._service.get({**_SEARCH, "gsrsearch": words, "gsrlimit": limit}))
        except ValidationError:
            raise SearchError(_UNKNOWN_SHAPE) from None
        if reply.error:
            raise SearchError(f"Wikipedia refused the search ({reply.error.code[:60]}).")
        if reply.query is None and reply.batchcomplete is None:
            raise SearchError(_UNKNOWN_SHAPE)
        pages = reply.query.pages if reply.query else []
        ranked = sorted(pages.values() if isinstance(pages, dict) else pages, key=lambda page: page.index)
        return [
            Evidence(text=page.extract, title=page.title, url=self._link(page.title), source=self.name)
            for page in ranked
            if page.extract.strip()
        ][:limit]

    def _link(self, title: str) -> str:
        return urljoin(self._url, "/wiki/" + quote(title.replace(" ", "_"), safe="(),:'/"))
