"""Labels and aliases: how they are read, and the form under which they are compared."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from dkfnd.errors import InputError
from dkfnd.tools.readers.text import numbered_lines, read_text

Part = Literal["entity", "relation"]

_LABEL_TABLES = {"entity": "entities.tsv", "relation": "relations.tsv"}
_DROPPED = re.compile(r"[\u0300-\u036f.]|['’]s$")
_WORD = re.compile(r"[^\W_]+[+#]*")


class Names(NamedTuple):
    """Names for one id. `official` marks a label; an alias file does not say which of its names that is."""

    id: str
    names: list[str]
    official: bool


def name_key(name: str) -> str:
    """The same for spellings that differ in case, accents, punctuation, "the" or a possessive."""
    words = _WORD.findall(_DROPPED.sub("", unicodedata.normalize("NFKD", name).casefold().strip()))
    return " ".join(words[1:] if len(words) > 1 and words[0] == "the" else words)


def name_files(folder: Path, part: Part) -> list[Path]:
    names = (_LABEL_TABLES[part], f"{part}_strings.del", f"{part}_aliases.tsv", f"wikidata5m_{part}.txt")
    return [folder / name for name in names if (folder / name).is_file()]


def read_names(folder: Path, part: Part) -> Iterator[Names]:
    """Labels first, then aliases."""
    for path in name_files(folder, part):
        # Quoting stays off: names hold quotation marks.
        rows = (
            (number, [cell.strip() for cell in line.split("\t")]) for number, line in numbered_lines(read_text(path))
        )
        if path.name == _LABEL_TABLES[part]:
            yield from _labels(rows, path)
            continue
        for number, (key, *names) in rows:
            if not names and re.search("[,;]", key):
                raise InputError(f"{path}, line {number}: expected an id and its names, with tabs between.")
            if names := [name for name in names if name]:
                yield Names(key, names, official=path.suffix == ".del")


def _labels(rows: Iterator[tuple[int, list[str]]], path: Path) -> Iterator[Names]:
    for _, cells in rows:
        header = [cell.casefold() for cell in cells]
        if "id" in header and "label" in header:
            break
    else:
        raise InputError(f"{path} needs a header with the columns id and label, with tabs between.")
    for _, cells in rows:
        row = dict(zip(header, cells, strict=False))
        if row.get("id") and row.get("label"):
            yield Names(row["id"], [row["label"]], official=True)
