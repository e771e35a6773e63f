"""Rows of named fields, from JSON Lines, JSON, CSV or TSV."""

import csv
import io
import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dkfnd.errors import InputError
from dkfnd.item import MAX_CHARACTERS
from dkfnd.tools.readers.text import kind_of, numbered_lines, read_text

if TYPE_CHECKING:
    from _csv import Reader

JSON_LINES = (".jsonl", ".ndjson")
TABLES = (".csv", ".tsv")
ROW_FILES = (*JSON_LINES, ".json", *TABLES)
SEPARATORS = "\t,;|"

# Each field's usual names, best first.
_NAMES = {
    "id": ("id",),
    "title": ("title", "headline"),
    "text": ("text", "body", "content", "contents", "article", "claim"),
    "url": ("url", "link"),
    "date": ("date", "published"),
    "label": ("label", "class", "verdict"),
    "tweets": ("tweets",),
    "evidence": ("evidence",),
}
_KNOWN = {name for names in _NAMES.values() for name in names}
_WORDS = {*_NAMES["title"], *_NAMES["text"]}
_ROWS_ABOVE_HEADER = 20


@dataclass(frozen=True)
class Row:
    """The fields found at `place`, or the `problem` that kept them from being read."""

    place: str
    fields: Mapping[str, Any] = field(default_factory=dict)
    problem: str | None = None


def read_rows(path: Path) -> Iterator[Row]:
    """A bad row is yielded with its problem. A file that is bad as a whole raises `InputError`."""
    text, kind = read_text(path), kind_of(path)
    if kind in TABLES:
        return _table_rows(text, path)
    if kind in ROW_FILES or text.lstrip().startswith(("{", "[")):
        return json_rows(text)
    raise InputError(f"Cannot tell what {path} holds; give a {', '.join(ROW_FILES)} file.")


def json_rows(text: str) -> Iterator[Row]:
    """One object, a list of objects, or one object a line: each is saved under the others' suffixes."""
    try:
        whole = json.loads(text)
    except (ValueError, RecursionError) as error:
        if isinstance(error, json.JSONDecodeError) and re.match(r'\s*(\[\s*\{|\{\s*?\n\s*")', text):
            # One document over many lines: read line by line, every line would be a bad row.
            return iter([Row(f"line {error.lineno}", problem=f"not valid JSON ({error.msg})")])
        return (_json_line(number, line) for number, line in numbered_lines(text))
    if isinstance(whole, list):
        return (named_row(f"entry {number}", value) for number, value in enumerate(whole, start=1))
    return iter([named_row("line 1", whole)])


def _json_line(number: int, line: str) -> Row:
    place = f"line {number}"
    try:
        return named_row(place, json.loads(line))
    except RecursionError:
        return Row(place, problem="its JSON is nested too deeply")
    except ValueError as error:
        return Row(place, problem=f"not valid JSON ({getattr(error, 'msg', 'a number is too long')})")


def named_row(place: str, value: object) -> Row:
    if not isinstance(value, Mapping):
        return Row(place, problem='expected an object such as {"text": "..."}')
    given = {str(key).strip().casefold(): cell for key, cell in value.items() if cell is not None and cell != ""}
    return Row(place, {key: given[name] for key, names in _NAMES.items() for name in names[::-1] if name in given})


def _table_rows(text: str, path: Path) -> Iterator[Row]:
    separator, position, header = _find_header(text, path)
    rows = _cells(text, separator, strict=True)
    line = 0
    try:
        for index, cells in enumerate(rows):
            place, line = f"line {line + 1}", rows.line_num
            cells = [re.sub(r"\r\n?", "\n", cell).strip() for cell in cells]
            if index <= position or not any(cells) or [cell.casefold() for cell in cells] == header:
                continue
            if any(cells[len(header) :]):
                yield Row(place, problem=f"more cells than the header; quote any text that holds {separator!r}")
            else:
                yield named_row(place, dict(zip(header, cells, strict=False)))
    except csv.Error as error:
        # After a broken quotation mark no later row can be trusted to start where it seems to.
        raise InputError(f"{path}, line {line + 1}: {error}; check that row's quotation marks.") from None


def _cells(text: str, separator: str, *, strict: bool = False) -> "Reader":
    csv.field_size_limit(max(csv.field_size_limit(), 100 * MAX_CHARACTERS))
    return csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=strict)


def _find_header(text: str, path: Path) -> tuple[str, int, list[str]]:
    """The separator and early row that name the most known columns."""
    candidates = [
        (separator, position, names)
        for separator in SEPARATORS
        for position, cells in enumerate(islice(_cells(text[:100_000], separator), _ROWS_ABOVE_HEADER))
        if _WORDS.intersection(names := [cell.strip().casefold() for cell in cells])
    ]
    if not candidates:
        raise InputError(f"{path} has no header with a text or title column; name that column 'text'.")
    separator, position, header = max(candidates, key=lambda found: len(_KNOWN.intersection(found[2])))
    if repeated := sorted(name for name in _KNOWN if header.count(name) > 1):
        raise InputError(f"{path} has two columns named {repeated[0]!r}; rename one.")
    return separator, position, header
