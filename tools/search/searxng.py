"""A SearXNG instance of the user's own."""

from pydantic import BaseModel, Field, ValidationError

from dkfnd.errors import InputError, SearchError
from dkfnd.item import Evidence
from dkfnd.settings import Settings
from dkfnd.tools.search.service import USUAL_PER_MINUTE, JsonService
from dkfnd.tools.search.source import AT_ONCE, Query

_LIMITED = "has its limiter on, which allows 4 such requests an hour; add this machine to pass_ip in its limiter.toml"


class _Result(BaseModel):
    url: str | None = None
    title: str | None = None
    content: str | None = None
    date: str | None = Field(None, alias="publishedDate")


class _Reply(BaseModel):
    results: list[_Result]
    unresponsive_engines: list[object] = []


class SearXng:
    name, at_once = "searxng", AT_ONCE

    def __init__(self, settings: Settings) -> None:
        if settings.searxng_url is None:
            raise InputError("SearXNG needs its address; set DKFND_SEARXNG_URL, as in http://localhost:8080.")
        self._service = JsonService(
            "SearXNG",
            str(settings.searxng_url).rstrip("/").removesuffix("/search") + "/search",
            timeout=settings.search_timeout,
            patience=settings.search_patience,
            refusals={403: "refused the request; add json to search.formats in its settings.yml", 429: _LIMITED},
            at_once=AT_ONCE,
            per_minute=settings.search_per_minute or USUAL_PER_MINUTE,
        )

    def search(self, query: Query, limit: int) -> list[Evidence]:
        if not query.words:
            return []
        try:
            reply = _Reply.model_validate(
                self._service.get({"q": query.words, "format": "json", "language": query.language})
            )
        except ValidationError:
            raise SearchError("SearXNG sent a reply of an unknown shape; check DKFND_SEARXNG_URL.") from None
        if not reply.results and reply.unresponsive_engines:
            raise SearchError("SearXNG's engines are blocked or down; try again later.")
        return [
            Evidence(text=hit.content, url=hit.url or "", title=hit.title or "", date=hit.date or "", source=self.name)
            for hit in reply.results
            if hit.content
        ][:limit]
