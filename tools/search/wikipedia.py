"""Wikipedia's own search, which needs no key."""

import re
import textwrap
from collections.abc import Mapping
from importlib.metadata import version
from urllib.parse import quote, urljoin

from pydantic import BaseModel, ValidationError

from dkfnd.errors import SearchError, without_password
from dkfnd.item import Evidence
from dkfnd.settings import Settings
from dkfnd.tools.search.service import JsonService
from dkfnd.tools.search.source import Query, plain_words
from dkfnd.tools.text.passages import split_passages
from dkfnd.tools.text.words import best_matches

_LONGEST_QUERY = 300
_UNKNOWN_SHAPE = "Wikipedia sent a reply of an unknown shape; check DKFND_WIKIPEDIA_URL."
_BUSY = re.compile(r"too-busy|ratelimited|maxlag|backend-error")
_MATCHES_A_PAGE = 2
_WHOLE_PAGE = {"action": "query", "prop": "extracts", "explaintext": "1", "format": "json", "formatversion": "2"}
_SEARCH = {**_WHOLE_PAGE, "generator": "search", "exintro": "1"}


class _Page(BaseModel):
    title: str
    index: int = 0
    extract: str = ""


class _Pages(BaseModel):
    pages: list[_Page] | dict[str, _Page]


class _Problem(BaseModel):
    code: str


class _Reply(BaseModel):
    query: _Pages | None = None
    error: _Problem | None = None
    batchcomplete: bool | str | None = None


def has_a_contact(settings: Settings) -> bool:
    """Wikimedia counts only an e-mail address or a link."""
    return bool(re.search(r"\S@\S+\.\w|https?://\S", settings.contact or ""))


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
            per_minute=settings.search_per_minute or ((200 if has_a_contact(settings) else 10) if wikimedia else None),
            is_busy=lambda reply: bool(_BUSY.search(str(reply.get("error")))),
        )
        # Each whole page costs a request.
        self._pages_read = 1 if wikimedia and not has_a_contact(settings) else 2

    def search(self, query: Query, limit: int) -> list[Evidence]:
        """Every word must match, so a search that finds nothing is tried again with fewer terms."""
        if query.denials:
            return []  # it would give the same pages again
        terms = [words for term in query.terms if (words := plain_words(term))]
        while terms:
            if found := self._pages(textwrap.shorten(" ".join(terms), _LONGEST_QUERY, placeholder=""), limit):
                return self._with_matches(found, query, limit) if query.claim else found
            terms = terms[: len(terms) * 2 // 3]
        return []

    def _with_matches(self, introductions: list[Evidence], query: Query, limit: int) -> list[Evidence]:
        """An introduction need not hold the words that matched, so the first pages are read whole."""
        first, rest = introductions[: self._pages_read], introductions[self._pages_read :]
        found = []
        for page in first:
            found.append(page)
            whole = self._ask({**_WHOLE_PAGE, "titles": page.title})
            paragraphs = (line for read in whole[:1] for line in read.text.splitlines() if line not in page.text)
            passages = [passage for paragraph in paragraphs for passage in split_passages(paragraph)]
            matches = best_matches(query.claim, passages, _MATCHES_A_PAGE)
            found += [page.model_copy(update={"text": passages[match]}) for match in matches]
        return [*found, *rest][:limit]

    def _pages(self, words: str, limit: int) -> list[Evidence]:
        return self._ask({**_SEARCH, "gsrsearch": words, "gsrlimit": limit})[:limit]

    def _ask(self, params: Mapping[str, str | int]) -> list[Evidence]:
        try:
            reply = _Reply.model_validate(self._service.get(params))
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
        ]

    def _link(self, title: str) -> str:
        return urljoin(without_password(self._url), "/wiki/" + quote(title.replace(" ", "_"), safe="(),:'/"))
