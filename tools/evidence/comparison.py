"""Whether a passage and a claim are about the same thing at the same time. A search always finds something."""

import datetime
import re

from dkfnd.item import NewsItem
from dkfnd.report import Claim, JudgedEvidence
from dkfnd.tools.claims.unchecked import UNREADABLE
from dkfnd.tools.search.gather import SUPPLIED
from dkfnd.tools.text.dates import period_of
from dkfnd.tools.text.languages import READABLE, name_of
from dkfnd.tools.text.names import names_in
from dkfnd.tools.text.passages import with_title
from dkfnd.tools.text.quantities import in_another_currency
from dkfnd.tools.text.words import stems, words

OUTDATED = "was written before the event"
SUPERSEDED = "is older than a source that says otherwise"
_DAYS_BEFORE_NEWS = 10
_DAYS_BEFORE_A_PLAN = 180
_DAYS_TO_GO_STALE = 60
_DAYS_OF_A_STORY = 10
_ARTICLE_CHARACTERS = 600
_PRONOUNS = frozenset({"he", "she", "they", "his", "her", "their"})
# How encyclopaedias tell namesakes apart.
_QUALIFIED = re.compile(r"(.{2,80}) \(([^()]{2,40})\)(?: [-|–—] .*)?")


def why_beside_the_point(passage: JudgedEvidence, claim: Claim, item: NewsItem) -> str:
    """Why a passage can say nothing of the claim, either way."""
    if passage.language not in READABLE:
        return f"is in {name_of(passage.language)}, {UNREADABLE}"
    if passage.source != SUPPLIED and not _PRONOUNS.isdisjoint(words(claim.statement)[:1]):
        return "may be about anyone, as the claim names nobody"
    if (written := period_of(passage.date)) and (event := period_of(claim.day)):
        told = _day_of(item.date)
        planned = (event.first - told).days > 1
        if (min(event.first, told) - written.last).days > (_DAYS_BEFORE_A_PLAN if planned else _DAYS_BEFORE_NEWS):
            return OUTDATED
    return ""


def why_no_denial(passage: JudgedEvidence, claim: Claim, item: NewsItem) -> str:
    """Last year's "he is alive" does not answer this week's "he has died"."""
    written = period_of(passage.date)
    stale = written and (_day_of(item.date) - written.last).days > _DAYS_TO_GO_STALE
    if stale and claim.recent:
        return OUTDATED
    text = f"{with_title(passage)} {passage.context}"
    comparable = passage.source != SUPPLIED and passage.language == claim.language
    if comparable and (wanted := stems(claim.subject)) and wanted.isdisjoint(stems(text)):
        return "does not name whom the claim is about"
    return ""


def why_no_contradiction(passage: JudgedEvidence, claim: Claim, item: NewsItem) -> str:
    """A passage that only differs from the claim is held to more than one that answers it."""
    if reason := why_no_denial(passage, claim, item):
        return reason
    text = f"{with_title(passage)} {passage.context}"
    if claim.recent and passage.site.standing == "reference" and not passage.date:
        return "may have been written before the event"
    written, told = period_of(passage.date), period_of(item.date)
    of_its_day = claim.recent or len(item.text) > _ARTICLE_CHARACTERS
    if written and told and of_its_day and passage.site.standing != "reference":
        apart = max(written.first - told.last, told.first - written.last)
        # "The shutdown has ended" does not make last month's "the shutdown goes on" false.
        if apart.days > _DAYS_OF_A_STORY:
            return "tells of another time"
    if in_another_currency(claim.statement, text):
        return "gives its figure in another currency"
    qualified = _QUALIFIED.fullmatch(passage.title[:200])
    if (
        qualified
        and stems(qualified[1]) <= stems(claim.statement)
        and not stems(qualified[2]) <= stems(claim.statement)
    ):
        return "may be about a namesake"
    return "may be about a namesake" if _has_a_namesake(claim.subject, text) else ""


def _has_a_namesake(subject: str, text: str) -> bool:
    """Whether the text has Eastvale Hospital for Dunmore Hospital, or Ann Lee for Tom Lee."""
    *first, last = subject.split() or [""]
    if not (wanted := stems(" ".join(first))) or not wanted.isdisjoint(stems(text)):
        return False
    return any(
        found[1:] and found[-1].casefold() == last.casefold() for found in (n[0].split() for n in names_in(text))
    )


def is_older_than_the_event(check: JudgedEvidence, claim: Claim, item: NewsItem) -> bool:
    """A hoax that comes round again gives no day. One that does may be a new event under an old description."""
    return bool((claim.day or item.date) and claim.recent and why_no_denial(check, claim, item) == OUTDATED)


def is_newer(one: JudgedEvidence, other: JudgedEvidence) -> bool:
    """By so much that the facts may have changed between them."""
    later, earlier = period_of(one.date), period_of(other.date)
    return bool(later and earlier and (later.first - earlier.last).days > _DAYS_BEFORE_A_PLAN)


def _day_of(item_date: str) -> datetime.date:
    told = period_of(item_date)
    return told.first if told else datetime.date.today()
