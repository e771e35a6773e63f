"""A page's title, body and date. A page that is no article is refused, as it would be judged for what it is not."""

import re
import threading
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

import regex

from dkfnd.errors import PageError
from dkfnd.item import MAX_CHARACTERS, NewsItem
from dkfnd.tools.links.fetch import page_text
from dkfnd.tools.links.markup import (
    Declared,
    declared_in,
    drop_consent_notices,
    gather_the_story,
    headline_of,
    is_an_index,
)
from dkfnd.tools.text.dates import period_of
from dkfnd.tools.text.words import coverage

_LEAST_PROSE = 200
# Past this length, such words are part of a real article, or stand under one.
_NOTICE_CHARACTERS = 1200
_TEASER_CHARACTERS = 2500
_PAYWALL = re.compile(
    r"subscribe (?:now |today )?(?:to (?:continue|read|keep|unlock|access|get (?:full|unlimited)))"
    r"|subscribe (?:now |today )?for (?:full|unlimited)"
    r"|to (?:continue|keep) reading|(?:subscribers|members)[ -]only|only (?:available )?(?:for|to) (?:\w+ )?subscribers"
    r"|(?:for|to) (?:\w+ )?subscribers only|already a subscriber|reached your (?:\w+ ){0,3}limit|free articles? limit",
    re.IGNORECASE,
)
_LOGIN = re.compile(
    r"(?:sign|log) ?in (?:or \w+(?: up)? )?to (?:continue|read|view|see|your account)|forgot (?:your )?password"
    r"|must be (?:logged|signed) in",
    re.IGNORECASE,
)
_PLACEHOLDER = re.compile(
    r"page (?:was |could |can ?)?not (?:be )?found|page (?:that )?you .{0,40}(?:does ?n.t|not|no longer|moved|removed)"
    r"|(?:article|story|content|page) (?:is no longer|is not|has been) (?:available|removed|deleted)"
    r"|error 404|404 error|domain (?:name )?(?:\S+ )?(?:is|may be) (?:for sale|parked)|buy this domain"
    r"|account has been suspended"
    r"|(?:site|page) is (?:under (?:construction|maintenance)|coming soon)|enable (?:javascript|cookies)"
    r"|checking your browser|(?:verify|confirm) (?:that )?you are (?:a )?human|are you a robot|access (?:is )?denied"
    r"|not available in your (?:region|country)|^(?:we|this \w+) uses? cookies|lorem ipsum",
    re.IGNORECASE,
)
_NOTICE_TITLE = re.compile(r"\W*(?:404|(?:page )?not found|error|(?:sign|log) ?in|just a moment)\W*(?:$|[|–—-] )", re.I)
# Thai and Lao end a sentence with a space.
_SENTENCE_END = regex.compile(r"[.!?][\"”’»)]?(?:\s|$)|(?![.!?])\p{Sentence_Terminal}|[\p{Thai}\p{Lao}]{25}(?:\s|$)")
# trafilatura shares one parser between its callers.
_extracting = threading.Lock()


@dataclass(frozen=True)
class LinkReader:
    fetch: Callable[[str], tuple[str, str]]

    def __call__(self, item: NewsItem) -> NewsItem:
        page, address = self.fetch(item.url)
        if "://" in item.url and urlsplit(item.url).path.strip("/") and _is_front_page(address):
            raise PageError("the link leads to the site's front page, so the article is gone")
        found = article_in(page, address)
        return item.model_copy(
            update={"title": found["title"], "text": found["text"], "date": item.date or found["date"]}
        )


def article_in(page: bytes | str, address: str = "") -> dict[str, str]:
    """An item's fields. Raises `PageError`."""
    # On import it warns of a SOCKS package, which it would need only for fetching.
    with _extracting, warnings.catch_warnings(action="ignore"):
        import trafilatura

    markup = page if isinstance(page, str) else page_text(page)
    with _extracting:
        tree = trafilatura.load_html(markup)
        if tree is None:
            raise PageError("it is not an article")
        declared = declared_in(tree)
        asks_for_password = bool(tree.xpath('//input[@type="password"]'))
        index, consent = not declared.article and is_an_index(tree), drop_consent_notices(tree, declared)
        headline = headline_of(tree, declared, address)
        gather_the_story(tree)
        found: Any = trafilatura.bare_extraction(
            tree,
            url=address or None,
            with_metadata=True,
            include_comments=False,
            # A date guessed from the body may be one that the article only mentions.
            date_extraction_params={"extensive_search": False, "original_date": True},
        )
    title, text = (headline or found.title or "", (found.text or "").strip()) if found else (headline, "")
    if coverage(declared.body, text) < 0.5 and _prose_bytes(declared.body) > _prose_bytes(text) / 2:
        text = declared.body
    _refuse_a_notice(title, text, declared)
    thin = _prose_bytes(text) < _LEAST_PROSE or len(_SENTENCE_END.findall(text)) + text.count("\n") < 2
    if thin and (consent or asks_for_password):
        raise PageError("it is a consent notice" if consent else "it asks for a login")
    if thin or index:
        raise PageError("it is not an article")
    url, date = (address or found.url or "", found.date or "") if found else (address, declared.date)
    return {"title": " ".join(title.split()), "text": text[:MAX_CHARACTERS], "date": _date(date, url), "url": url}


def _refuse_a_notice(title: str, text: str, declared: Declared) -> None:
    short = len(text) < _NOTICE_CHARACTERS
    if len(text) < _TEASER_CHARACTERS and (declared.not_free or _PAYWALL.search(text[-_NOTICE_CHARACTERS:])):
        raise PageError("it is behind a paywall")
    if short and _LOGIN.search(text):
        raise PageError("it asks for a login")
    if _NOTICE_TITLE.match(title) or (short and _PLACEHOLDER.search(text)):
        raise PageError("it is a placeholder or an error page")


def _date(found: str, url: str) -> str:
    """trafilatura reads a date in an address only if its month is a number."""
    named = re.search(r"/(\d{4})/([a-z]{3})/(\d\d?)/", url)
    period = period_of(f"{named[3]} {named[2]} {named[1]}") if named else None
    return period.first.isoformat() if period else found


def _prose_bytes(text: str) -> int:
    """Headlines, menus and prices do not end as sentences do. Bytes weigh a Chinese line as they do an English one."""
    lines = (line.encode(errors="replace") for line in text.splitlines() if _SENTENCE_END.search(line))
    return sum(len(line) for line in lines if len(line) >= 30)


def _is_front_page(address: str) -> bool:
    parts = urlsplit(address)
    return not parts.path.strip("/") and not parts.query
