"""The words of a post in a screenshot, without the app's own buttons, names and counts."""

import io
import re
import threading
import warnings
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from dkfnd.errors import InputError, first_line

MOST_PIXELS = 40_000_000
MOST_BYTES = 20_000_000
_WIDEST, _TALLEST_SLICE = 1000, 2200
_MOST_SLICES = 10
# An app's own words are paler than the post's.
_PALE = 0.72
_COUNT = re.compile(r"\W*\d[\d.,:/]*(?:[kmhdws]|am|pm|min|%)?\W*|[·•|]|@\w+", re.IGNORECASE)
_reading = threading.Lock()


class Screenshot(NamedTuple):
    text: str
    left_out: list[str]


class _Line(NamedTuple):
    """A row of words. `pieces` counts the runs that wide gaps part, as they do buttons."""

    text: str
    top: float
    bottom: float
    contrast: float
    pieces: int = 1

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def words(self) -> int:
        """In a script with no spaces, two letters count as one."""
        found = [word for word in self.text.split() if not _COUNT.fullmatch(word)]
        return len(found) + len(re.findall(r"[\u0e00-\u0e7f\u3040-\u9fff]", self.text)) // 2


def is_a_picture(data: bytes) -> bool:
    return data.startswith((b"\x89PNG", b"\xff\xd8\xff")) or (data[:4], data[8:12]) == (b"RIFF", b"WEBP")


def read_screenshot(data: bytes, name: str) -> Screenshot:
    lines = list(_lines(_pixels(data, name)))
    strongest = max((line.contrast for line in lines if line.words > 2), default=0)
    paragraphs = _paragraphs([line for line in lines if line.contrast >= _PALE * strongest and line.pieces == 1])
    kept = [lines for lines in paragraphs if _is_prose(lines, paragraphs)]
    if not kept:
        raise InputError(f"No sentence can be read in {name}; only a picture's words are checked, so type its claim.")
    text = "\n\n".join(" ".join(line.text for line in paragraph) for paragraph in kept)
    return Screenshot(text, [line.text for line in lines if not any(line in paragraph for paragraph in kept)])


def _pixels(data: bytes, name: str) -> Any:
    from PIL import Image, ImageOps

    too_large = InputError(f"{name} has over {MOST_PIXELS:,} pixels or {MOST_BYTES:,} bytes; crop it or scale it down.")
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            picture = Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "WEBP"))
        if picture.width * picture.height > MOST_PIXELS or len(data) > MOST_BYTES:
            raise too_large
        upright = ImageOps.exif_transpose(picture).convert("RGBA")
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, SyntaxError) as error:
        raise InputError(f"Cannot read {name} as a picture ({first_line(error)}); save it again as PNG.") from None
    flat = Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright).convert("RGB")
    flat.thumbnail((_WIDEST * (1 + (flat.width > flat.height)), flat.height))
    if flat.height > _MOST_SLICES * _TALLEST_SLICE or min(flat.size) < 16:
        raise InputError(f"{name} is too long or too thin to read; crop it to the post.")
    return np.asarray(flat)


@cache
def _engine() -> Any:
    try:
        from rapidocr import RapidOCR

        # A screenshot is upright, and the classifier would turn some of its lines over.
        params = {"Global.log_level": "critical", "Global.use_cls": False, "Global.max_side_len": _TALLEST_SLICE}
        return RapidOCR(params=params | {"Det.limit_type": "max"})
    except ImportError:
        raise InputError("Reading a screenshot needs its extra; pip install 'dkfnd[screenshots]'.") from None


def _lines(pixels: Any) -> Iterator[_Line]:
    for start, end in pairwise(_cuts(pixels)):
        with _reading:
            found = _engine()(pixels[start:end, :, ::-1].copy())
        rows: list[list[tuple[float, float, _Line]]] = []
        boxes = sorted(zip(found.boxes if found.txts else (), found.txts or (), strict=True), key=lambda p: p[0][0, 1])
        for box, text in boxes:
            (left, top), (right, bottom) = box.min(axis=0), box.max(axis=0)
            shades = pixels[start + int(top) : start + int(bottom) + 1, int(left) : int(right) + 1].mean(axis=2)
            piece = _Line(text, start + top, start + bottom, float(np.ptp(np.percentile(shades, [1, 99]))))
            if not rows or (piece.top + piece.bottom) / 2 > rows[-1][0][2].bottom:
                rows.append([])
            rows[-1].append((left, right, piece))
        yield from (line for row in rows for line in _joined(sorted(row)))


def _cuts(pixels: Any) -> list[int]:
    """A long screenshot is read in slices, cut at the plainest row near each limit."""
    cuts = [0]
    while len(pixels) - cuts[-1] > _TALLEST_SLICE:
        earliest = cuts[-1] + _TALLEST_SLICE - 300
        cuts.append(earliest + int(pixels[earliest : earliest + 300].std(axis=(1, 2)).argmin()))
    return [*cuts, len(pixels)]


def _joined(row: Sequence[tuple[float, float, _Line]]) -> Iterator[_Line]:
    """A pale piece beside strong words, such as a message's time, is a line of its own."""
    strongest = max(piece.contrast for _, _, piece in row)
    strong = [(left, right, piece) for left, right, piece in row if piece.contrast >= _PALE * strongest]
    gaps = sum(left - right > 1.2 * piece.height for (_, right, _), (left, _, piece) in pairwise(strong))
    yield strong[0][2]._replace(text=" ".join(piece.text for *_, piece in strong), contrast=strongest, pieces=gaps + 1)
    yield from (piece._replace(pieces=0) for *_, piece in row if piece.contrast < _PALE * strongest)


def _paragraphs(lines: Sequence[_Line]) -> list[list[_Line]]:
    paragraphs: list[list[_Line]] = []
    for line in lines:
        last = paragraphs[-1][-1] if paragraphs else None
        # A name or a heading above a post is a short line of its own, where a sentence would have run on.
        headed = last and len(paragraphs[-1]) == 1 and len(last.text) < 0.6 * len(line.text)
        if last and not headed and line.top - last.bottom < 0.5 * min(line.height, last.height):
            paragraphs[-1].append(line)
        else:
            paragraphs.append([line])
    return paragraphs


def _is_prose(lines: Sequence[_Line], paragraphs: Sequence[Sequence[_Line]]) -> bool:
    """Of several words or a whole sentence, and not mostly counts. In a picture with nothing longer, three will do."""
    text, words = " ".join(line.text for line in lines), sum(line.words for line in lines)
    longest = max(sum(line.words for line in paragraph) for paragraph in paragraphs)
    ends = bool(re.search(r"(?<!\.\.)[.!?。][\"”]?\Z", text))
    signed = len(lines) == 1 and not ends and bool(re.search(r"@\w|[·•]", text))
    counts = not ends and words <= 0.67 * len(text.split())
    return (words >= min(5, max(3, longest)) or (ends and words > 1)) and not (signed or counts)
