"""Files as text."""

import gzip
import io
import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast

from dkfnd.errors import InputError, first_line
from dkfnd.tools.text.encodings import encoding_of

MAX_FILE_BYTES = 2**30
LONGEST_LINE = 2**25
# The encoding of a file that is streamed is told from this much of it.
_OPENING_BYTES = 2**22


def decode(data: bytes, name: str) -> str:
    with _as_text(name):
        return data.decode(_encoding(data, name)).removeprefix("\ufeff")


def _encoding(data: bytes, name: str) -> str:
    if (encoding := encoding_of(data)) is None:
        raise InputError(f"{name} is not text that can be read; save it as UTF-8.")
    return encoding


@contextmanager
def _as_text(name: str) -> Iterator[None]:
    try:
        yield
    except UnicodeError:
        raise InputError(f"{name} is cut short in a letter, or mixes encodings; save it again as UTF-8.") from None


def read_text(path: Path) -> str:
    return decode(read_bytes(path), str(path))


def read_bytes(path: Path, most: int | None = None) -> bytes:
    """The whole file, or its first `most` bytes."""
    with opened(path) as file:
        data = file.read(most or MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise _too_large(path)
    return data


def streamed_lines(path: Path) -> Iterator[str]:
    """Each with its ending. Only one is in memory."""
    encoding, size = _encoding(read_bytes(path, _OPENING_BYTES), str(path)), 0
    with opened(path) as file, _as_text(str(path)):
        text = io.TextIOWrapper(file, "utf-8-sig" if encoding == "ascii" else encoding, newline="")
        while line := text.readline(LONGEST_LINE):
            if len(line) == LONGEST_LINE:
                raise InputError(f"{path} has a line of over {LONGEST_LINE:,} characters; split it.")
            if (size := size + len(line)) > MAX_FILE_BYTES:
                raise _too_large(path)
            yield line


@contextmanager
def opened(path: Path) -> Iterator[IO[bytes]]:
    """Unpacked, if its name ends in `.gz`."""
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise _too_large(path)
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            yield cast(IO[bytes], file)
    except FileNotFoundError:
        raise InputError(f"There is no file {path}; check the path.") from None
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"Cannot read {path}: {first_line(error)}.") from None


def _too_large(path: Path) -> InputError:
    return InputError(f"{path} holds over {MAX_FILE_BYTES // 2**20} MiB; split it into smaller files.")


def lines_of(text: str) -> Iterator[str]:
    """Each with its ending. Unlike `str.splitlines`, U+2028 and its kin stay inside their line."""
    return (line[0] for line in re.finditer(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+", text))


def numbered_lines(text: str | Iterable[str]) -> Iterator[tuple[int, str]]:
    """Lines that hold something, without their endings."""
    lines = enumerate(lines_of(text) if isinstance(text, str) else text, start=1)
    return ((number, line.rstrip("\r\n")) for number, line in lines if line.strip())


def kind_of(path: Path) -> str:
    """The suffix that says what a file holds, whether or not it is gzipped."""
    return Path(path.name.lower().removesuffix(".gz")).suffix
