"""When the thing that a clause tells of happened, counted from the day of the item."""

import calendar
import datetime
from itertools import pairwise, takewhile
from typing import NamedTuple

from dkfnd.tools.claims.clauses import Clause
from dkfnd.tools.text.dates import period_of

_DAYS_AWAY = {
    "today": 0, "tonight": 0, "this morning": 0, "this afternoon": 0, "this evening": 0, "this week": -3,
    "this month": -15, "yesterday": -1, "last night": -1, "last week": -10, "last month": -45,
    "tomorrow": 1, "next week": 7, "next month": 30,
}  # fmt: skip
_WEEKDAYS = [name.lower() for name in calendar.day_name]


class Timing(NamedTuple):
    recent: bool = False
    day: str = ""


def timing_of(clause: Clause, item_date: str) -> Timing:
    told = period_of(item_date)
    today = told.last if told else datetime.date.today()
    helpers = [child for child in clause.head.children if child.dep_ in ("aux", "auxpass")]
    future = any(helper.tag_ in ("MD", "TO") and helper.lower_ in ("will", "'ll", "to") for helper in helpers)
    for entity in clause.head.doc.ents:
        period = period_of(entity.text) if entity.label_ == "DATE" and entity.root in clause.tokens else None
        # "Three days ago" is counted from today by the date parser, and not from the item.
        if period and any(token.shape_ == "dddd" for token in entity):
            days = (period.last - period.first).days
            return Timing(
                0 <= (today - period.first).days < 60,
                period.first.isoformat()[: 4 if days > 360 else 7 if days else 10],
            )
    # The "today" of a quotation is its speaker's.
    lower = [token.lower_ for token in takewhile(lambda token: token.text not in '"“', clause.tokens)]
    for word, following in pairwise([*lower, ""]):
        away = _DAYS_AWAY.get(word, _DAYS_AWAY.get(f"{word} {following}"))
        if word in _WEEKDAYS and (told or not any(token.like_num for token in clause.tokens)):
            back = (today.weekday() - _WEEKDAYS.index(word)) % 7
            away = (7 - back) % 7 if future else -back
        if away is not None:
            # With no date, an old article's "Monday" could be any Monday.
            known = told or word not in _WEEKDAYS
            return Timing(True, (today + datetime.timedelta(away)).isoformat() if known else "")
    # "Has resigned" is news, while "has never won" and "has ruled for 30 years" are records.
    perfect = clause.head.tag_ == "VBN" and any(h.lower_ in ("has", "have") and h.tag_ != "VB" for h in helpers)
    record = any(token.like_num or token.dep_ == "neg" for token in clause.tokens)
    return Timing(future or (perfect and not record))
