"""The text of PDF and Word files."""

import io
import logging
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from dkfnd.errors import InputError, first_line
from dkfnd.item import has_words
from dkfnd.tools.readers.text import MAX_FILE_BYTES

logger = logging.getLogger(__name__)

MOST_PAGES = 1000
MOST_BYTES = 100_000_000


def check_unpacked_size(data: bytes, name: str, most: int = MAX_FILE_BYTES) -> None:
    if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()) > most:
        raise InputError(f"{name} unpacks to over {most // 2**20} MiB; split it into smaller files.")


@contextmanager
def _reading(data: bytes, name: str, kind: str) -> Iterator[None]:
    if len(data) > MOST_BYTES:
        raise InputError(f"{name} holds over {MOST_BYTES:,} bytes; split it.")
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # noqa: BLE001 - each part of such a file breaks with a type of its own
        raise InputError(f"Cannot read {name} as {kind} ({first_line(error)}); save it again, or as text.") from None


def pdf_text(data: bytes, name: str) -> str:
    import pypdf

    logging.getLogger("pypdf").setLevel(logging.ERROR)
    with _reading(data, name, "a PDF"):
        document = pypdf.PdfReader(io.BytesIO(data))
        if document.is_encrypted and not document.decrypt(""):
            raise InputError(f"{name} needs a password; save a copy without one.")
        if len(document.pages) > MOST_PAGES:
            raise InputError(f"{name} has over {MOST_PAGES:,} pages; split it.")
        pages = [page.extract_text().strip() for page in document.pages]
    if not any(map(has_words, pages)):
        raise InputError(f"{name} holds no text, so it may be a scan; give its pages as PNG or JPEG pictures.")
    if blank := [number for number, page in enumerate(pages, start=1) if not has_words(page)]:
        logger.warning("These pages of %s hold no text, and were not read: %s.", name, blank)
    return "\n\n".join(filter(None, pages))


def word_text(data: bytes, name: str) -> str:
    import docx

    with _reading(data, name, "a Word file"):
        check_unpacked_size(data, name, 2 * MOST_BYTES)
        return re.sub(r"\n{3,}", "\n\n", "\n\n".join(_blocks(docx.Document(io.BytesIO(data))))).strip()


def _blocks(container: Any) -> Iterator[str]:
    """Paragraphs, and a table's rows, in their order."""
    for block in container.iter_inner_content():
        if hasattr(block, "rows"):
            yield from (" | ".join(dict.fromkeys(" ".join(_blocks(c)) for c in row.cells)) for row in block.rows)
        else:
            yield block.text
