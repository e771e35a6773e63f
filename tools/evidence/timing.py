"""Whether a passage is new enough to speak of what a claim tells."""

import datetime
import re
from typing import Literal

from dkfnd.report import Claim, JudgedEvidence
from dkfnd.tools.search.gather import SUPPLIED
from dkfnd.tools.text import cues
from dkfnd.tools.text.dates import period_of
from dkfnd.tools.text.sentences import sentence_spans
from dkfnd.tools.text.words import coverage

Age = Literal["current", "unknown", "old"]

_STATE = re.compile(r"\b(?:(?:is|are|was|were) (?:an?|the|in|not|located|born)|never)\b", re.IGNORECASE)
_CHANGE = re.compile(
    r"\b(?:die[sd]|dead|killed|resign\w*|arrested|fired|quits?|clos(?:e[sd]|ing)|collapsed?|banned|divorce[sd]?)\b",
    re.IGNORECASE,
)
_DAYS_BEFORE_NEWS = 7
_DAYS_BEFORE_AN_ITEM = 60


def age_of(passage: JudgedEvidence, claim: Claim, item_date: str) -> Age:
    """An "old" passage was written before the event. One of "unknown" age may support a claim, but not refute it."""
    written, told = period_of(passage.date), period_of(item_date)
    years = [int(year) for year in re.findall(r"\b(?:1\d|20)\d\d\b", claim.statement)]
    past = [year for year in years if year <= datetime.date.today().year]
    days = ((told.first if told else datetime.date.today()) - written.last).days if written else 0
    if passage.rating:
        return "old" if claim.recent and not years and days > _DAYS_BEFORE_NEWS else "current"
    if written and past and not cues.JUST_HAPPENED.search(claim.text):
        if written.last.year < max(past):
            return "old"
        # Written in the year of the event, but perhaps before it.
        return "unknown" if written.last.year == max(past) and days > _DAYS_BEFORE_AN_ITEM else "current"
    # "He has died" is news to a page that says "he is an actor", but not to one that tells of his death.
    unheard_of = not years and bool(_CHANGE.search(claim.statement)) and not _CHANGE.search(passage.quote)
    if written:
        if claim.recent:
            return "old" if days > _DAYS_BEFORE_NEWS else "current"
        dated_event = told is not None and not _STATE.search(claim.statement)
        return "unknown" if (dated_event or unheard_of) and days > _DAYS_BEFORE_AN_ITEM else "current"
    if passage.source == SUPPLIED or not (claim.recent or unheard_of):
        return "current"
    for sentence in (passage.quote[start:end] for start, end in sentence_spans(passage.quote)):
        shared = coverage(claim.statement, sentence)
        # A denial of the very thing, or news of the same days on its subject, was written in answer to it.
        if (shared >= 0.5 and cues.DENIAL.search(sentence)) or (shared >= 0.3 and cues.RECENT.search(sentence)):
            return "current"
    return "unknown"
