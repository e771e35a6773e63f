"""Numbers compared as numbers. A model that reads text cannot round, and cannot convert a unit."""

import re
from typing import NamedTuple

import regex

_SCALES = {"thousand": 1e3, "lakh": 1e5, "million": 1e6, "crore": 1e7, "billion": 1e9, "bn": 1e9, "trillion": 1e12}
# Spellings, what the unit measures, and its factor and offset to the first unit of that kind.
_UNITS = (
    (r"met(?:re|er)s?", "length", 1, 0),
    (r"kilomet(?:re|er)s?|km(?!/)", "length", 1000, 0),
    (r"centimet(?:re|er)s?|cm", "length", 0.01, 0),
    (r"miles?(?! (?:per|an) )", "length", 1609.344, 0),
    (r"feet|foot|ft", "length", 0.3048, 0),
    (r"inch(?:es)?", "length", 0.0254, 0),
    (r"kilo(?:gram)?s?|kg", "mass", 1, 0),
    (r"lbs?", "mass", 0.45359, 0),
    (r"tonnes?", "mass", 1000, 0),
    (r"hectares?", "area", 1, 0),
    (r"acres?", "area", 0.404686, 0),
    (r"square kilomet(?:re|er)s?|sq km", "area", 100, 0),
    (r"square miles?|sq mi", "area", 258.999, 0),
    (r"lit(?:re|er)s?", "volume", 1, 0),
    (r"km/h|kph", "speed", 1, 0),
    (r"mph|miles (?:per|an) hour", "speed", 1.609344, 0),
    (r"(?:degrees |° ?)?(?:Celsius|(?-i:C))", "temperature", 1, 0),
    (r"(?:degrees |° ?)?(?:Fahrenheit|(?-i:F))", "temperature", 5 / 9, -160 / 9),
    (r"%|per ?cent", "share", 1, 0),
    (r"dollars?|USD", "$", 1, 0),
    (r"euros?|EUR", "€", 1, 0),
    (r"pounds?|GBP", "£", 1, 0),
    (r"rupees?|INR", "₹", 1, 0),
    (r"yen", "¥", 1, 0),
)
_CURRENCIES = "$€£₹¥"
_QUANTITY = re.compile(
    rf"(?P<sign>[{_CURRENCIES}])?(?<![\w.,])(?P<whole>\d{{1,3}}(?:,\d{{3}}){{1,5}}|\d{{1,15}})"
    rf"(?:\.(?P<fraction>\d{{1,9}}))?(?: ?(?P<scale>{'|'.join(_SCALES)}|(?(sign)m|(?!))))?"
    rf"(?: ?(?P<unit>{'|'.join(unit[0] for unit in _UNITS)}))?(?!\w|[.,]\d)",
    re.IGNORECASE,
)
# "More than 2 million" is not true of 1,987,412.
_BOUND = re.compile(r"\b(?:than|over|under|above|below|least|most|exceed\w*|top\w*|up to|exactly) \Z", re.IGNORECASE)
# Not the 19 of "COVID-19".
_FIGURE = regex.compile(r"(?<![\p{Latin}\d]|[\p{L}\p{M}]-)\d+(?:[.,٫٬]\d+|\s\d{3}(?!\d))*")
_MOST_ROUNDING = 0.05


class _Quantity(NamedTuple):
    """`step` is the place of its last significant digit. Both it and `value` are in the first unit of its `kind`."""

    match: re.Match[str]
    kind: str
    value: float
    step: float
    factor: float
    offset: float
    rounded: bool


def in_terms_of(statement: str, passage: str) -> str:
    """The passage, with the statement's own figure for each that rounds to it, and with the statement's units."""
    stated = _quantities(statement)
    for found in reversed(_quantities(passage) if stated else ()):
        alike = [one for one in stated if one.kind == found.kind]
        if same := next((one for one in alike if _rounds_to(found, one)), None):
            words = same.match[0]
        elif alike and all(one.factor != found.factor for one in alike):
            words = f"{(found.value - alike[0].offset) / alike[0].factor:,.1f} {alike[0].match['unit']}"
        else:
            continue
        passage = passage[: found.match.start()] + words + passage[found.match.end() :]
    return passage


def has_a_near_figure(statement: str, passage: str) -> bool:
    """Whether they differ as two counts of one crowd do."""
    pairs = ((ours, theirs) for ours in _quantities(statement) for theirs in _quantities(passage))
    return any(a.kind == b.kind and a.value != b.value and a.value / 1.5 <= b.value <= a.value * 1.5 for a, b in pairs)


def in_another_currency(statement: str, passage: str) -> bool:
    ours, theirs = ({one.kind for one in _quantities(text)} & {*_CURRENCIES} for text in (statement, passage))
    return bool(ours and theirs) and ours.isdisjoint(theirs)


def _rounds_to(found: _Quantity, stated: _Quantity) -> bool:
    gap, converted = abs(found.value - stated.value), found.factor != stated.factor
    if gap and any(_BOUND.search(one.match.string, 0, one.match.start()) for one in (stated, found)):
        return False
    step = max(stated.step, found.step) if converted else stated.step * stated.rounded
    return gap <= min(step / 2, _MOST_ROUNDING * abs(stated.value)) + 1e-9


def _quantities(text: str) -> list[_Quantity]:
    found = []
    for match in _QUANTITY.finditer(text):
        whole, fraction = match["whole"].replace(",", ""), match["fraction"] or ""
        scale = _SCALES.get(match["scale"].lower(), 1e6) if match["scale"] else 1
        units = (unit[1:] for unit in _UNITS if re.fullmatch(unit[0], match["unit"] or "", re.IGNORECASE))
        kind, factor, offset = next(units, (match["sign"] or "", 1, 0))
        zeros = len(whole) - len(whole.rstrip("0") or "0")
        step = 10.0 ** (-len(fraction) if fraction else zeros) * scale * factor
        # A small count or a year is exact: 48 dead are not 50, and 1998 is not 2000.
        rounded = bool(kind or fraction or match["scale"]) or "," in match["whole"] or len(whole) > 4
        value = float(f"{whole}.{fraction}0") * scale * factor + offset
        found.append(_Quantity(match, kind, value, step, factor, offset, rounded))
    return found


def lacks_a_figure(statement: str, passage: str) -> bool:
    """In any language: digits of any script are compared, and not the marks between them."""
    ours, theirs = (
        {"".join(str(int(digit)) for digit in figure if digit.isdecimal()) for figure in _FIGURE.findall(text)}
        for text in (statement, passage)
    )
    return not ours <= theirs
