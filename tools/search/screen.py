"""Which search results may not be used: the item itself, blocked sites, and pages after the cut-off."""

import datetime
import re
from collections.abc import Callable, Sequence
from urllib.parse import parse_qsl, urlsplit

from dkfnd.errors import InputError
from dkfnd.item import Evidence, NewsItem
from dkfnd.tools.text import cues
from dkfnd.tools.text.dates import period_of
from dkfnd.tools.text.words import shingles, words

# They hold the labels of the public benchmarks.
FACT_CHECKERS = (
    "africacheck.org", "altnews.in", "boomlive.in", "checkyourfact.com", "factcheck.afp.com", "factcheck.org",
    "factly.in", "fullfact.org", "gossipcop.com", "healthfeedback.org", "hoax-slayer.net", "leadstories.com",
    "logicallyfacts.com", "maldita.es", "newtral.es", "politifact.com", "poynter.org", "science.feedback.org",
    "snopes.com", "suggest.com", "truthorfiction.com", "verificado.mx",
)  # fmt: skip
_FACT_CHECK_PAGE = re.compile(r"fact[-_]?check", re.IGNORECASE)
_ARCHIVED = re.compile(r"\Ahttps?://web\.archive\.org/web/[^/]+/", re.IGNORECASE)
_COPIED = 0.6
# A page may well state a short claim in the same words, as one thing among others.
_ARTICLE_SHINGLES = 40
_HEADLINE_WORDS = 6
_CHARACTERS_COMPARED = 100_000


class Screen:
    """With `fact_checks` off, fact-checkers' sites and other sites' fact-check pages are blocked too."""

    def __init__(
        self, block: Sequence[str] = (), before: datetime.date | None = None, *, fact_checks: bool = True
    ) -> None:
        self._blocked = [_address(domain.removeprefix("*."))[0] for domain in block]
        if unusable := [given for given, host in zip(block, self._blocked, strict=True) if not host or " " in host]:
            raise InputError(f"Cannot block {unusable[0]!r}; give a domain, such as example.org.")
        self._blocked += [] if fact_checks else FACT_CHECKERS
        self.before, self._fact_checks = before, fact_checks

    def objections(self, item: NewsItem) -> Callable[[Evidence], str | None]:
        """Gives, for a result, why it is left out."""
        own = shingles(item.article[:_CHARACTERS_COMPARED])

        def objection(found: Evidence) -> str | None:
            host = _address(found.url)[0]
            if any(host == domain or host.endswith(f".{domain}") for domain in self._blocked):
                return "from a blocked site"
            if not self._fact_checks and (found.rating or _FACT_CHECK_PAGE.search(found.url)):
                return "from a blocked site"
            if self.before and (period := period_of(found.date)) and period.last >= self.before:
                return f"dated {self.before} or later"
            return "the item itself, or a copy" if _is_copy(found, item, own) else None

        return objection


def _is_copy(found: Evidence, item: NewsItem, own: set[tuple[str, ...]]) -> bool:
    if item.url and _address(found.url) == _address(item.url):
        return True
    # A debunk repeats what it debunks.
    if found.rating or (cues.DEBUNK.search(found.text[:_CHARACTERS_COMPARED]) and not cues.DEBUNK.search(item.article)):
        return False
    headline = words(item.title or item.text[:300])
    # Search engines put the site's name after a headline.
    same_title = headline == words(re.sub(r" [-|–—] [^-|–—]+\Z", "", found.title[:1000]))
    if len(headline) >= _HEADLINE_WORDS and same_title and ("?" not in found.title or "?" in item.title):
        return True
    theirs = shingles(found.text[:_CHARACTERS_COMPARED])
    shared = len(own & theirs)
    if len(own) < _ARTICLE_SHINGLES:
        # One word of difference may be the very word that refutes a short claim.
        return set(words(item.article)) <= set(words(found.text)) and shared > _COPIED * len(theirs)
    return shared > _COPIED * min(len(theirs), len(own))


def _address(url: str) -> tuple[str, str, frozenset[tuple[str, str]]]:
    """What is left of a link without its scheme, "www", tracking and archive."""
    url = _ARCHIVED.sub("", url.strip())
    try:
        parts = urlsplit(url if "//" in url else f"//{url}")
    except ValueError:
        return "", url, frozenset()
    host = re.sub(r"\A(www|m|amp)\.(?=.+\.)", "", (parts.hostname or "").strip("."))
    query = frozenset(pair for pair in parse_qsl(parts.query) if not pair[0].startswith(("utm_", "fbclid", "gclid")))
    return host, parts.path.rstrip("/").removesuffix("/amp"), query
