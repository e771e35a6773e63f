"""Files of triples: a head, a relation and a tail on each row."""

import csv
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from dkfnd.errors import InputError
from dkfnd.tools.readers.tables import SEPARATORS
from dkfnd.tools.readers.text import numbered_lines, read_text

_COLUMNS = ({"head", "subject"}, {"relation", "predicate"}, {"tail", "object"})


class TripleRow(NamedTuple):
    line: int
    head: str
    relation: str
    tail: str


def read_triples(path: Path) -> Iterator[TripleRow]:
    """A header is optional. Under one, rows above it and other columns are passed over."""
    text = read_text(path).replace("\xa0", " ")
    opening = list(islice(numbered_lines(text), 20))
    separator = max(
        [*SEPARATORS, " "],
        key=lambda mark: sum(len(_split(line, mark)) >= 3 for _, line in opening) * _trust(mark),
    )
    header_line, width, columns = 0, 3, [0, 1, 2]
    for number, line in opening:
        cells = _split(line.casefold(), separator)
        named = [column for names in _COLUMNS for column, cell in enumerate(cells) if cell in names]
        if len(named) == 3 and all(names.intersection(cells) for names in _COLUMNS):
            header_line, width, columns = number, len(cells), named
            break
    for number, line in numbered_lines(text):
        cells = _split(line, separator)
        if number <= header_line or not cells:
            continue
        parts = [cells[column] for column in columns] if max(columns) < len(cells) <= width else [""]
        if not all(parts):
            raise InputError(
                f"{path}, line {number}: expected a head, a relation and a tail; "
                "titles and further columns need a header that names those three."
            )
        yield TripleRow(number, *parts)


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
