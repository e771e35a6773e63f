"""`dkfnd check` and `dkfnd show`: one item or one report, with progress and then the report."""

import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from dkfnd.app.terminal import LiveEvents, show_report
from dkfnd.errors import InputError
from dkfnd.item import NewsItem
from dkfnd.report import Report
from dkfnd.tools.presenting.claim_review import as_claim_review
from dkfnd.tools.presenting.markdown import as_markdown
from dkfnd.tools.readers.items import only_item
from dkfnd.tools.readers.row import Columns, Row
from dkfnd.tools.readers.rows import KINDS, announced, read_rows, rows_in
from dkfnd.tools.readers.text import MAX_FILE_BYTES

if TYPE_CHECKING:
    from dkfnd.graph.detector import Detector

# A mistyped path must be refused, not judged as a very short story.
_LOOKS_LIKE_A_FILE = re.compile(r"\S*[/\\]\S*|[^\s/]+\.\w{1,5}|.*(?:" + "|".join(map(re.escape, KINDS)) + ")", re.I)
FORMATS = {
    "json": lambda report: report.model_dump_json() + "\n",
    "markdown": as_markdown,
    "claimreview": as_claim_review,
}


def read_item(argument: str, columns: Columns | None = None) -> NewsItem:
    return only_item(read_given(argument, columns))


def read_given(argument: str, columns: Columns | None = None) -> Iterator[Row]:
    """The rows in a text, a file, or standard input."""
    if argument == "-" or _names_a_file(argument):
        return read_source(Path(argument), columns)
    return iter([Row("the text", {"text": argument.replace("\r\n", "\n")})])


def read_source(source: Path, columns: Columns | None) -> Iterator[Row]:
    if str(source) != "-":
        return announced(read_rows(source, columns), str(source))
    data = sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"Standard input holds over {MAX_FILE_BYTES // 2**20} MiB; split it.")
    return announced(rows_in(data, "Standard input", "", columns), "standard input")


def _names_a_file(argument: str) -> bool:
    if len(argument) > 1000 or "://" in argument or argument.lower().startswith("www."):
        return False
    # Unlike Path.is_file, this does not raise when a long text is tried as a name.
    return os.path.isfile(argument) or bool(_LOOKS_LIKE_A_FILE.fullmatch(argument))  # noqa: PTH113


def check_and_show(detector: "Detector", item: NewsItem, form: str) -> Report:
    show = LiveEvents()
    for event in detector.stream(item, tokens=show.shows_tokens):
        show(event)
    assert event.report is not None
    print_report(event.report, form)
    return event.report


def stored_report(reports: Path, item_id: str) -> Report:
    found = {row.place: row.cells for row in read_rows(reports) if item_id in (row.cells.get("id"), row.place)}
    if len(found) > 1:
        raise InputError(f"Several reports have that id; name one by its place, as in {next(iter(found))!r}.")
    try:
        return Report.model_validate(next(iter(found.values()), None))
    except ValueError:
        raise InputError(f"{reports} holds no report with the id {item_id!r}; give the .jsonl of a batch.") from None


def print_report(report: Report, form: str) -> None:
    if form == "text":
        show_report(report)
    else:
        sys.stdout.buffer.write(FORMATS[form](report).encode())
        sys.stdout.flush()
