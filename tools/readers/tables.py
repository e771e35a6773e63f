"""Rows under a header, from CSV or TSV text and from a workbook's sheets."""

import csv
import datetime
import io
import logging
import re
import warnings
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import Any, NamedTuple

from dkfnd.errors import InputError, first_line
from dkfnd.tools.readers.papers import check_unpacked_size
from dkfnd.tools.readers.row import Columns, Origin, Row, content_names, named_row, names_for, own_names, plain_name
from dkfnd.tools.readers.text import LONGEST_LINE, lines_of

logger = logging.getLogger(__name__)

SEPARATORS = "\t,;|"
NO_HEADER = (
    "has no header with a text, title or url column; name yours with --column text=NAME, "
    "or with no header give its number, as in --column text=2"
)
OPENING = 100_000
READ_WITH_LINKS = 5_000_000
_MOST_CELLS = 20_000_000
_ROWS_ABOVE_HEADER = 20
# Broken quotation marks may have lines read again, up to this many times the whole.
_READINGS = 5
_DATA = re.compile(r"(?:\S+ ){3,}\S+[.!]|\w+://\S+")
_NUMBER_OR_LABEL = re.compile(r"-?\d+(?:\.\d+)?|true|false|fake|real", re.IGNORECASE)


class Header(NamedTuple):
    """`known` counts the columns that are fields. A table that has none has the `position` -1."""

    known: int
    position: int
    cells: list[str]


class _Record(NamedTuple):
    place: str
    cells: Sequence[Any]
    problem: str | None = None


def find_header(text: str, columns: Columns | None) -> tuple[Header, str] | None:
    """The early row, and the separator, that name the most known columns."""
    found = [(_header(_records(lines_of(text[:OPENING]), mark), columns), mark) for mark in SEPARATORS]
    usable = [(header, separator) for header, separator in found if header]
    return max(usable, key=lambda pair: (pair[0].known, len(pair[0].cells)), default=None)


def table_rows(opening: str, lines: Iterable[str], name: str, columns: Columns | None) -> Iterator[Row]:
    if (found := find_header(opening, columns)) is None:
        raise InputError(f"{name} {NO_HEADER}.")
    header, separator = found
    return _rows(_records(lines, separator), header, name, columns, f"quote any text that holds {separator!r}")


def workbook_rows(data: bytes, name: str, columns: Columns | None) -> Iterator[Row]:
    """Every visible sheet that has a header. A formula gives the value that was saved with it."""
    import openpyxl

    try:
        check_unpacked_size(data, name)
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            # Only the slower way of reading, which holds every cell, gives their links.
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=len(data) > READ_WITH_LINKS, data_only=True)
        sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        headed = [(sheet, header) for sheet in sheets if (header := _header(_sheet_records(sheet, ""), columns))]
        if not headed:
            raise InputError(f"{name} {NO_HEADER}.")
        if others := [sheet.title for sheet in book.worksheets if all(sheet is not one for one, _ in headed)]:
            logger.warning("Left out the sheets of %s that are hidden or have no known header: %s.", name, others)
        for sheet, header in headed:
            records = _sheet_records(sheet, f"sheet {sheet.title}, " if len(headed) > 1 else "")
            yield from (_placed(row, sheet, header) for row in _rows(records, header, name, columns, None))
    except InputError:
        raise
    except Exception as error:  # noqa: BLE001 - each part of a workbook breaks with a type of its own
        raise InputError(f"Cannot read {name} ({first_line(error)}); save it again as .xlsx, or as .csv.") from None


def _placed(row: Row, sheet: Any, header: Header) -> Row:
    """A cell that reads "Open" and carries a link stands for that link."""
    number = int(row.place.rpartition(" ")[2])
    cells = () if sheet.parent.read_only else (sheet.cell(number, at + 1) for at in range(len(header.cells)))
    named = zip(header.cells, cells, strict=False)
    links = {name: cell.hyperlink.target for name, cell in named if cell.hyperlink and cell.hyperlink.target}
    link = links.get(row.columns.get("url", "")) or (
        "url" not in row.fields and links.get(row.columns.get("title", ""))
    )
    fields = {**row.fields, "url": link} if link else row.fields
    return replace(row, fields=fields, origin=Origin(sheet.title, number, header.position + 1, links))


