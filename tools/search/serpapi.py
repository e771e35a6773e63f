"""Google through SerpAPI, with the query of section 4.2.2, or with a claim."""

import os

from pydantic import BaseModel, ValidationError

from dkfnd.errors import InputError, SearchError
from dkfnd.item import Evidence
from dkfnd.settings import Settings
from dkfnd.tools.search.service import USUAL_PER_MINUTE, JsonService
from dkfnd.tools.search.source import AT_ONCE, Query
from dkfnd.tools.text.dates import understood
from dkfnd.tools.text.languages import country_of

_REFUSALS = {
    401: "refused the key; check DKFND_SERPAPI_KEY",
    403: "has barred this account; use another key or --search wikipedia",
    429: "has reached its hourly limit or monthly quota; wait, or use --search wikipedia",
}


class _Result(BaseModel):
    title: str | None = None
    link: str | None = None
    snippet: str | None = None
    date: str | None = None


class _Metadata(BaseModel):
    status: str


class _Reply(BaseModel):
    search_metadata: _Metadata
    organic_results: list[_Result] = []


class SerpApi:
    name, at_once = "serpapi", AT_ONCE

    def __init__(self, settings: Settings) -> None:
        key = settings.serpapi_key
        self._key = key.get_secret_value() if key else os.environ.get("SERPAPI_API_KEY", "").strip()
        if not self._key:
            raise InputError("SerpAPI needs a key; set DKFND_SERPAPI_KEY, or use --search wikipedia.")
        self._service = JsonService(
            "SerpAPI",
            str(settings.serpapi_url),
            timeout=settings.search_timeout,
            patience=settings.search_patience,
            refusals=_REFUSALS,
            at_once=AT_ONCE,
            per_minute=settings.search_per_minute or USUAL_PER_MINUTE,
        )

    def search(self, query: Query, limit: int) -> list[Evidence]:
        if not query.words:
            return []
        # The domain goes as plain words, not as a site: filter, so other sites can appear.
        words = query.words if query.claim else f"en.wikipedia.org {query.words}"
        params = {"engine": "google", "q": words, "gl": country_of(query.language), "hl": query.language}
        try:
            reply = _Reply.model_validate(self._service.get({**params, "api_key": self._key}))
        except ValidationError:
            raise SearchError("SerpAPI sent a reply of an unknown shape; check DKFND_SERPAPI_URL.") from None
        # A search without hits has an `error` too, so only the status tells a failure.
        if reply.search_metadata.status != "Success":
            raise SearchError("SerpAPI could not finish the search; try again later.")
        return [
            Evidence(
                text=hit.snippet,
                url=hit.link or "",
                title=hit.title or "",
                date=hit.date and (understood(hit.date) or hit.date),
                source=self.name,
            )
            for hit in reply.organic_results
            if hit.snippet
        ][:limit]
