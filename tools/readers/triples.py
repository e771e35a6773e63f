"""Files of triples: a head, a relation and a tail on each row."""

import csv
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from dkfnd.errors import InputError
from dkfnd.tools.readers.rows import SEPARATORS
from dkfnd.tools.readers.text import numbered_lines, read_text

_HEADERS = (
    ["head", "relation", "tail"],
    ["subject", "predicate", "object"],
    ["subject", "relation", "object"],
)


class TripleRow(NamedTuple):
    line: int
    head: str
    relation: str
    tail: str


def read_triples(path: Path) -> Iterator[TripleRow]:
    """A header is optional. Under one, rows above it and columns after the third are passed over."""
    text = read_text(path)
    opening = list(islice(numbered_lines(text), 20))
    separator = max(
        [*SEPARATORS, " "],
        key=lambda mark: sum(len(_split(line, mark)) >= 3 for _, line in opening) * _trust(mark),
    )
    header_line, width = 0, 3
    for number, line in opening:
        if (cells := _split(line.casefold(), separator))[:3] in _HEADERS:
            header_line, width = number, len(cells)
            break
    for number, line in numbered_lines(text):
        cells = _split(line, separator)
        if number <= header_line or not cells:
            continue
        if not 3 <= len(cells) <= width or not all(cells[:3]):
            raise InputError(f"{path}, line {number}: expected a head, a relation and a tail, with tabs between.")
        yield TripleRow(number, *cells[:3])


def _trust(separator: str) -> float:
    # Names and titles hold spaces, so a space separates only where nothing else does.
    return 0.01 if separator == " " else 1.0


def _split(line: str, separator: str) -> list[str]:
    quoted = '"' in line
    if separator == "\t":
        # Between tabs a quotation mark is part of a name, unless a spreadsheet has quoted the whole cell.
        cells = [_unquoted(cell.strip()) if quoted else cell for cell in line.split("\t")]
    elif quoted:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    else:
        cells = line.split(None if separator == " " else separator)
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if re.fullmatch(r'"([^"]|"")*"', cell) else cell