def _sheet_records(sheet: Any, prefix: str) -> Iterator[_Record]:
    from openpyxl.utils.escape import unescape

    def value(cell: Any) -> Any:
        if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
            return cell.date()
        return unescape(cell) if isinstance(cell, str) else "" if cell is None else cell

    # Some programs state a sheet's size wrongly.
    if sheet.parent.read_only:
        sheet.reset_dimensions()
    elif sheet.max_row * sheet.max_column > _MOST_CELLS:
        raise ValueError(f"the sheet {sheet.title} spans over {_MOST_CELLS:,} cells")
    for number, cells in enumerate(sheet.iter_rows(values_only=True), start=1):
        yield _Record(f"{prefix}row {number}", [value(cell) for cell in cells])


def _records(lines: Iterable[str], separator: str) -> Iterator[_Record]:
    """After a row with a broken quotation mark, reading goes on from its second line."""
    csv.field_size_limit(LONGEST_LINE)
    fresh, again, taken = iter(lines), deque[str](), list[str]()
    number, allowance = 1, 1000

    def feed() -> Iterator[str]:
        nonlocal allowance
        while (not taken or allowance > 0) and (line := again.popleft() if again else next(fresh, None)) is not None:
            allowance += -1 if taken else _READINGS
            taken.append(line)
            yield line

    while True:
        taken.clear()
        before = allowance
        try:
            cells = next(csv.reader(feed(), delimiter=separator, skipinitialspace=True, strict=True), None)
        except csv.Error:
            cells = None
        if not taken:
            return
        if cells is not None and not (taken[1:] and separator == "\t" and _are_rows("".join(taken), cells)):
            yield _Record(f"line {number}", cells)
            number, allowance = number + len(taken), before + _READINGS * len(taken)
            continue
        again.extendleft(reversed(taken[1:]))
        written = taken[0].strip("\r\n")
        if separator == "\t" and "\t" in written:
            # Between tabs a quotation mark is often just a character.
            yield _Record(f"line {number}", written.split("\t"))
        else:
            yield _Record(f"line {number}", [written], "its quotation marks do not pair up; double those in a text")
        number += 1


def _are_rows(lines: str, cells: Sequence[str]) -> bool:
    """Whether each line of what was read as one row has all that row's cells by itself."""
    return len(cells) > 1 and all(line.count("\t") == len(cells) - 1 for line in lines.splitlines())


def _header(records: Iterable[_Record], columns: Columns | None) -> Header | None:
    content, own = content_names(columns), own_names(columns)
    known = content.union(*names_for(columns).values())
    rows = [[str(cell).strip() for cell in record.cells] for record in islice(records, _ROWS_ABOVE_HEADER)]
    if own and all(name.isdecimal() for name in own.values()):
        width = max(map(len, rows), default=0)
        agreeing = sum(len(row) == width for row in rows) * (width > 1)
        fits = all(0 < int(number) <= width for number in own.values())
        return Header(agreeing + 2, -1, [str(number) for number in range(1, width + 1)]) if fits else None
    candidates = [
        Header(len(known & names), position, cells)
        for position, cells in enumerate(rows)
        if content & (names := set(map(plain_name, cells))) and not _is_data(cells, len(known & names), rows[:position])
    ]
    return max(candidates, key=lambda header: header.known, default=None)


def _is_data(cells: Sequence[str], known: int, above: Sequence[Sequence[str]]) -> bool:
    """A row of data may hold a word such as "post" or "article"."""
    if known > 2:
        return False
    full_rows_above = len(cells) > 2 and any(sum(map(bool, row)) >= len(cells) for row in above)
    values = sum(bool(_NUMBER_OR_LABEL.fullmatch(cell)) for cell in cells)
    return any(map(_DATA.fullmatch, cells)) or (known < 2 and (full_rows_above or values > 1))


def _rows(
    records: Iterable[_Record], header: Header, name: str, columns: Columns | None, cure: str | None
) -> Iterator[Row]:
    """Without a `cure`, cells to the right of the header are columns that have no name."""
    plain = list(map(plain_name, header.cells))
    if repeated := sorted(n for names in names_for(columns).values() for n in names if plain.count(n) > 1):
        raise InputError(f"{name} has two columns named {repeated[0]!r}; rename one.")
    adrift, records = False, iter(records)
    if above := [one.place for one in islice(records, header.position + 1) if any(one.cells)][:-1]:
        logger.info("Passed over what stands above the header of %s: %s.", name, ", ".join(above))
    for place, written, problem in records:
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
