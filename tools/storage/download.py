"""Large downloads that go on from where they stopped."""

import hashlib
import logging
import re
import time
from pathlib import Path

import httpx
from rich.filesize import decimal

from dkfnd.errors import DownloadError, first_line

logger = logging.getLogger(__name__)

_TRIES_WITHOUT_PROGRESS = 3
_MOST_TRIES = 50
_SECONDS_BETWEEN_REPORTS = 10


def download(url: str, target: Path, *, sha256: str | None = None) -> Path:
    """`target` exists only once it is whole. Until then its bytes wait beside it, in a `.part` file."""
    if target.exists():
        return target
    part = target.with_name(f"{target.name}.part")
    part.touch()
    stalled = 0
    for tries in range(1, _MOST_TRIES + 1):
        before = part.stat().st_size
        try:
            _continue(url, part)
            break
        except httpx.HTTPError as error:
            status = error.response.status_code if isinstance(error, httpx.HTTPStatusError) else None
            if status and status < 500 and status not in (416, 429):
                raise DownloadError(f"{url} answered HTTP {status}; set its DKFND_*_URL to another copy.") from None
            stalled = 0 if part.stat().st_size > before else stalled + 1
            if stalled == _TRIES_WITHOUT_PROGRESS or tries == _MOST_TRIES:
                cause = f"HTTP {status}" if status else first_line(error)
                raise DownloadError(f"Cannot download {url} ({cause}); run the same command to resume.") from None
            time.sleep(stalled / 2)
    if sha256:
        with part.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
        if digest != sha256.lower():
            part.unlink()
            raise DownloadError(f"{url} has the SHA-256 {digest}, not the one expected; run the command again.")
    return part.replace(target)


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
        logger.warning("Downloading %s (%s).", part.stem, decimal(total - have) if total else "size not stated")
        tag = response.headers.get("etag", "W/")
        reported = time.monotonic()
        with part.open("ab" if have else "wb") as file:
            version = response.headers.get("last-modified", "") if tag.startswith("W/") else tag
            version_file.write_text(version, encoding="utf-8")
            for chunk in response.iter_raw():
                have += file.write(chunk)
                if time.monotonic() - reported > _SECONDS_BETWEEN_REPORTS:
                    reported = time.monotonic()
                    logger.info("%s: %s so far", part.stem, decimal(have))
        if have < total:
            raise httpx.ReadError("the file was cut short")
