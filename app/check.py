"""`dkfnd check`: one item, with progress and then its report."""

import os
import re
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from dkfnd.app.terminal import say, show_report
from dkfnd.errors import InputError
from dkfnd.item import MAX_CHARACTERS, NewsItem
from dkfnd.report import Report
from dkfnd.tools.readers.items import item_of
from dkfnd.tools.readers.rows import ROW_FILES, Row, json_rows, read_rows
from dkfnd.tools.readers.text import decode, kind_of, read_text

if TYPE_CHECKING:
    from dkfnd.graph.detector import Detector

_UNREADABLE_FILES = (".html", ".htm", ".pdf", ".doc", ".docx", ".xlsx", ".rtf")
# A mistyped path must be refused, not judged as a very short story.
_LOOKS_LIKE_A_FILE = re.compile(r"\S*[/\\]\S*|[^\s/]+\.\w{1,5}|.*\.(txt|md|jsonl?|[ct]sv|html?|pdf|docx)", re.I)
_MOST_BYTES = 4 * MAX_CHARACTERS


def read_item(argument: str) -> NewsItem:
    found = list(islice(read_given(argument), 2))
    if len(found) != 1:
        raise InputError("Found several items; use `dkfnd batch`." if found else "Found no item; give it a text.")
    return item_of(found[0]) if found[0].problem else NewsItem.of(found[0].fields)


def read_given(argument: str) -> Iterator[Row]:
    """The rows in a text, a file, or standard input."""
    text = argument
    if argument == "-":
        data = sys.stdin.buffer.read(_MOST_BYTES + 1)
        if len(data) > _MOST_BYTES:
            raise InputError(f"Standard input holds at most {_MOST_BYTES:,} bytes; give a file.")
        text = decode(data, "Standard input")
        if re.match(r'\s*\{\s*"', text):
            return json_rows(text)
    elif _names_a_file(argument):
        path = Path(argument)
        if kind_of(path) in _UNREADABLE_FILES:
            raise InputError(f"Cannot read {kind_of(path)} files; save the article's text as .txt.")
        if kind_of(path) in ROW_FILES:
            return read_rows(path)
        text = read_text(path)
    return iter([Row("the text", {"text": text.replace("\r\n", "\n")})])


def _names_a_file(argument: str) -> bool:
    if len(argument) > 1000 or "://" in argument:
        return False
    # Unlike Path.is_file, this does not raise when a long text is tried as a name.
    return os.path.isfile(argument) or bool(_LOOKS_LIKE_A_FILE.fullmatch(argument))  # noqa: PTH113


def check_and_show(detector: "Detector", item: NewsItem, *, as_json: bool) -> Report:
    for event in detector.stream(item):
        if event.step and event.step.seconds >= 0.05:
            say(f"  {event.node}: {event.step.seconds:.1f} s")
    report = event.report
    assert report is not None
    if as_json:
        sys.stdout.buffer.write(report.model_dump_json().encode() + b"\n")
        sys.stdout.flush()
    else:
        show_report(report)
    return report
