"""Sets up .venv in this checkout if it needs it, then runs something in it. Needs only Python.

python dev.py demo            the demo; any other dkfnd command line works too
python dev.py studio          LangGraph Studio's server
python dev.py test [ARGS]     pytest
python dev.py lint            ruff, mypy and the import rules
python dev.py setup           only the set-up, with every extra
"""

import hashlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(BIN / "python")
SOURCES = ("app", "core", "evals", "graph", "nodes", "prompts", "tools")
PIPELINE = "en_core_web_sm"
PICTURES = (".png", ".jpg", ".jpeg", ".webp")
TORCH_FOR_CPUS = "https://download.pytorch.org/whl/cpu"
QUIET = {"LANGGRAPH_CLI_NO_ANALYTICS": "1", "LANGGRAPH_NO_VERSION_CHECK": "true"}
LINT = (["ruff", "check", "."], ["ruff", "format", "--check", "."], ["mypy", "-p", "dkfnd"], ["lint-imports"])


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def succeeds(*command: str) -> bool:
    return subprocess.run(command, capture_output=True).returncode == 0


def extras_for(arguments: list[str]) -> set[str]:
    """Only what the command needs, so that a first demo does not wait for the test tools."""
    needs = {"test": "dev", "lint": "dev", "setup": "dev", "studio": "studio", "mcp": "mcp", "serve": "screenshots"}
    extras = {needs[arguments[0]]} if arguments[0] in needs and "--demo" not in arguments else set()
    extras |= {"ray" for word in arguments if word.partition("=")[0] == "--ray"}
    return extras | {"screenshots" for word in arguments if word.lower().endswith(PICTURES)}


def pip_install(*arguments: str, quiet: bool = False) -> bool:
    """pip's own progress is shown, on standard error."""
    command = [PYTHON, "-m", "pip", "install", "--disable-pip-version-check", *["-q"] * quiet, *arguments]
    return subprocess.run(command, cwd=ROOT, stdout=sys.stderr).returncode == 0


def install_torch() -> None:
    """PyPI's build for Linux brings 5 GB of CUDA libraries. Whoever has set an index of their own keeps to it."""
    if sys.platform != "linux" or shutil.which("nvidia-smi") or succeeds(PYTHON, "-m", "pip", "show", "torch"):
        return
    say("There is no NVIDIA GPU, so a CPU build of torch is sought.")
    configured = subprocess.run([PYTHON, "-m", "pip", "config", "list"], capture_output=True, text=True).stdout
    index = [] if "index-url" in configured else ["--index-url", TORCH_FOR_CPUS]
    listed = [PYTHON, "-m", "pip", "index", "versions", "torch", "--retries", "0", *index]
    builds = re.findall(r"[\d.]+\+cpu\b", subprocess.run(listed, capture_output=True, text=True).stdout)
    if not (builds and pip_install("--no-deps", f"torch=={builds[0]}", *index)):
        say("None could be had, so the usual build is installed.")


def set_up(extras: set[str]) -> None:
    if not BIN.exists():
        venv.create(VENV, with_pip=True)
    # A strict editable install links each file, so it is made again whenever files come or go.
    files = sorted(path for folder in SOURCES for path in (ROOT / folder).rglob("*.*") if path.suffix != ".pyc")
    state = hashlib.sha256(repr(files).encode() + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    stamp = VENV / "installed"
    earlier, *held = stamp.read_text().split() if stamp.exists() else [""]
    lacking = set() if "dev" in held else extras - {*held}
    if earlier == state and not lacking and (ROOT / "build").exists():
        return
    say("Installing dkfnd into .venv" + ("." if earlier else "; the first time takes a minute or two."))
    install_torch()
    wanted = sorted({*held, *extras})
    project = f".[{','.join(wanted)}]" if wanted else "."
    if not pip_install("-e", project, "--config-settings", "editable_mode=strict", quiet=bool(earlier and not lacking)):
        sys.exit("The install failed; pip's message is above.")
    if not succeeds(PYTHON, "-m", "pip", "show", PIPELINE):
        install_pipeline()
    stamp.write_text(" ".join([state, *wanted]))


def install_pipeline() -> None:
    """spaCy's pipeline is not on PyPI. It comes from conda-forge where micromamba is, and else from spaCy."""
    say(f"Installing spaCy's {PIPELINE} (13 MB).")
    with tempfile.TemporaryDirectory() as scratch:
        prefix = Path(scratch, "pipeline")
        create = [
            "create",
            "-y",
            "-p",
            str(prefix),
            "-c",
            "conda-forge",
            "--no-deps",
            f"spacy-model-{PIPELINE}",
        ]
        if shutil.which("micromamba") and succeeds("micromamba", *create):
            site = next(path for path in VENV.glob("[Ll]ib/**/site-packages"))
            for folder in next(prefix.rglob(f"{PIPELINE}-*.dist-info")).parent.glob(f"{PIPELINE}*"):
                shutil.copytree(folder, site / folder.name, dirs_exist_ok=True)
        elif not succeeds(PYTHON, "-m", "spacy", "download", PIPELINE):
            say("It could not be downloaded, so concepts will come from spaCy's tokenizer and rules.")


def main(arguments: list[str]) -> int:
    if not arguments:
        sys.exit(__doc__)
    if sys.version_info < (3, 11):  # noqa: UP036 - this is the one file that an older Python may be given
        sys.exit("dkfnd needs Python 3.11 or newer.")
    set_up(extras_for(arguments))
    if arguments == ["setup"]:
        return 0
    if arguments == ["lint"]:
        return max(subprocess.run([BIN / tool, *rest], cwd=ROOT).returncode for tool, *rest in LINT)
    if arguments[0] == "studio":
        return subprocess.run([BIN / "langgraph", "dev", *arguments[1:]], cwd=ROOT, env=os.environ | QUIET).returncode
    if arguments[0] == "test":
        return subprocess.run([BIN / "pytest", "-n2", "--dist=worksteal", *arguments[1:]], cwd=ROOT).returncode
    return subprocess.run([BIN / "dkfnd", *arguments]).returncode


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
