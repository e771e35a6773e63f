"""What a result was measured with, so that it can be measured again."""

import datetime
import hashlib
import platform
import subprocess
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

from dkfnd.item import Example
from dkfnd.settings import Settings

_PACKAGES = ("dkfnd", "langgraph", "numpy", "scikit-learn", "spacy", "torch", "transformers")


def environment(settings: Settings) -> dict[str, Any]:
    # Addresses are left out, as one may hold a password; the contact and the home folder are private.
    private = {name for name in Settings.model_fields if name.endswith(("_url", "_key", "_sha256"))}
    return {
        "date": datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds"),
        "commit": _commit(),
        "machine": f"{platform.system()} {platform.machine()}, Python {platform.python_version()}",
        "packages": {name: version(name) for name in _PACKAGES},
        "settings": settings.model_dump(
            mode="json", exclude=private | {"archive", "contact", "home", "token", "private_hosts"}
        ),
    }


def describe_data(path: Path, items: Sequence[Example]) -> dict[str, Any]:
    content = "".join(example.item.fingerprint + example.label for example in items)
    fakes = sum(example.label == "fake" for example in items)
    digest = hashlib.sha256(content.encode()).hexdigest()
    return {"path": str(path), "fake": fakes, "real": len(items) - fakes, "sha256": digest}


def _commit() -> str | None:
    """`None` outside a checkout of this project. An installed copy may lie inside someone else's."""
    here = Path(__file__).resolve()
    git = ["git", "-C", str(here.parent)]
    try:
        subprocess.run([*git, "ls-files", "--error-unmatch", here.name], check=True, capture_output=True)
        return subprocess.check_output([*git, "describe", "--always", "--dirty", "--abbrev=12"], text=True).strip()
    except (OSError, subprocess.CalledProcessError):
        return None
