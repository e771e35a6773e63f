"""Rows under a header, from CSV or TSV text and from a workbook's sheets."""

import csv
import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

from dkfnd.errors import InputError, first_line
from dkfnd.tools.readers.row import Columns, Row, content_names, named_row, names_for, plain_name
from dkfnd.tools.readers.text import MAX_FILE_BYTES

SEPARATORS = "\t,;|"
NO_HEADER = "has no header with a text, title or url column; name yours with --column text=NAME"
_ROWS_ABOVE_HEADER = 20
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")


class Header(NamedTuple):
    """`known` counts the columns that are fields."""

    known: int
    position: int
    cells: list[str]


class _Record(NamedTuple):
    place: str
    cells: Sequence[Any]
    problem: str | None = None


def find_header(text: str, columns: Columns | None) -> tuple[Header, str] | None:
    """The early row, and the separator, that name the most known columns."""
    found = [(_header(_records(text[:100_000], separator), columns), separator) for separator in SEPARATORS]
    usable = [(header, separator) for header, separator in found if header]
    return max(usable, key=lambda pair: (pair[0].known, len(pair[0].cells)), default=None)


def table_rows(text: str, name: str, columns: Columns | None) -> Iterator[Row]:
    if (found := find_header(text, columns)) is None:
        raise InputError(f"{name} {NO_HEADER}.")
    header, separator = found
    return _rows(_records(text, separator), header, name, columns, f"quote any text that holds {separator!r}")


def workbook_rows(data: bytes, name: str, columns: Columns | None) -> Iterator[Row]:
    """Every visible sheet that has a header. A formula gives the value that was saved with it."""
    import openpyxl

    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MAX_FILE_BYTES:
            raise InputError(f"{name} unpacks to over {MAX_FILE_BYTES // 2**20} MiB; split it into smaller files.")
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        headed = [(sheet, header) for sheet in sheets if (header := _header(_sheet_records(sheet, ""), columns))]
        if not headed:
            raise InputError(f"{name} {NO_HEADER}.")
        for sheet, header in headed:
            records = _sheet_records(sheet, f"sheet {sheet.title}, " if len(headed) > 1 else "")
            yield from _rows(records, header, name, columns, None)
    except InputError:
        raise
    except Exception as error:  # noqa: BLE001 - each part of a workbook breaks with a type of its own
        raise InputError(f"Cannot read {name} ({first_line(error)}); save it again as .xlsx, or as .csv.") from None


def _sheet_records(sheet: Any, prefix: str) -> Iterator[_Record]:
    from openpyxl.utils.escape import unescape

    def value(cell: Any) -> Any:
        if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
            return cell.date()
        return unescape(cell) if isinstance(cell, str) else "" if cell is None else cell

    # Some programs state a sheet's size wrongly.
    sheet.reset_dimensions()
    for number, cells in enumerate(sheet.iter_rows(values_only=True), start=1):
        yield _Record(f"{prefix}row {number}", [value(cell) for cell in cells])


def _records(text: str, separator: str) -> Iterator[_Record]:
    """After a row with a broken quotation mark, reading goes on from its second line."""
    csv.field_size_limit(MAX_FILE_BYTES)
    position = line = 0

    def lines() -> Iterator[str]:
        nonlocal position, line
        while match := _LINE.match(text, position):
            position, line = match.end(), line + 1
            yield match[0]

    while position < len(text):
        start, first = position, line + 1
        try:
            cells = next(csv.reader(lines(), delimiter=separator, skipinitialspace=True, strict=True))
        except csv.Error:
            cells = None
        if cells is not None and not (line > first and separator == "\t" and _are_rows(text[start:position], cells)):
            yield _Record(f"line {first}", cells)
            continue
        position, line = start, first - 1
        written = next(lines()).strip("\r\n")
        if separator == "\t" and "\t" in written:
            # Between tabs a quotation mark is often just a character.
            yield _Record(f"line {first}", written.split("\t"))
        else:
            yield _Record(f"line {first}", [written], "its quotation marks do not pair up; double those in a text")


def _are_rows(lines: str, cells: Sequence[str]) -> bool:
    """Whether each line of what was read as one row has all that row's cells by itself."""
    return len(cells) > 1 and all(line.count("\t") == len(cells) - 1 for line in lines.splitlines())


def _header(records: Iterable[_Record], columns: Columns | None) -> Header | None:
    content = content_names(columns)
    known = content.union(*names_for(columns).values())
    candidates = [
        Header(len(known & names), position, [str(cell).strip() for cell in record.cells])
        for position, record in enumerate(islice(records, _ROWS_ABOVE_HEADER))
        if content & (names := set(map(plain_name, record.cells)))
    ]
    return max(candidates, key=lambda header: header.known, default=None)


def _rows(
    records: Iterable[_Record], header: Header, name: str, columns: Columns | None, cure: str | None
) -> Iterator[Row]:
    """Without a `cure`, cells to the right of the header are columns that have no name."""
    plain = list(map(plain_name, header.cells))
    if repeated := sorted(n for names in names_for(columns).values() for n in names if plain.count(n) > 1):
        raise InputError(f"{name} has two columns named {repeated[0]!r}; rename one.")
    adrift = False
    for place, written, problem in islice(records, header.position + 1, None):
        cells = [re.sub(r"\r\n?", "\n", cell).strip() if isinstance(cell, str) else cell for cell in written]
        if all(cell == "" for cell in cells) or (len(str(cells[0])) < 100 and [*map(plain_name, cells)] == plain):
            continue
        row = _by_name(header.cells, cells)
        if cure and any(cells[len(plain) :]):
            problem = f"more cells than the header; {cure}"
        elif adrift and len(cells) != len(plain):
            problem = problem or "it seems to be part of the broken row above"
        adrift = bool(problem) and (adrift or len(cells) <= len(plain))
        yield Row(place, problem=problem, cells=row) if problem else named_row(place, row, columns)


def _by_name(header: Sequence[str], cells: Sequence[Any]) -> dict[str, Any]:
    """No cell is lost to a name that is missing or repeated."""
    row: dict[str, Any] = {}
    padded = chain(cells, [""] * (len(header) - len(cells)))
    for number, cell in enumerate(padded):
        name = header[number] if number < len(header) else ""
        if name or cell != "":
            row[name if name and name not in row else f"{name or 'column'} ({number + 1})"] = cell
    return row
