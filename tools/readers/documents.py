"""The documents of a corpus: a file of rows, or a folder of text files and such files."""

import logging
from collections.abc import Iterator
from pathlib import Path

from pydantic import ValidationError

from dkfnd.errors import InputError, describe_invalid
from dkfnd.item import Evidence
from dkfnd.tools.readers.items import label_in
from dkfnd.tools.readers.reviews import RATING_NAMES, UNRATED, labelled_lines, review_fields
from dkfnd.tools.readers.row import Row, plain_name
from dkfnd.tools.readers.rows import JSON_LINES, TEXT_FILES, read_rows
from dkfnd.tools.readers.text import kind_of, read_text

logger = logging.getLogger(__name__)

_LONGEST_CHECK = 50_000


def read_documents(source: Path) -> Iterator[Evidence]:
    if not source.is_dir():
        yield from _documents_in(source)
        return
    passed_over = []
    for path in sorted(source.rglob("*")):
        if not path.is_file() or any(part.startswith(".") for part in path.relative_to(source).parts):
            continue
        if kind_of(path) in (*TEXT_FILES, *JSON_LINES):
            yield from _documents_in(path)
        else:
            passed_over.append(path.name)
    if passed_over:
        logger.warning(
            "Left out %d files that are not text or JSON Lines, such as %s.", len(passed_over), passed_over[0]
        )


def _as_a_fact_check(row: Row) -> Evidence | None:
    """Without its rating, a claim that was found false would be read as a statement of fact."""
    fields, named = review_fields(row), set(map(plain_name, row.cells))
    claim, rating = fields.pop("claim") or fields.get("title"), str(fields.get("rating", ""))
    worded = not named.isdisjoint(("rating", "verdict", "ruling")) and any(map(str.isalpha, rating))
    if label := label_in(rating) if not worded else None:
        # A whole article that is labelled real is a source like any other.
        rating, worded = label.capitalize(), label == "fake" or "claim" in named
    if claim and (worded or ("claim" in named and not named.isdisjoint(RATING_NAMES))):
        return Evidence.model_validate({**fields, "text": claim, "rating": rating or UNRATED})
    return None


def _documents_in(path: Path) -> Iterator[Evidence]:
    if kind_of(path) in TEXT_FILES:
        title = Path(path.name.removesuffix(".gz")).stem.replace("_", " ")
        text = read_text(path).replace("\r\n", "\n")
        if {"claim", "rating"} <= (lines := labelled_lines(text)).keys() and len(text) < _LONGEST_CHECK:
            yield Evidence(text=lines["claim"], **{key: lines[key] for key in lines.keys() - {"claim"}})
        # A book is over the limit for one supplied passage, but is fine here: it is split when indexed.
        yield Evidence.model_construct(text=text, title=title)
        return
    for row in read_rows(path):
        try:
            if row.problem:
                raise InputError(f"{path}, {row.place}: {row.problem}.")
            if "claimReviewed" in row.cells or "dataFeedElement" in row.cells:
                raise InputError(f"{path} holds fact-checks; keep them with `dkfnd factchecks add`.")
            if rated := _as_a_fact_check(row):
                yield rated
            elif "text" in row.fields or "title" in row.fields:
                yield Evidence.model_validate({"text": row.fields.get("title"), **row.fields})
            else:
                raise InputError(f"{path}, {row.place}: the document has no 'text'.")
        except ValidationError as error:
            raise InputError(f"{path}, {row.place}: {describe_invalid(error)}.") from None
