"""The user's own columns with the verdicts beside them, as CSV or xlsx. No cell can become a formula."""

import csv
import io
import json
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, BinaryIO

from dkfnd.app.batch.ledger import Result
from dkfnd.report import Report
from dkfnd.tools.presenting.wording import about_a_check, deciding_claim, evidence_state, for_readers, worth_showing
from dkfnd.tools.readers.row import plain_name

_OURS = (
    "verdict", "p_fake", "basis", "explanation", "headline", "quotation", "quotation_url", "notes", "id", "reason",
    "checked_before", "evidence_state",
)  # fmt: skip
_FORMULA = re.compile(r"[\s\x00-\x1f\ufeff]*[=+\-@＝＋－＠]|[\t\r]")
_NUMBER = re.compile(r"-\d+(?:[.,]\d+)?")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_LONGEST_CELL = 32_767
_CUT = " … [cut to fit a cell]"


def write_csv(file: BinaryIO, results: Iterable[Result], columns: Sequence[str]) -> None:
    """With a byte-order mark, without which Excel misreads UTF-8."""
    text = io.TextIOWrapper(file, "utf-8-sig", newline="")
    rows = ([_inert(cell) for cell in row] for row in _table(results, columns))
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(rows)
    text.detach()


def _inert(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def write_xlsx(file: BinaryIO, results: Iterable[Result], columns: Sequence[str]) -> None:
    import openpyxl
    from openpyxl.cell import WriteOnlyCell

    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("Reports")
    sheet.freeze_panes = "A2"
    for number, row in enumerate(_table(results, columns)):
        sheet.append([_filled(WriteOnlyCell(sheet), value, bold=not number) for value in row])
    book.save(file)


def write_beside(source: Path, file: BinaryIO, results: Iterable[Result], columns: Sequence[str]) -> None:
    """The user's own workbook, with its sheets, links and formats, and its formulas as their saved values."""
    import openpyxl

    with warnings.catch_warnings(action="ignore", category=UserWarning):
        book = openpyxl.load_workbook(source, data_only=True)
    widths: dict[str, int] = {}
    for result in results:
        assert result.origin is not None
        sheet, row, header_row, _ = result.origin
        rows = {row: _ours(result.report)}
        if sheet not in widths:
            widths[sheet], rows[header_row] = book[sheet].max_column, _our_names(columns)
        for number, values in rows.items():
            for column, value in enumerate(values, start=widths[sheet] + 1):
                _filled(book[sheet].cell(number, column), value, bold=number == header_row)
    book.save(file)


def _filled(cell: Any, value: Any, *, bold: bool) -> Any:
    from openpyxl.styles import Font

    # A workbook's numbers have 15 digits, and a post's id has 19.
    if isinstance(value, int) and abs(value) >= 10**15:
        value = str(value)
    if isinstance(value, str):
        units = _NOT_XML.sub(" ", value).encode("utf-16-le")
        if len(units) > 2 * _LONGEST_CELL:
            units = units[: 2 * (_LONGEST_CELL - len(_CUT) - 1)] + _CUT.encode("utf-16-le")
        cell.value, cell.data_type = units.decode("utf-16-le", "ignore") or None, "s"
        if _FORMULA.match(value):
            cell.quotePrefix = True
    else:
        cell.value = value
    if bold:
        cell.font = Font(bold=True)
    return cell


def _table(results: Iterable[Result], columns: Sequence[str]) -> Iterator[list[Any]]:
    yield [*map(_flat, columns), *_our_names(columns)]
    for result in results:
        yield [*(_flat(result.cells.get(name)) for name in columns), *_ours(result.report)]


def _our_names(columns: Sequence[str]) -> list[Any]:
    taken, names = set(map(plain_name, columns)), []
    for name in _OURS:
        while plain_name(name) in taken:
            name = f"dkfnd_{name}"
        names.append(name)
    return names


def _ours(report: Report) -> list[Any]:
    claim = deciding_claim(report)
    quotation = [claim.evidence[0].quote, claim.evidence[0].url] if claim and claim.evidence else ["", ""]
    checks = (f"{one.claim} ({about_a_check(one)}) {one.url}" for one in worth_showing(report.earlier_checks))
    return [
        *(report.verdict, report.p_fake, report.basis, for_readers(report.explanation), report.headline, *quotation),
        *(" ".join(map(for_readers, report.notes)), report.id, report.reason, next(checks, ""), evidence_state(report)),
    ]


def _flat(cell: Any) -> Any:
    text = json.dumps(cell, ensure_ascii=False, default=str) if isinstance(cell, dict | list) else cell
    return text.encode(errors="replace").decode() if isinstance(text, str) else text
