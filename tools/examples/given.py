"""Examples that may change while a detector lives, and what has to be fitted again when they do."""

import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Generic, TypeVar

from dkfnd.errors import InputError
from dkfnd.item import Example
from dkfnd.tools.examples.bank import Bank, check_size
from dkfnd.tools.readers.items import Placed, as_bank, read_labelled
from dkfnd.tools.readers.row import Columns

T = TypeVar("T")

# How many of a batch's unlabelled items are learnt from.
BATCH_SAMPLE = 1000

Examples = Callable[[], tuple[Example, ...]]


def fixed(placed: Sequence[Placed], name: str) -> Examples:
    examples = as_bank(placed, name)
    check_size(len(examples), name)
    return lambda: examples


def open_examples(name: Path, home: Path, columns: Columns | None = None) -> Examples:
    """A labelled file, or a stored bank."""
    if not name.is_file() and (bank := Bank.stored(home, str(name))):
        bank()
        return bank
    if not name.exists():
        raise InputError(f"There is no file or bank {name}; check the path, or `dkfnd examples list`.")
    return fixed(read_labelled(name, columns), str(name))


class Fitted(Generic[T]):
    """Called, it gives `fit(examples)`, computed on first use and again only after the examples change."""

    def __init__(self, examples: Examples, fit: Callable[[tuple[Example, ...]], T]) -> None:
        self._examples, self._fit = examples, fit
        self._latest: tuple[tuple[Example, ...], T] | None = None
        self._fitting = threading.Lock()

    def __call__(self) -> T:
        with self._fitting:
            examples = self._examples()
            if self._latest is None or self._latest[0] is not examples:
                self._latest = examples, self._fit(examples)
            return self._latest[1]
