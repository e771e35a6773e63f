"""Earlier fact-checks, from tables, schema.org's ClaimReview in any of its forms, and a desk's own articles."""

import datetime
import hashlib
import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from html import unescape
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import AfterValidator, ValidationError

from dkfnd.errors import InputError, describe_invalid, first_line
from dkfnd.item import Evidence, Text, has_words
from dkfnd.report import Value
from dkfnd.tools.links.fetch import page_text
from dkfnd.tools.links.markup import json_ld_in
from dkfnd.tools.readers.row import Columns, Row, plain_name
from dkfnd.tools.readers.rows import PAGES, WHOLE_TEXT, files_in, read_rows
from dkfnd.tools.readers.text import kind_of, opened, read_bytes
from dkfnd.tools.text.addresses import address_of
from dkfnd.tools.text.dates import period_of, understood
from dkfnd.tools.text.words import words

UNRATED = "Unrated"
LONGEST_CLAIM = 2000
RATING_NAMES = ("rating", "verdict", "ruling", "textual rating", "textualrating", "label", "class")
_NAMES = {
    "claim": ("claim", "claim reviewed", "claimreviewed", "claim text", "statement"),
    "rating": RATING_NAMES,
    "summary": ("summary", "subtitle", "explanation", "note", "notes", "description"),
    "publisher": ("publisher", "fact checker", "organisation", "organization", "site", "author"),
    "date": ("review date", "date reviewed", "checked on"),
}
# A line such as "**Verdict:** False", or a key of Markdown's front matter.
_LABELLED = re.compile(r"^[#>*_ \t]*(?:the )?(\w+)[*_ ]*:[*_ \t]*(\S.*?)[*_ \t\r]*$", re.IGNORECASE | re.MULTILINE)
_OF_A_REVIEW = ("rating", "summary", "publisher")
_FEED_OPENING = 100_000
_DEEPEST = 8


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _day(text: str) -> str:
    """A feed's impossible dates are dropped, or such a check would for ever be the newest."""
    period = period_of(text := (understood(text) if text else "") or "")
    if not period or not 1900 < period.first.year <= datetime.date.today().year + 1:
        return ""
    return period.first.isoformat() if period.first == period.last else text[:40]


Line = Annotated[Text, AfterValidator(_one_line)]


class Review(Value, coerce_numbers_to_str=True):
    claim: Line
    rating: Annotated[Line, AfterValidator(lambda rating: rating[:500] or UNRATED)] = UNRATED
    title: Annotated[Line, AfterValidator(lambda title: title[:500])] = ""
    summary: Line = ""
    url: Line = ""
    date: Annotated[Line, AfterValidator(_day)] = ""
    publisher: Annotated[Line, AfterValidator(lambda name: name[:200])] = ""

    @property
    def id(self) -> str:
        """Equal for two reviews of one claim on one page or, where they have no link, by one publisher."""
        host, path, query = address_of(self.url)
        where = [host, path, sorted(query)] if self.url else self.publisher.casefold()
        return hashlib.sha256(json.dumps([words(self.claim), where]).encode()).hexdigest()[:12]

    def as_evidence(self, **marks: Any) -> Evidence:
        return Evidence(text=self.claim, **self.model_dump(exclude={"claim"}), **marks)


class BadRecord(NamedTuple):
    place: str
    problem: str


# Gives the rumour that an article's opening tells, or nothing.
RumourIn = Callable[[str], str]


def read_reviews(
    path: Path, columns: Columns | None = None, rumour_in: RumourIn = lambda text: ""
) -> Iterator[Review | BadRecord]:
    """A file that is bad as a whole raises `InputError`, unless it is one of a folder's."""
    if not path.is_dir():
        yield from _in_a_file(path, columns or {}, rumour_in)
        return
    for file in files_in(path):
        name = file.relative_to(path).as_posix()
        try:
            for found in _in_a_file(file, columns or {}, rumour_in):
                yield BadRecord(f"{name}, {found.place}", found.problem) if isinstance(found, BadRecord) else found
        except InputError as error:
            yield BadRecord(name, str(error).rstrip("."))


def _in_a_file(path: Path, columns: Columns, rumour_in: RumourIn) -> Iterator[Review | BadRecord]:
    own = {field.casefold(): name for field, name in columns.items()}
    own = {{"text": "claim", "label": "rating", "link": "url"}.get(field, field): name for field, name in own.items()}
    if kind_of(path) in PAGES:
        yield from _claim_reviews("the page", _in_a_page(read_bytes(path)))
    elif _is_a_feed(path):
        yield from read_feed(path)
    else:
        as_an_item = {"text" if field == "claim" else field: name for field, name in own.items()}
        for row in read_rows(path, {f: name for f, name in as_an_item.items() if f not in _OF_A_REVIEW}):
            if row.problem:
                yield BadRecord(row.place, row.problem)
            elif any(key.startswith("@") or key == "claimReviewed" for key in map(str, row.cells)):
                yield from _claim_reviews(row.place, row.cells)
            elif row.place == WHOLE_TEXT:
                yield _article(row.fields.get("text", ""), rumour_in)
            else:
                yield _review(row.place, review_fields(row, own))


