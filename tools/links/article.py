"""A page's title, body and date. A page that is no article is refused, as it would be judged for what it is not."""

import re
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from dkfnd.errors import PageError
from dkfnd.item import MAX_CHARACTERS, NewsItem
from dkfnd.tools.text.dates import period_of
from dkfnd.tools.text.sentences import sentence_spans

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
_NOT_FREE = re.compile(rb'"isAccessibleForFree"\s*:\s*"?false', re.IGNORECASE)
# trafilatura shares one parser between its callers.
_extracting = threading.Lock()


@dataclass(frozen=True)
class LinkReader:
    fetch: Callable[[str], tuple[bytes, str]]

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
    import trafilatura

    with _extracting:
        tree = trafilatura.load_html(page)
        if tree is None:
            raise PageError("it is not an article")
        asks_for_password, index = bool(tree.xpath('//input[@type="password"]')), _is_index(tree)
        # A picture's path often holds the day on which it was uploaded, which would be taken for the article's.
        for picture in tree.xpath('//img|//meta[contains(@property, "image") or contains(@name, "image")]'):
            picture.drop_tree()
        found: Any = trafilatura.bare_extraction(
            tree,
            url=address or None,
            with_metadata=True,
            include_comments=False,
            # A date guessed from the body may be one that the article only mentions.
            date_extraction_params={"extensive_search": False, "original_date": True},
        )
    title, text = (" ".join((found.title or "").split()), (found.text or "").strip()) if found else ("", "")
    short = len(text) < _NOTICE_CHARACTERS
    not_free = _NOT_FREE.search(page if isinstance(page, bytes) else page.encode(errors="replace"))
    if (short and not_free) or (len(text) < _TEASER_CHARACTERS and _PAYWALL.search(text[-_NOTICE_CHARACTERS:])):
        raise PageError("it is behind a paywall")
    prose = [line for line in text.splitlines() if _is_prose(line)]
    thin = sum(map(len, prose)) < _LEAST_PROSE
    if (short and _LOGIN.search(text)) or (thin and asks_for_password):
        raise PageError("it asks for a login")
    if _NOTICE_TITLE.match(title) or (short and _PLACEHOLDER.search(text)):
        raise PageError("it is a placeholder or an error page")
    if thin or index or sum(1 for line in prose for _ in sentence_spans(line)) < 2:
        raise PageError("it is not an article")
    url = address or found.url or ""
    return {"title": title, "text": text[:MAX_CHARACTERS], "date": _date(found.date or "", url), "url": url}


def _date(found: str, url: str) -> str:
    """trafilatura reads a date in an address only if its month is a number."""
    named = re.search(r"/(\d{4})/([a-z]{3})/(\d\d?)/", url)
    period = period_of(f"{named[3]} {named[2]} {named[1]}") if named else None
    return period.first.isoformat() if period else found


def _is_prose(line: str) -> bool:
    """Headlines, menus and prices do not end as sentences do."""
    return len(line) >= 30 and bool(re.search(r"[.!?。！？।؟][\"”’»)]?(?:\s|$)|[。！？]", line))


def _is_index(tree: Any) -> bool:
    """A front page or a section's is many headlines that link elsewhere, with no more than a line about each."""
    if tree.xpath('//meta[@property="og:type"][@content="article"]'):
        return False
    headlines = len(tree.xpath("(//h2|//h3)[a or parent::a]"))
    return headlines >= 5 and not tree.xpath("//*[count(p) > 2][count(p) > 2 * count(h2[a]|h3[a]|a[h2|h3])]")


def _is_front_page(address: str) -> bool:
    parts = urlsplit(address)
    return not parts.path.strip("/") and not parts.query
