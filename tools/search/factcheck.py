"""Earlier fact-checks, through Google's Fact Check Tools."""

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic.alias_generators import to_camel

from dkfnd.errors import InputError, SearchError
from dkfnd.item import Evidence
from dkfnd.settings import Settings
from dkfnd.tools.search.service import USUAL_PER_MINUTE, JsonService
from dkfnd.tools.search.source import AT_ONCE, Query, plain_words

_BAD_KEY = "refused the key; check DKFND_FACTCHECK_KEY, and that the API is enabled for it"


class _Part(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel)


class _Publisher(_Part):
    name: str = ""


class _Review(_Part):
    publisher: _Publisher = _Publisher()
    url: str = ""
    title: str = ""
    review_date: str = ""
    textual_rating: str = ""


class _Claim(_Part):
    text: str = ""
    claim_date: str = ""
    claim_review: list[_Review] = []


class _Reply(_Part):
    claims: list[_Claim] = []
    error: object = None


class FactChecks:
    """A result's text is the claim that was checked, and its `rating` is what the fact-checker made of it."""

    name, at_once = "factcheck", AT_ONCE

    def __init__(self, settings: Settings) -> None:
        if settings.factcheck_key is None:
            raise InputError("Google's Fact Check Tools need a key; set DKFND_FACTCHECK_KEY.")
        self._key = settings.factcheck_key
        self._service = JsonService(
            "Google Fact Check",
            str(settings.factcheck_url),
            timeout=settings.search_timeout,
            patience=settings.search_patience,
            refusals={400: _BAD_KEY, 403: _BAD_KEY},
            at_once=AT_ONCE,
            per_minute=settings.search_per_minute or USUAL_PER_MINUTE,
        )

    def search(self, query: Query, limit: int) -> list[Evidence]:
        """A fact-checker seldom words a claim as the item does, so the leading terms are tried as well."""
        if query.denials:
            return []  # the claim's own query finds them
        for words in dict.fromkeys(filter(None, [query.words, plain_words(" ".join(query.terms[:3]))])):
            if found := self._reviews(words, query.language, limit):
                return found
        return []

    def _reviews(self, words: str, language: str, limit: int) -> list[Evidence]:
        params: dict[str, str | int] = {"query": words, "pageSize": limit, "key": self._key.get_secret_value()}
        params["languageCode"] = language
        try:
            reply = _Reply.model_validate(self._service.get(params))
        except ValidationError:
            raise SearchError("Google Fact Check sent a reply of an unknown shape; check its address.") from None
        if reply.error:
            raise SearchError("Google Fact Check answered with an error; try again later, or check the key.")
        return [
            Evidence(
                text=claim.text,
                rating=review.textual_rating,
                url=review.url,
                title=review.title,
                publisher=review.publisher.name,
                date=(review.review_date or claim.claim_date)[:10],
                source=self.name,
            )
            for claim in reply.claims
            for review in claim.claim_review
            if claim.text.strip() and review.textual_rating.strip()
        ][:limit]
