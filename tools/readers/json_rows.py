"""Rows from JSON: one object, a list of them, an export that holds such a list, or one object a line."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from dkfnd.tools.readers.exports import unwrapped_post
from dkfnd.tools.readers.row import Columns, Row, named_row
from dkfnd.tools.readers.text import numbered_lines

# X's archive is a script.
ASSIGNMENT = re.compile(r"\s*window\.YTD\.[\w.]+\s*=")
_SAMPLED = 20


def json_rows(text: str, columns: Columns | None = None) -> Iterator[Row | None]:
    """Each form is saved under the others' suffixes. `None` stands for an entry that is no post."""
    text = ASSIGNMENT.sub("", text, 1) if ASSIGNMENT.match(text) else text
    try:
        whole = json.loads(text)
    except (ValueError, RecursionError) as error:
        if isinstance(error, json.JSONDecodeError) and re.match(r'\s*(\[\s*\{|\{\s*?\n\s*")', text):
            # One document over many lines: read line by line, every line would be a bad row.
            return iter([Row(f"line {error.lineno}", problem=f"not valid JSON ({error.msg})")])
        return json_lines(text, columns)
    if isinstance(whole, dict):
        whole = _unwrapped(whole, columns)
    if isinstance(whole, list):
        return (_row(f"entry {number}", value, columns) for number, value in enumerate(whole, start=1))
    return iter([_row("line 1", whole, columns)])


def json_lines(lines: str | Iterable[str], columns: Columns | None) -> Iterator[Row | None]:
    for number, line in numbered_lines(lines):
        try:
            yield _row(f"line {number}", json.loads(line), columns)
        except RecursionError:
            yield Row(f"line {number}", problem="its JSON is nested too deeply")
        except ValueError as error:
            yield Row(f"line {number}", problem=f"not valid JSON ({getattr(error, 'msg', 'a number is too long')})")


def _unwrapped(document: dict[str, Any], columns: Columns | None, depth: int = 0) -> object:
    """An export keeps its items in a list under some key, perhaps beside a title of its own, perhaps a level down."""
    own = named_row("", document, columns).fields.keys()
    if own & {"text", "evidence"} or (own & {"tweets"} and own & {"title"}) or "@graph" in document:
        return document
    wanted = {"title", "text"} if own & {"title", "url"} else {"title", "text", "url"}

    def holds_items(value: object) -> bool:
        sample = value[:_SAMPLED] if isinstance(value, list) else ()
        rows = (_row("", one, columns) for one in sample if isinstance(one, dict))
        return any(row is None or row.fields.keys() & wanted for row in rows)

    if lists := [value for value in document.values() if holds_items(value)]:
        return [item for found in lists for item in found]
    parts = [one for value in document.values() for one in (value if isinstance(value, list) else [value])]
    inner = [_unwrapped(part, columns, depth + 1) for part in parts if isinstance(part, dict) and depth < 2 and not own]
    return [item for found in inner if isinstance(found, list) for item in found] or document


def _row(place: str, value: object, columns: Columns | None) -> Row | None:
    if isinstance(value, str):
        return named_row(place, {"text": value})
    post = unwrapped_post(value)
    return None if post is None and value is not None else named_row(place, post, columns)
