"""Large downloads that go on from where they stopped."""

import hashlib
import re
import time
from pathlib import Path

import httpx
from rich.filesize import decimal

from dkfnd.errors import DownloadError, first_line
from dkfnd.tools.runtime import journal
from dkfnd.tools.runtime.retries import Setback, retried

_MOST_BREAKS = 50
_SECONDS_BETWEEN_REPORTS = 10


def download(url: str, target: Path, *, sha256: str | None = None) -> Path:
    """`target` exists only once it is whole. Until then its bytes wait beside it, in a `.part` file."""
    if target.exists():
        return target
    part = target.with_name(f"{target.name}.part")
    part.touch()
    try:
        # Only tries that gain nothing count against the retries.
        if not any(retried(lambda: _gain(url, part), _setback) for _ in range(_MOST_BREAKS)):
            raise httpx.ReadError(f"it broke off {_MOST_BREAKS} times")
    except httpx.HTTPError as error:
        cause = f"HTTP {error.response.status_code}" if isinstance(error, httpx.HTTPStatusError) else first_line(error)
        if _setback(error):
            raise DownloadError(f"Cannot download {url} ({cause}); run the same command to resume.") from None
        raise DownloadError(f"{url} answered {cause}; set its DKFND_*_URL to another copy.") from None
    if sha256:
        with part.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
        if digest != sha256.lower():
            part.unlink()
            raise DownloadError(f"{url} has the SHA-256 {digest}, not the one expected; run the command again.")
    return part.replace(target)


def _setback(error: BaseException) -> Setback | None:
    if isinstance(error, httpx.HTTPStatusError):
        code = error.response.status_code
        return Setback(f"The download met HTTP {code}") if code >= 500 or code in (416, 429) else None
    return Setback("The download failed") if isinstance(error, httpx.HTTPError) else None


def _gain(url: str, part: Path) -> bool:
    """Whether the file is now whole. Raises unless it has at least grown."""
    before = part.stat().st_size
    try:
        _continue(url, part)
    except httpx.HTTPError:
        if part.stat().st_size <= before:
            raise
        return False
    return True


def _continue(url: str, part: Path) -> None:
    version_file = part.with_suffix(".version")
    have = part.stat().st_size
    headers = {"Accept-Encoding": "identity"}
    if have:
        headers["Range"] = f"bytes={have}-"
        # With this, a server whose file has changed sends it whole, and old and new bytes never mix.
        if version_file.exists() and (version := version_file.read_text(encoding="utf-8")):
            headers["If-Range"] = version
    with httpx.stream("GET", url, headers=headers, follow_redirects=True, timeout=60) as response:
        extent = response.headers.get("content-range", "")
        if response.status_code == 416:
            if extent == f"bytes */{have}":
                return
            part.write_bytes(b"")
        response.raise_for_status()
        if response.status_code != 206:
            have = 0
        elif not extent.startswith(f"bytes {have}-"):
            raise DownloadError(f"{url} sent the wrong part of the file; delete {part} and try again.")
        total = (
            int(size[0]) if (size := re.search(r"\d+$", extent or response.headers.get("content-length", ""))) else 0
        )
        journal.status(f"Downloading {part.stem} ({decimal(total - have) if total else 'size not stated'})", warn=True)
        tag = response.headers.get("etag", "W/")
        reported = time.monotonic()
        with part.open("ab" if have else "wb") as file:
            version = response.headers.get("last-modified", "") if tag.startswith("W/") else tag
            version_file.write_text(version, encoding="utf-8")
            for chunk in response.iter_raw():
                have += file.write(chunk)
                if time.monotonic() - reported > _SECONDS_BETWEEN_REPORTS:
                    reported = time.monotonic()
                    journal.status(f"{part.stem}: {decimal(have)} so far")
        if have < total:
            raise httpx.ReadError("the file was cut short")
