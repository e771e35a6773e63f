"""Triples as row numbers, and the maps from rows to ids."""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from dkfnd.errors import InputError
from dkfnd.tools.readers.text import numbered_lines, read_text
from dkfnd.tools.readers.triples import read_triples

SPLITS = ("train", "valid", "test")


@dataclass(frozen=True)
class Dataset:
    entity_ids: Sequence[str]
    relation_ids: Sequence[str]
    splits: dict[str, NDArray[np.int64]]

    def degrees(self) -> list[int] | None:
        """How many training triples each entity is in, where the triples are known."""
        if "train" not in self.splits:
            return None
        ends = self.splits["train"][:, ::2].ravel()
        return list(np.bincount(ends, minlength=len(self.entity_ids)).tolist())


def read_splits(folder: Path) -> Dataset:
    """Numbers ids as LibKGE does: by first appearance in train, valid and test, head before tail."""
    entities: dict[str, int] = {}
    relations: dict[str, int] = {}
    splits = {}
    for split in SPLITS:
        paths = [path for kind in ("tsv", "txt", "csv") if (path := folder / f"{split}.{kind}").is_file()]
        if len(paths) > 1:
            raise InputError(f"{folder} holds both {paths[0].name} and {paths[1].name}; keep one.")
        rows = array("q")
        for _, head, relation, tail in read_triples(paths[0]) if paths else ():
            rows.append(entities.setdefault(head, len(entities)))
            rows.append(relations.setdefault(relation, len(relations)))
            rows.append(entities.setdefault(tail, len(entities)))
        if rows:
            splits[split] = np.frombuffer(rows, dtype=np.int64).reshape(-1, 3)
    if "train" not in splits:
        raise InputError(f"Found no triples in {folder / 'train.tsv'}; give it rows of head, relation and tail.")
    return Dataset(list(entities), list(relations), splits)


def read_ids(folder: Path) -> Dataset:
    """LibKGE's id maps, or the same maps rebuilt from the splits that it was given."""
    if (folder / "entity_ids.del").is_file():
        return Dataset(_read_map(folder / "entity_ids.del"), _read_map(folder / "relation_ids.del"), {})
    if not any(folder.glob("train.*")):
        raise InputError(f"{folder} has no entity_ids.del; give --ids the LibKGE dataset folder.")
    return read_splits(folder)


def _read_map(path: Path) -> list[str]:
    ids: dict[int, str] = {}
    for number, line in numbered_lines(read_text(path)):
        cells = line.strip().split(None, 1)
        if len(cells) != 2 or not cells[0].isdecimal() or int(cells[0]) in ids:
            raise InputError(f"{path}, line {number}: expected a new row number, a tab and an id.")
        ids[int(cells[0])] = cells[1]
    if max(ids, default=-1) != len(ids) - 1 or len(set(ids.values())) != len(ids):
        raise InputError(f"{path} skips a row number or repeats an id; use the file that LibKGE wrote.")
    return [ids[row] for row in range(len(ids))]
