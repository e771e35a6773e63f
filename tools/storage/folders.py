"""Folders that the product writes: whole or not at all, and marked with their kind and format version."""

import glob
import json
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from dkfnd.errors import InputError

_MANIFEST = "dkfnd.json"
_LOCK = "in-use"


def make_private_folder(folder: Path) -> None:
    """`mkdir` would give its mode to the last folder only, and leave a new home open to other users."""
    for missing in reversed([one for one in (folder, *folder.parents) if not one.exists()]):
        missing.mkdir(mode=0o700, exist_ok=True)


@dataclass(frozen=True)
class FolderFormat:
    kind: str
    version: int
    command: str
    contents: tuple[str, ...]

    def read_manifest(self, folder: Path) -> dict[str, Any]:
        try:
            manifest: dict[str, Any] = json.loads((folder / _MANIFEST).read_bytes())
            kind, newer = manifest["kind"], manifest["format"] > self.version
        except (OSError, ValueError, KeyError, TypeError):
            kind, newer = None, False
        if kind != self.kind:
            raise InputError(f"{folder} is not a {self.kind}; make one with `{self.command}`.")
        if newer:
            raise InputError(f"{folder} was written by a newer dkfnd; upgrade to open it.")
        return manifest

    def write_manifest(self, folder: Path, facts: Mapping[str, Any]) -> None:
        manifest = {"kind": self.kind, "format": self.version, **facts}
        (folder / _MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")

    def check_target(self, out: Path, *, overwrite: bool) -> None:
        """Refuses to replace anything but an empty folder or, when asked, an earlier one of this kind."""
        if not out.exists() or (out.is_dir() and not any(out.iterdir())):
            return
        names = {path.name for path in out.iterdir()} if out.is_dir() else set()
        if _MANIFEST not in names or not names <= {_MANIFEST, ".DS_Store", *self.contents}:
            raise InputError(f"{out} already holds other files; choose another --out.")
        if not overwrite:
            raise InputError(f"{out} already holds a {self.kind}; pass --overwrite or choose another --out.")

    @contextmanager
    def writing(self, out: Path, *, overwrite: bool) -> Iterator[Path]:
        """Yields a draft folder, which takes the place of `out` only if the block succeeds."""
        self.check_target(out, overwrite=overwrite)
        out = out.resolve()
        out.parent.mkdir(parents=True, exist_ok=True)
        _sweep_drafts(out)
        scratch = Path(tempfile.mkdtemp(prefix=f".{out.name}.", dir=out.parent))
        try:
            with FileLock(scratch / _LOCK):
                draft = scratch / "new"
                draft.mkdir()
                yield draft
                self.check_target(out, overwrite=overwrite)
                if out.exists():
                    out.rename(scratch / "old")
                draft.rename(out)
        finally:
            shutil.rmtree(scratch, ignore_errors=True)


def _sweep_drafts(out: Path) -> None:
    """Those of runs that were killed. One killed between its two renames holds the only copy, and is left."""
    for draft in out.parent.glob(f".{glob.escape(out.name)}.*/new"):
        with suppress(Timeout, OSError), FileLock(draft.parent / _LOCK, timeout=0):
            if not (draft.parent / "old").exists():
                shutil.rmtree(draft.parent)
