"""A batch's files. Each appears whole, and replaces nothing unasked but what the same run wrote."""

import hashlib
import os
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import BinaryIO, NamedTuple

from dkfnd.app.batch.ledger import Ledger, Result
from dkfnd.app.batch.queue_page import write_queue
from dkfnd.app.batch.sheets import write_beside, write_csv, write_xlsx
from dkfnd.errors import InputError
from dkfnd.tools.readers.tables import READ_WITH_LINKS

_MOST_COLUMNS = 1000


def _write_json_lines(file: BinaryIO, results: Iterable[Result], columns: Sequence[str]) -> None:
    file.writelines(result.report.model_dump_json().encode() + b"\n" for result in results)


class _Format(NamedTuple):
    write: Callable[[BinaryIO, Iterable[Result], Sequence[str]], None]
    most_rows: int | None = None


_FORMATS = {
    ".jsonl": _Format(_write_json_lines),
    ".csv": _Format(write_csv),
    ".xlsx": _Format(write_xlsx, 1_048_575),
    ".html": _Format(write_queue, 10_000),
}


class Output:
    def __init__(self, path: Path, source: Path, *others: Path | None) -> None:
        self.path, self._kind = path, path.suffix.lower()
        if self._kind not in _FORMATS or path.is_dir():
            raise InputError(f"Cannot write {path}; give --out a file that ends in {', '.join(_FORMATS)}.")
        self._write = _FORMATS[self._kind].write
        own_workbook = self._kind == source.suffix.lower() == ".xlsx" and source.is_file()
        if own_workbook and source.stat().st_size <= READ_WITH_LINKS:
            self._write = partial(write_beside, source)
        for given in filter(None, [source, *others]):
            if path.exists() and given.exists() and path.samefile(given):
                raise InputError("--out names the input file; choose another.")
            if self._kind == ".html" and path.resolve().is_relative_to(given.resolve()):
                raise InputError(f"{path} would be read as one of the pages in {given}; write it elsewhere.")

    def check_rows(self, count: int) -> None:
        if (most := _FORMATS[self._kind].most_rows) and count > most:
            raise InputError(f"A {self._kind} file holds at most {most:,} items; write .csv or .jsonl.")

    def check(self, ledger: Ledger, run: str, *, overwrite: bool) -> None:
        if self._kind in (".csv", ".xlsx") and len(ledger.columns) > _MOST_COLUMNS:
            raise InputError(f"A table holds at most {_MOST_COLUMNS:,} of your columns; write .jsonl.")
        if self.path.exists() and not overwrite and not ledger.wrote(run, _digest(self.path)):
            raise InputError(
                f"{self.path} already exists, and is not from this input and these settings; "
                "pass --overwrite or choose another --out."
            )
        self.path.parent.mkdir(parents=True, exist_ok=True)
        if not os.access(self.path.parent, os.W_OK):
            raise InputError(f"Cannot write in {self.path.parent}; choose another --out.")

    def write(self, ledger: Ledger, run: str, preset: str, *, overwrite: bool) -> None:
        draft = self.path.with_name(f".{self.path.name}.dkfnd-draft")
        draft.unlink(missing_ok=True)
        try:
            with draft.open("xb") as file:
                self._write(file, ledger.results(preset), [*ledger.columns])
                file.flush()
                os.fsync(file.fileno())
            # Hours may have passed since the first look.
            self.check(ledger, run, overwrite=overwrite)
            ledger.will_write(run, self.path, _digest(draft))
            draft.replace(self.path)
        finally:
            draft.unlink(missing_ok=True)


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
