"""The one way in: rows of named fields, from a file of any kind that is read, a folder, or standard input."""

import logging
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from dkfnd.errors import InputError, PageError
from dkfnd.tools.links.article import article_in
from dkfnd.tools.links.fetch import MAX_PAGE_BYTES
from dkfnd.tools.readers import exports
from dkfnd.tools.readers.json_rows import ASSIGNMENT, json_lines, json_rows
from dkfnd.tools.readers.lists import is_a_list_of_links, listed_rows
from dkfnd.tools.readers.papers import pdf_text, word_text
from dkfnd.tools.readers.row import Columns, Row, named_row
from dkfnd.tools.readers.screenshots import is_a_picture, read_screenshot
from dkfnd.tools.readers.tables import NO_HEADER, Header, find_header, table_rows, workbook_rows
from dkfnd.tools.readers.text import decode, kind_of, lines_of, read_bytes, streamed_lines

logger = logging.getLogger(__name__)

JSON_LINES = (".jsonl", ".ndjson")
TEXT_FILES = (".txt", ".md")
PAGES = (".html", ".htm", ".xhtml")
PICTURES = (".png", ".jpg", ".jpeg", ".webp")
ONE_ITEM = (*TEXT_FILES, *PAGES, *PICTURES, ".pdf", ".docx", ".eml")
_JSON = (*JSON_LINES, ".json", ".jsonld")
_TABLES = (".csv", ".tsv")
KINDS = (*ONE_ITEM, *_JSON, *_TABLES, ".xlsx", ".xml", ".rss", ".atom", ".mbox")
WHOLE_TEXT = "the text"
_CURES = {
    **dict.fromkeys((".doc", ".rtf", ".odt", ".pages", ".pptx"), "save it as .docx, .pdf or .txt"),
    **dict.fromkeys((".xls", ".ods", ".numbers"), "save it as .xlsx or .csv"),
    **dict.fromkeys((".heic", ".gif", ".tif", ".tiff", ".bmp", ".avif"), "save it as .png or .jpg"),
    **dict.fromkeys((".mhtml", ".webarchive"), "save it as .html"),
    ".msg": "save it as .eml",
    ".zip": "unpack it, and give the file or the folder",
}
# A longer table, or file of JSON Lines, is read a line at a time.
_READ_WHOLE = 2**24


def read_rows(path: Path, columns: Columns | None = None) -> Iterator[Row]:
    """A bad row is yielded with its problem. A file that is bad as a whole raises `InputError`."""
    if path.is_dir():
        return _folder_rows(path)
    name, kind = str(path), kind_of(path)
    if kind not in (*JSON_LINES, *_TABLES):
        return rows_in(b"" if kind in _CURES else read_bytes(path), name, kind, columns)
    if len(opening := read_bytes(path, _READ_WHOLE)) < _READ_WHOLE:
        return rows_in(opening, name, kind, columns)
    lines = streamed_lines(path)
    if kind in JSON_LINES:
        return _posts(json_lines(lines, columns), name)
    first = list(islice(lines, 200))
    return table_rows("".join(first), chain(first, lines), name, columns)


def rows_in(data: bytes, name: str, kind: str = "", columns: Columns | None = None) -> Iterator[Row]:
    """`kind` is the file's suffix. Where that does not settle what it holds, its opening does."""
    if kind in _CURES:
        raise InputError(f"Cannot read {name}; {_CURES[kind]}.")
    if is_a_picture(data) or kind in PICTURES:
        return iter([_picture_row(data, name)])
    if data.startswith(b"%PDF-") or kind == ".pdf":
        return iter([_text_row(pdf_text(data, name))])
    zipped = data.startswith(b"PK\x03\x04")
    if kind == ".docx" or (zipped and kind != ".xlsx" and b"word/document" in data):
        return iter([_text_row(word_text(data, name))])
    if zipped or kind == ".xlsx":
        return workbook_rows(data, name, columns)
    if kind in PAGES or re.match(rb"\W{0,200}<(?:!doctype html|html)\b", data, re.IGNORECASE):
        return iter([_page_row(Path(name).name, data)])
    if kind in (".rss", ".atom", ".xml") or exports.is_a_feed(data):
        return _entries(exports.feed_entries(data, name), name)
    if kind in (".eml", ".mbox") or re.match(
        rb"(?:[\w-]+: .*\n(?:[ \t].*\n)*){1,99}?(?i:MIME-Version): ", data[:20_000]
    ):
        return _entries(exports.mail_entries(data, name), name)
    return _rows_in_text(decode(data, name), name, kind, columns)


