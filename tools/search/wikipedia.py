"""Wikipedia's own search, which needs no key."""

import re
import textwrap
from collections.abc import Mapping
from importlib.metadata import version
from itertools import zip_longest
from urllib.parse import quote, urljoin

from pydantic import BaseModel, ValidationError

from dkfnd.errors import SearchError, without_password
from dkfnd.item import MAX_CHARACTERS, Evidence
from dkfnd.settings import Settings
from dkfnd.tools.search.service import JsonService
from dkfnd.tools.search.source import Query, plain_words
from dkfnd.tools.text.languages import ENGLISH
from dkfnd.tools.text.passages import split_passages
from dkfnd.tools.text.words import best_matches

_LONGEST_QUERY = 300
_UNKNOWN_SHAPE = "Wikipedia sent a reply of an unknown shape; check DKFND_WIKIPEDIA_URL."
_BUSY = re.compile(r"too-busy|ratelimited|maxlag|backend-error")
_MATCHES_A_PAGE = 2
_WHOLE_PAGE = {"action": "query", "prop": "extracts", "explaintext": "1", "format": "json", "formatversion": "2"}
_SEARCH = {**_WHOLE_PAGE, "generator": "search", "exintro": "1"}
_WITH_ENGLISH_TITLES = {"prop": "extracts|langlinks", "lllang": ENGLISH, "lllimit": "max"}
# Where an address names its edition: as Wikimedia's do, or by a placeholder in a mirror's.
_EDITION = re.compile(r"(?<=://)[a-z-]+(?=\.wikipedia\.org/)|(?:\{|%7B)language(?:\}|%7D)")


class _Link(BaseModel):
    title: str = ""


class _Page(BaseModel):
    title: str
    index: int = 0
    extract: str = ""
    langlinks: list[_Link] = []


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
        """In the claim's language and in English. The English pages are those that the others link to."""
        if query.denials:
            return []  # it would give the same pages again
        english, own = _EDITION.sub(ENGLISH, self._url), _EDITION.sub(query.language, self._url)
        if query.language == ENGLISH or own == english:
            url = self._url if "wikipedia.org" in self._url else english
            return self._with_matches(url, self._found(url, query, limit), query)[:limit]
        pages = self._found(own, query, limit, _WITH_ENGLISH_TITLES)
        titles = [link.title for page in pages for link in page.langlinks if link.title][:limit]
        if titles:
            linked = self._ask(english, {**_WHOLE_PAGE, "exintro": "1", "titles": "|".join(titles)})
            linked.sort(key=lambda page: titles.index(page.title) if page.title in titles else limit)
        else:
            linked = self._found(english, query, limit)
        both = self._with_matches(own, pages, query), [self._evidence(english, page) for page in linked]
        return [found for turn in zip_longest(*both) for found in turn if found][:limit]

    def _found(self, url: str, query: Query, limit: int, more: Mapping[str, str] | None = None) -> list[_Page]:
        """Every word must match, so a search that finds nothing is tried again with fewer terms."""
        terms = [words for term in query.terms if (words := plain_words(term))]
        while terms:
            words = textwrap.shorten(" ".join(terms), _LONGEST_QUERY, placeholder="")
            if pages := self._ask(url, {**_SEARCH, **(more or {}), "gsrsearch": words, "gsrlimit": limit}):
                return pages[:limit]
            terms = terms[: len(terms) * 2 // 3]
        return []

    def _with_matches(self, url: str, pages: list[_Page], query: Query) -> list[Evidence]:
        """An introduction need not hold the words that matched, so the first pages are read whole."""
        found = []
        for number, page in enumerate(pages):
            found.append(introduction := self._evidence(url, page))
            if query.claim and number < self._pages_read:
                whole = self._ask(url, {**_WHOLE_PAGE, "titles": page.title})
                lines = (line for read in whole[:1] for line in read.extract.splitlines() if line not in page.extract)
                passages = [passage for paragraph in lines for passage in split_passages(paragraph)]
                matches = best_matches(query.claim, passages, _MATCHES_A_PAGE)
                found += [introduction.model_copy(update={"text": passages[match]}) for match in matches]
        return found

    def _ask(self, url: str, params: Mapping[str, str | int]) -> list[_Page]:
        try:
            reply = _Reply.model_validate(self._service.at(url).get(params))
        except ValidationError:
            raise SearchError(_UNKNOWN_SHAPE) from None
        if reply.error:
            raise SearchError(f"Wikipedia refused the search ({reply.error.code[:60]}).")
        if reply.query is None and reply.batchcomplete is None:
            raise SearchError(_UNKNOWN_SHAPE)
        pages = reply.query.pages if reply.query else []
        ranked = sorted(pages.values() if isinstance(pages, dict) else pages, key=lambda page: page.index)
        return [page for page in ranked if page.extract.strip()]

    def _evidence(self, url: str, page: _Page) -> Evidence:
        link = urljoin(without_password(url), "/wiki/" + quote(page.title.replace(" ", "_"), safe="(),:'/"))
        return Evidence(text=page.extract[:MAX_CHARACTERS], title=page.title, url=link, source=self.name)
