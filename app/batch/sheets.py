"""The user's own columns with the verdicts beside them, as CSV or xlsx. No cell can become a formula."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, BinaryIO

from dkfnd.app.batch.ledger import Result
from dkfnd.tools.presenting.wording import about_a_check, worth_showing
from dkfnd.tools.readers.row import plain_name

_OURS = (
    "verdict", "p_fake", "basis", "explanation", "headline", "quotation", "quotation_url", "notes", "id", "reason",
    "checked_before",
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
    from openpyxl.styles import Font

    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("Reports")
    sheet.freeze_panes = "A2"

    def cell_of(value: Any) -> Any:
        # A workbook's numbers have 15 digits, and a post's id has 19.
        if isinstance(value, int) and abs(value) >= 10**15:
            value = str(value)
        if not isinstance(value, str):
            return WriteOnlyCell(sheet, value)
        units = _NOT_XML.sub(" ", value).encode("utf-16-le")
        if len(units) > 2 * _LONGEST_CELL:
            units = units[: 2 * (_LONGEST_CELL - len(_CUT) - 1)] + _CUT.encode("utf-16-le")
        cell = WriteOnlyCell(sheet, units.decode("utf-16-le", "ignore") or None)
        cell.data_type = "s"
        if _FORMULA.match(value):
            cell.quotePrefix = True
        return cell

    for number, row in enumerate(_table(results, columns)):
        cells = list(map(cell_of, row))
        for cell in () if number else cells:
            cell.font = Font(bold=True)
        sheet.append(cells)
    book.save(file)


def _table(results: Iterable[Result], columns: Sequence[str]) -> Iterator[list[Any]]:
    taken, header = set(map(plain_name, columns)), list(columns)
    for name in _OURS:
        while plain_name(name) in taken:
            name = f"dkfnd_{name}"
        header.append(name)
    yield list(map(_flat, header))
    for result in results:
        report = result.report
        claims = [claim for claim in report.outside.claims if claim.stance == "refuted"] or report.outside.claims[:1]
        deciding = next((passage for claim in claims for passage in claim.evidence), None)
        quotation = [deciding.quote, deciding.url] if deciding else ["", ""]
        ours = [report.verdict, report.p_fake, report.basis, report.explanation, report.headline, *quotation]
        yield [
            *(_flat(result.cells.get(name)) for name in columns),
            *ours,
            " ".join(report.notes),
            report.id,
            report.reason,
            " ".join(f"{c.claim} ({about_a_check(c)}) {c.url}" for c in worth_showing(report.earlier_checks)[:1]),
        ]


def _flat(cell: Any) -> Any:
    text = json.dumps(cell, ensure_ascii=False, default=str) if isinstance(cell, dict | list) else cell
    return text.encode(errors="replace").decode() if isinstance(text, str) else text
