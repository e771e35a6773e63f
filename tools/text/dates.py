"""Dates as pages and people write them."""

import datetime
import re
from typing import Any, NamedTuple

from dateutil import parser

_AGO = re.compile(r"(\d{1,3}|an?) (second|min|hour|day|week|month|year)\w* ago", re.IGNORECASE)
_DAYS = {"day": 1, "week": 7, "month": 30, "year": 365}
# A date cell that lost its format.
_SERIAL = re.compile(r"([2-6]\d{4})(?:\.\d+)?")
_SPREADSHEET_EPOCH = datetime.date(1899, 12, 30)
_UNIX_TIME = re.compile(r"\d{10}(?:\d{3}){0,2}(?:\.\d+)?")
_YEAR_FIRST = re.compile(r"\s*\d{4}")


class Period(NamedTuple):
    """The days that a date may mean: "2020" is a year long, and 03/04/2020 is in March or in April."""

    first: datetime.date
    last: datetime.date


def period_of(text: str) -> Period | None:
    if ago := _AGO.search(text[:80]):
        count = int(ago[1]) if ago[1].isdigit() else 1
        day = datetime.date.today() - datetime.timedelta(count * _DAYS.get(ago[2].lower(), 0))
        return Period(day, day)
    if serial := _SERIAL.fullmatch(text):
        day = _SPREADSHEET_EPOCH + datetime.timedelta(int(serial[1]))
        return Period(day, day)
    try:
        readings = [
            parser.parse(text[:80], default=default, dayfirst=day_first, ignoretz=True).date()
            for default in (datetime.datetime(1, 1, 1), datetime.datetime(1, 12, 31))
            for day_first in {False, not _YEAR_FIRST.match(text)}
        ]
    except (ValueError, ArithmeticError):
        return None
    return Period(min(readings), max(readings)) if min(readings).year > 1 else None


def understood(text: str) -> str | None:
    """A date that `period_of` can read: as it stands if possible. Other languages and Unix times become ISO days."""
    if len(text) > 80:
        return None
    if not (period := None if _UNIX_TIME.fullmatch(text) else period_of(text)):
        import dateparser

        options: Any = {"STRICT_PARSING": True, "PARSERS": ["timestamp", "absolute-time"], "TIMEZONE": "UTC"}
        if not (found := dateparser.parse(text.removesuffix(".0"), settings=options)):
            return None
        period, text = Period(found.date(), found.date()), found.date().isoformat()
    # As "12/11/68" would be.
    return None if period.first.year > datetime.date.today().year + 1 else text
