"""Rows of named fields, from a file of any kind that is read, a folder, or standard input."""

import json
import logging
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import dropwhile, islice
from pathlib import Path
from typing import Any

from dkfnd.errors import InputError, PageError
from dkfnd.tools.links.article import article_in
from dkfnd.tools.links.fetch import MAX_PAGE_BYTES
from dkfnd.tools.readers.row import Columns, Row, named_row
from dkfnd.tools.readers.tables import NO_HEADER, Header, find_header, table_rows, workbook_rows
from dkfnd.tools.readers.text import decode, kind_of, numbered_lines, read_bytes

logger = logging.getLogger(__name__)

JSON_LINES = (".jsonl", ".ndjson")
TEXT_FILES = (".txt", ".md")
PAGES = (".html", ".htm", ".xhtml")
_TABLES = (".csv", ".tsv")
_UNREADABLE = (".pdf", ".doc", ".docx", ".rtf", ".xls", ".ods", ".odt", ".numbers", ".mhtml")
_LISTED_LINK = re.compile(
    r"""\s*(?:[-*•]\s+|\d+[.)]\s+)?["<]?((?:https?://|www\.|[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}/)[^\s"<>]*?)[">]?[,;]*\s*""",
    re.IGNORECASE,
)


def read_rows(path: Path, columns: Columns | None = None) -> Iterator[Row]:
    """A bad row is yielded with its problem. A file that is bad as a whole raises `InputError`."""
    if path.is_dir():
        return _folder_rows(path)
    if (kind := kind_of(path)) in _UNREADABLE:
        raise InputError(f"Cannot read {kind} files; save a text as .txt, and a table as .xlsx or .csv.")
    return rows_in(read_bytes(path), str(path), kind, columns)


def rows_in(data: bytes, name: str, kind: str = "", columns: Columns | None = None) -> Iterator[Row]:
    """`kind` is the file's suffix. Where that does not settle what it holds, its opening does."""
    if data.startswith(b"PK\x03\x04") or kind == ".xlsx":
        return workbook_rows(data, name, columns)
    if kind in PAGES or re.match(rb"\W{0,200}<(?:!doctype html|html)\b", data, re.IGNORECASE):
        return iter([_page_row(Path(name).name, data)])
    text = decode(data, name)
    if kind in (*JSON_LINES, ".json", ".jsonld") or (kind not in _TABLES and re.match(r'\s*(\[\s*)?\{\s*"', text)):
        return json_rows(text, columns)
    if (found := find_header(text, columns)) and (kind in _TABLES or _is_surely_a_header(found[0], kind)):
        return table_rows(text, name, columns)
    if _is_link_list(text):
        return _link_rows(text)
    if kind in _TABLES:
        raise InputError(f"{name} {NO_HEADER}.")
    return iter([_text_row("the text", text)] if text.strip() else [])


def json_rows(text: str, columns: Columns | None = None) -> Iterator[Row]:
    """One object, a list of objects, or one object a line: each is saved under the others' suffixes."""
    try:
        whole = json.loads(text)
    except (ValueError, RecursionError) as error:
        if isinstance(error, json.JSONDecodeError) and re.match(r'\s*(\[\s*\{|\{\s*?\n\s*")', text):
            # One document over many lines: read line by line, every line would be a bad row.
            return iter([Row(f"line {error.lineno}", problem=f"not valid JSON ({error.msg})")])
        return (_json_line(number, line, columns) for number, line in numbered_lines(text))
    if isinstance(whole, dict):
        whole = _unwrapped(whole, columns)
    if isinstance(whole, list):
        return (_json_row(f"entry {number}", value, columns) for number, value in enumerate(whole, start=1))
    return iter([_json_row("line 1", whole, columns)])


def _unwrapped(document: dict[str, Any], columns: Columns | None) -> object:
    """An export keeps its items in a list under some key, perhaps beside a title of its own."""
    own = named_row("", document, columns).fields.keys()
    wanted = {"title", "text"} if own & {"title", "url"} else {"title", "text", "url"}
    lists = [
        value
        for value in document.values()
        if isinstance(value, list) and value and named_row("", value[0], columns).fields.keys() & wanted
    ]
    return lists[0] if len(lists) == 1 and not own & {"text", "evidence", "tweets"} else document


def _json_line(number: int, line: str, columns: Columns | None) -> Row:
    place = f"line {number}"
    try:
        return _json_row(place, json.loads(line), columns)
    except RecursionError:
        return Row(place, problem="its JSON is nested too deeply")
    except ValueError as error:
        return Row(place, problem=f"not valid JSON ({getattr(error, 'msg', 'a number is too long')})")


def _json_row(place: str, value: object, columns: Columns | None) -> Row:
    return named_row(place, {"text": value}) if isinstance(value, str) else named_row(place, value, columns)


def _is_surely_a_header(header: Header, kind: str) -> bool:
    """An article may well hold the word "Link" or "Story" on a line of its own."""
    if header.known > 1:
        return True
    return not header.position and kind not in TEXT_FILES and all(len(cell.split()) < 4 for cell in header.cells)


def _is_link_list(text: str) -> bool:
    lines = [line for _, line in islice(numbered_lines(text), 200) if not line.lstrip().startswith("#")]
    links = sum(bool(_LISTED_LINK.fullmatch(line[:4000])) for line in lines)
    return links > len(lines) / 2 or (links > 1 and links == len(lines) / 2)


def _link_rows(text: str) -> Iterator[Row]:
    """Comments, and a heading above the first link, are passed over."""
    lines = ((number, line) for number, line in numbered_lines(text) if not line.lstrip().startswith("#"))
    for number, line in dropwhile(lambda numbered: not re.search(r"\w\.\w|://", numbered[1]), lines):
        if link := _LISTED_LINK.fullmatch(line[:4000]):
            yield named_row(f"line {number}", {"url": link[1]})
        else:
            yield Row(f"line {number}", problem="it is not a link", cells={"url": line.strip()})


def _text_row(place: str, text: str) -> Row:
    return named_row(place, {"text": text.replace("\r\n", "\n")})


def _page_row(place: str, page: bytes) -> Row:
    try:
        if len(page) > 4 * MAX_PAGE_BYTES:
            raise PageError(f"it holds over {4 * MAX_PAGE_BYTES:,} bytes")
        return named_row(place, article_in(page))
    except PageError as error:
        return Row(place, problem=str(error))


def files_in(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.rglob("*")):
        # A browser saves a page's frames and pictures in NAME_files.
        hidden = any(part.startswith(".") or part.endswith("_files") for part in path.relative_to(folder).parts)
        if path.is_file() and not hidden:
            yield path


def _folder_rows(folder: Path) -> Iterator[Row]:
    """An item for each text or page, named by its path. A folder called fake or real labels what is in it."""
    passed_over = []
    for path in files_in(folder):
        relative = path.relative_to(folder)
        if (kind := kind_of(path)) not in (*TEXT_FILES, *PAGES):
            passed_over.append(path.name)
            continue
        name = relative.as_posix()
        try:
            data = read_bytes(path)
            row = _page_row(name, data) if kind in PAGES else _text_row(name, decode(data, name))
        except InputError as error:
            row = Row(name, problem=str(error))
        label = {"label": path.parent.name} if path.parent.name.lower() in ("fake", "real") else {}
        yield replace(row, fields={"id": name, **row.fields, **label}, cells={"file": name, **row.cells})
    if passed_over:
        logger.warning("Left out %d files that are no text or page, such as %s.", len(passed_over), passed_over[0])
