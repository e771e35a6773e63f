"""Seeded samples: K examples of each class, and the test items."""

import random
from collections.abc import Sequence

from dkfnd.errors import InputError
from dkfnd.item import Example
from dkfnd.tools.examples.neighbours import CLASSES
from dkfnd.tools.readers.items import Placed, refuse


def draw(pool: Sequence[Example], k: int, seed: int) -> tuple[Example, ...]:
    """In the pool's order, so that equal draws are equal. With one seed, a larger K extends a smaller."""
    chosen: list[int] = []
    for label in CLASSES:
        rows = [row for row, example in enumerate(pool) if example.label == label]
        if len(rows) < k:
            raise InputError(f"K={k} needs {k} {label} examples, and there are {len(rows)}; lower --k.")
        random.Random(f"{seed} {label}").shuffle(rows)
        chosen += rows[:k]
    return tuple(pool[row] for row in sorted(chosen))


def sample(items: Sequence[Example], limit: int | None, seed: int) -> list[Example]:
    """Keeps the classes' shares, whatever order the file is in."""
    if limit is None or limit >= len(items):
        return list(items)
    rows = list(range(len(items)))
    random.Random(seed).shuffle(rows)
    rows.sort(key=lambda row: items[row].label)
    evenly_spaced = (rows[int((step + 0.5) * len(rows) / limit)] for step in range(limit))
    return [items[row] for row in sorted(evenly_spaced)]


def refuse_overlap(train: Sequence[Placed], test: Sequence[Placed]) -> None:
    places = {example.item.wording: place for place, example in train}
    shared = [
        f"train {places[example.item.wording]} is test {place}"
        for place, example in test
        if example.item.wording in places
    ]
    refuse(shared, "Train and test overlap, so remove these from one")