def _rows_in_text(text: str, name: str, kind: str, columns: Columns | None) -> Iterator[Row]:
    if kind in _JSON or ASSIGNMENT.match(text) or (kind not in _TABLES and re.match(r'\s*(\[\s*)?\{\s*"', text)):
        return _posts(json_rows(text, columns), name)
    if kind not in _TABLES and exports.is_a_chat(text):
        return _entries(exports.chat_entries(text), name)
    if (found := find_header(text, columns)) and (kind in _TABLES or _is_surely_a_header(found[0], kind)):
        return table_rows(text, lines_of(text), name, columns)
    if is_a_list_of_links(text):
        return listed_rows(text, name)
    if kind in _TABLES:
        raise InputError(f"{name} {NO_HEADER}.")
    return iter([_text_row(text)] if text.strip() else [])


def announced(rows: Iterable[Row], name: str) -> Iterator[Row]:
    """Says which columns were read as what, and which were not, unless each is simply its field."""
    opening = list(islice(rows := iter(rows), 50))
    read = dict.fromkeys((field, column) for row in opening for field, column in row.columns.items())
    present = dict.fromkeys(str(column) for row in opening if not row.problem for column in row.cells)
    others = [column for column in present if all(column != used for _, used in read)]
    if read and (others or any(field != column for field, column in read)):
        rest = f" Other columns: {', '.join(others[:30])}{' …' * bool(others[30:])}." if others else ""
        logger.info("Reading %s: %s.%s", name, ", ".join(f"{field} from “{column}”" for field, column in read), rest)
    yield from chain(opening, rows)


def _entries(entries: Iterable[exports.Entry], name: str) -> Iterator[Row]:
    return _posts((None if cells is None else named_row(place, cells) for place, cells in entries), name)


def _posts(rows: Iterable[Row | None], name: str) -> Iterator[Row]:
    wordless = 0
    for row in rows:
        wordless += row is None
        yield from [row] if row else ()
    if wordless:
        logger.warning("Left out %d entries of %s that are notices, or media with no words.", wordless, name)


def _is_surely_a_header(header: Header, kind: str) -> bool:
    """An article may well hold the word "Link" or "Story" on a line of its own."""
    if header.known > 1:
        return True
    return not header.position and kind not in TEXT_FILES and all(len(cell.split()) < 4 for cell in header.cells)


def _text_row(text: str) -> Row:
    return named_row(WHOLE_TEXT, {"text": text.replace("\r\n", "\n")})


def _picture_row(data: bytes, name: str) -> Row:
    text, left_out = read_screenshot(data, name)
    logger.info("Read from %s: “%s”", name, text)
    if left_out:
        logger.info("Left out, as the app's own words: %s", " | ".join(left_out))
    return Row("the picture", {"text": text, "from_picture": True}, cells={"text": text})


def _page_row(place: str, page: bytes) -> Row:
    try:
        if len(page) > 4 * MAX_PAGE_BYTES:
            raise PageError(f"it holds over {4 * MAX_PAGE_BYTES:,} bytes")
        return named_row(place, article_in(page))
    except PageError as error:
        return Row(place, problem=str(error))


def files_in(folder: Path, kinds: Iterable[str] = KINDS) -> Iterator[Path]:
    """Those of other kinds are all named, at the end."""
    others = []
    for path in sorted(folder.rglob("*")):
        relative = path.relative_to(folder)
        # A browser saves a page's frames and pictures in NAME_files.
        if path.is_file() and not any(part.startswith(".") or part.endswith("_files") for part in relative.parts):
            if kind_of(path) in kinds:
                yield path
            else:
                others.append(relative.as_posix())
    if others:
        logger.warning("Left out these files of %s; give each by itself: %s.", folder, ", ".join(others))


def _folder_rows(folder: Path) -> Iterator[Row]:
    """An item for each file, named by its path. A folder called fake or real labels what is in it."""
    for path in files_in(folder, ONE_ITEM):
        name = path.relative_to(folder).as_posix()
        label = {"label": path.parent.name} if path.parent.name.lower() in ("fake", "real") else {}
        try:
            rows = list(read_rows(path)) or [_text_row("")]
        except InputError as error:
            rows = [Row(name, problem=str(error))]
        for row in rows:
            place = f"{name}, {row.place}" if rows[1:] else name
            fields, cells = {"id": place, **label, **row.fields}, {"file": name, **row.cells}
            yield replace(row, place=place, fields=fields, cells=cells, columns={})
