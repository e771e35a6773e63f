"""The documents of a corpus: a file of rows, or a folder of text files and such files."""

import logging
from collections.abc import Iterator
from pathlib import Path

from pydantic import ValidationError

from dkfnd.errors import InputError, describe_invalid
from dkfnd.item import Evidence
from dkfnd.tools.readers.rows import JSON_LINES, TEXT_FILES, read_rows
from dkfnd.tools.readers.text import kind_of, read_text

logger = logging.getLogger(__name__)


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


def _documents_in(path: Path) -> Iterator[Evidence]:
    if kind_of(path) in TEXT_FILES:
        title = Path(path.name.removesuffix(".gz")).stem.replace("_", " ")
        # A book is over the limit for one supplied passage, but is fine here: it is split when indexed.
        yield Evidence.model_construct(text=read_text(path).replace("\r\n", "\n"), title=title)
        return
    for row in read_rows(path):
        try:
            if row.problem:
                raise InputError(f"{path}, {row.place}: {row.problem}.")
            if "text" in row.fields or "title" in row.fields:
                yield Evidence.model_validate({"text": row.fields.get("title"), **row.fields})
            else:
                raise InputError(f"{path}, {row.place}: the document has no 'text'.")
        except ValidationError as error:
            raise InputError(f"{path}, {row.place}: {describe_invalid(error)}.") from None
