"""The documents of a corpus: a file of any kind that is read, or a folder of them."""

import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from dkfnd.errors import InputError, describe_invalid
from dkfnd.item import Evidence
from dkfnd.tools.readers.items import label_in
from dkfnd.tools.readers.reviews import RATING_NAMES, UNRATED, labelled_lines, review_fields
from dkfnd.tools.readers.row import Columns, Row, plain_name
from dkfnd.tools.readers.rows import JSON_LINES, KINDS, PICTURES, TEXT_FILES, WHOLE_TEXT, announced, files_in, read_rows
from dkfnd.tools.readers.text import kind_of, read_text

logger = logging.getLogger(__name__)

_LONGEST_CHECK = 50_000


def read_documents(source: Path, columns: Columns | None = None) -> Iterator[Evidence]:
    """In a folder, a file that cannot be read is named and left out, as a picture is."""
    if not source.is_dir():
        yield from _documents_in(source, columns)
        return
    for path in files_in(source, [kind for kind in KINDS if kind not in PICTURES]):
        try:
            yield from _documents_in(path, columns)
        except InputError as error:
            if kind_of(path) in (*TEXT_FILES, *JSON_LINES):
                raise
            logger.warning("Left out %s, or the rest of it. %s", path, error)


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


def _body(row: Row) -> dict[str, Any]:
    """An item is its `claim`, but a document is the `text` beside that."""
    beside = {plain_name(name): cell for name, cell in row.cells.items()}.get("text")
    return {"text": beside} if beside and plain_name(row.columns.get("text")) == "claim" else {}


def _whole_document(path: Path, text: str) -> Iterator[Evidence]:
    if len(text) < _LONGEST_CHECK and {"claim", "rating"} <= (lines := labelled_lines(text)).keys():
        yield Evidence.model_validate({"text": lines.pop("claim"), **lines})
    # A book is over the limit for one supplied passage, but is fine here: it is split when indexed.
    yield Evidence.model_construct(text=text, title=Path(path.name.removesuffix(".gz")).stem.replace("_", " "))


def _documents_in(path: Path, columns: Columns | None) -> Iterator[Evidence]:
    # Notes that are full of links, or that open like a table, are still one document.
    if kind_of(path) in TEXT_FILES:
        yield from _whole_document(path, read_text(path).replace("\r\n", "\n"))
        return
    for row in announced(read_rows(path, columns), str(path)):
        if row.place == WHOLE_TEXT:
            yield from _whole_document(path, row.fields.get("text", ""))
            continue
        try:
            if row.problem:
                raise InputError(f"{path}, {row.place}: {row.problem}.")
            if "claimReviewed" in row.cells or "dataFeedElement" in row.cells:
                raise InputError(f"{path} holds fact-checks; keep them with `dkfnd factchecks add`.")
            if rated := _as_a_fact_check(row):
                yield rated
            elif "text" in row.fields or "title" in row.fields:
                yield Evidence.model_validate({"text": row.fields.get("title"), **row.fields, **_body(row)})
            else:
                raise InputError(f"{path}, {row.place}: the document has no 'text'.")
        except ValidationError as error:
            raise InputError(f"{path}, {row.place}: {describe_invalid(error)}.") from None
