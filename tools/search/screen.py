"""Which search results may not be used: the item itself, blocked sites, and pages after the cut-off."""

import datetime
import re
from collections.abc import Callable, Sequence

from dkfnd.errors import InputError
from dkfnd.item import Evidence, NewsItem
from dkfnd.tools.search.sites import Sites
from dkfnd.tools.search.source import ARCHIVE
from dkfnd.tools.text.addresses import address_of
from dkfnd.tools.text.dates import period_of
from dkfnd.tools.text.words import shingles, words

_FACT_CHECK_PAGE = re.compile(r"fact[-_]?check", re.IGNORECASE)
_COPIED = 0.6
# A page may well state a short claim in the same words, as one thing among others.
_ARTICLE_SHINGLES = 40
_HEADLINE_WORDS = 6
_CHARACTERS_COMPARED = 100_000


class Screen:
    """With `fact_checks` off, fact-checkers' sites and other sites' fact-check pages are blocked too.

    They hold the labels of the public benchmarks. The archive is then asked only if it was named.
    """

    def __init__(
        self, block: Sequence[str] = (), before: datetime.date | None = None, *, fact_checks: bool = True
    ) -> None:
        self._blocked = [address_of(domain.removeprefix("*.")).host for domain in block]
        if unusable := [given for given, host in zip(block, self._blocked, strict=True) if not host or " " in host]:
            raise InputError(f"Cannot block {unusable[0]!r}; give a domain, such as example.org.")
        self.before, self._fact_checks = before, fact_checks

    def objections(self, item: NewsItem, *, copies: bool = False) -> Callable[[Evidence], str | None]:
        """Gives, for a result, why it is left out. A debunk repeats what it debunks, so a reader that can tell the two
        apart asks for the `copies` too."""
        is_copy = copies_of(item)

        def objection(found: Evidence) -> str | None:
            host = address_of(found.url).host
            if any(host == domain or host.endswith(f".{domain}") for domain in self._blocked):
                return "from a blocked site"
            if not self._fact_checks and found.source != ARCHIVE and _is_a_fact_check(found):
                return "from a blocked site"
            if self.before and (period := period_of(found.date)) and period.last >= self.before:
                return f"dated {self.before} or later"
            itself = item.url and address_of(found.url) == address_of(item.url)
            copy = not (copies or found.rating) and is_copy(found.title, found.text)
            return "the item itself, or a copy" if itself or copy else None

        return objection


def _is_a_fact_check(found: Evidence) -> bool:
    return bool(found.rating or _FACT_CHECK_PAGE.search(found.url)) or Sites().of(found.url).standing == "fact_checker"


def copies_of(item: NewsItem) -> Callable[[str, str], bool]:
    """Tells, from a result's title and text, whether it is the item over again, and so no witness to it."""
    own, own_words = shingles(item.article[:_CHARACTERS_COMPARED]), set(words(item.article[:_CHARACTERS_COMPARED]))
    headline = words(item.title or item.text[:300])

    def is_copy(title: str, text: str) -> bool:
        # Search engines put the site's name after a headline.
        same_title = headline == words(re.sub(r" [-|–—] [^-|–—]+\Z", "", title[:1000]))
        if len(headline) >= _HEADLINE_WORDS and same_title and ("?" not in title or "?" in item.title):
            return True
        theirs = shingles(text[:_CHARACTERS_COMPARED])
        # One word of difference may be the very word that refutes a short claim.
        whole = len(own) >= _ARTICLE_SHINGLES or own_words <= set(words(text[:_CHARACTERS_COMPARED]))
        return whole and len(own & theirs) > _COPIED * len(theirs)

    return is_copy
