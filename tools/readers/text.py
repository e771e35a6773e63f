"""Files as text."""

import gzip
import math
import re
import zlib
from collections.abc import Iterator
from pathlib import Path

import charset_normalizer

from dkfnd.errors import InputError, first_line

MAX_FILE_BYTES = 2**30


def decode(data: bytes, name: str) -> str:
    # Left to weigh how tidy each reading looks, the library takes UTF-8 with a "₹" in it for Windows-1252.
    readings = charset_normalizer.from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=math.inf)
    match = max(readings, key=lambda reading: "utf_8" in reading.could_be_from_charset, default=None)
    if match is None or str(match).count("\0") > len(data) / 50:
        raise InputError(f"{name} is not text that can be read; save it as UTF-8.")
    return str(match)


def read_text(path: Path) -> str:
    return decode(read_bytes(path), str(path))


def read_bytes(path: Path) -> bytes:
    """The whole file, unpacked if its name ends in `.gz`."""
    too_large = InputError(f"{path} holds over {MAX_FILE_BYTES // 2**20} MiB; split it into smaller files.")
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise too_large
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except FileNotFoundError:
        raise InputError(f"There is no file {path}; check the path.") from None
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"Cannot read {path}: {first_line(error)}.") from None
    if len(data) > MAX_FILE_BYTES:
        raise too_large
    return data


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """Lines that hold something. Unlike `str.splitlines`, U+2028 and its kin stay inside their line."""
    for number, match in enumerate(re.finditer(r"([^\r\n]*)(?:\r\n|\r|\n|\Z)", text), start=1):
        if match[1].strip():
            yield number, match[1]


def kind_of(path: Path) -> str:
    """The suffix that says what a file holds, whether or not it is gzipped."""
    return Path(path.name.lower().removesuffix(".gz")).suffix