def review_fields(row: Row, own: Columns | None = None) -> dict[str, Any]:
    given = {plain_name(name): cell for name, cell in row.cells.items() if cell not in (None, "")}
    names = _NAMES | {field: (plain_name(name),) for field, name in (own or {}).items()}
    found = {field: given[name] for field, options in names.items() for name in options[::-1] if name in given}
    # A spreadsheet turns a typed "False" into a truth value.
    found |= {"rating": str(found["rating"])} if "rating" in found else {}
    usual = {field: row.fields[field] for field in ("title", "url", "date") if field in row.fields}
    if "claim" in found and "summary" not in found and given.get("text", found["claim"]) != found["claim"]:
        found["summary"] = given["text"]
    return {"claim": row.fields.get("text"), **usual, **found}


def labelled_lines(text: str) -> dict[str, str]:
    """What an article's own lines say of it, as in "Claim: ..." and "Verdict: False". The first of each counts."""
    lines = {name.casefold(): value.strip("\"'") for name, value in reversed(_LABELLED.findall(text[:100_000]))}
    row = Row("", {field: lines[field] for field in ("title", "url", "date") if field in lines}, cells=lines)
    return {field: value for field, value in review_fields(row).items() if value}


def _article(text: str, rumour_in: RumourIn) -> Review | BadRecord:
    fields = labelled_lines(text)
    if "rating" not in fields:
        return BadRecord("the text", "it has no line such as “Verdict: False”")
    paragraphs = (_one_line(part) for part in re.split(r"\n\s*\n", _LABELLED.sub("", text)))
    prose = [part for part in paragraphs if has_words(part) and not part.startswith("#")]
    fields["claim"] = fields.get("claim") or (rumour_in(prose[0]) if prose else "")
    if not fields["claim"]:
        return BadRecord("the text", "its claim is unclear; add a line that begins “Claim:”")
    return _review("the text", {"summary": " ".join(prose[1:2]), **fields})


def _review(place: str, fields: Mapping[str, Any]) -> Review | BadRecord:
    try:
        review = Review.model_validate(fields)
    except ValidationError as error:
        return BadRecord(place, describe_invalid(error))
    if len(review.claim) > LONGEST_CLAIM:
        return BadRecord(place, f"its claim has over {LONGEST_CLAIM:,} characters")
    return review if has_words(review.claim) else BadRecord(place, "it names no claim")


def _is_a_feed(path: Path) -> bool:
    if kind_of(path) not in (".json", ".jsonld") or not path.is_file():
        return False
    return b'"dataFeedElement"' in read_bytes(path, _FEED_OPENING)


def read_feed(path: Path) -> Iterator[Review | BadRecord]:
    """A schema.org DataFeed, an element at a time. One with no review in it is usual, and is passed over."""
    import ijson

    try:
        with opened(path) as file:
            for number, element in enumerate(ijson.items(file, "dataFeedElement.item", use_float=True), start=1):
                yield from (_review(f"element {number}", _fields_of(found)) for found in _reviews_in(element))
    except (ijson.JSONError, UnicodeError) as error:
        raise InputError(f"{path} is not a whole JSON feed ({first_line(error)}); download it again.") from None


def _claim_reviews(place: str, document: object) -> Iterable[Review | BadRecord]:
    found = [_review(place, _fields_of(review)) for review in _reviews_in(document)]
    return found or [BadRecord(place, "it holds no ClaimReview")]


def _reviews_in(value: object, depth: int = 0) -> Iterator[Mapping[str, Any]]:
    if isinstance(value, Mapping) and ("claimReviewed" in value or "ClaimReview" in str(value.get("@type"))):
        yield value
    elif isinstance(value, Mapping | list) and depth < _DEEPEST:
        for part in value.values() if isinstance(value, Mapping) else value:
            yield from _reviews_in(part, depth + 1)


def _fields_of(review: Mapping[str, Any]) -> dict[str, str]:
    def at(*paths: str) -> str:
        for path in paths:
            value: Any = review
            for key in [*path.split("."), "@value"]:
                value = value[0] if isinstance(value, list) and value else value
                value = value.get(key) if isinstance(value, Mapping) else value
            if isinstance(value, str | int | float) and str(value).strip():
                return unescape(str(value))
        return ""

    value, best = at("reviewRating.ratingValue"), at("reviewRating.bestRating")
    return {
        "claim": at("claimReviewed"),
        "rating": at("reviewRating.alternateName", "reviewRating.name") or (value and f"{value} of {best or 5}"),
        "title": at("name", "headline"),
        "summary": at("reviewRating.ratingExplanation", "description", "reviewBody"),
        "url": at("url"),
        "date": at("datePublished", "dateModified"),
        "publisher": at("author.name", "publisher.name"),
    }


def _in_a_page(page: bytes) -> list[Any]:
    """Its JSON-LD and its microdata."""
    import trafilatura

    if (tree := trafilatura.load_html(page_text(page))) is None:
        return []
    return [*map(_microdata, tree.xpath('//*[contains(@itemtype, "ClaimReview")]')), *json_ld_in(tree)]


def _microdata(scope: Any) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for part in scope.xpath(".//*[@itemprop]"):
        if part.xpath("ancestor::*[@itemscope or @itemtype][1]")[0] is scope:
            plain = part.get("content") or part.get("datetime") or part.get("href") or part.text_content()
            found.setdefault(part.get("itemprop"), _microdata(part) if part.get("itemtype") else plain)
    return found
