"""Gets a model onto the disk and loads it once, saying first how large a download will be."""

import threading
import warnings
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

from rich.filesize import decimal

from dkfnd.errors import DkfndError, ModelUnavailableError, first_line
from dkfnd.tools.runtime import journal

T = TypeVar("T")

# transformers breaks when two threads import it, and changes process-wide state while it loads a model.
# So the first import of a heavy library belongs inside `load_once`, and any other comes after that call.
_loading = threading.RLock()
_loaded: dict[Hashable, Any] = {}

_SMALL_FILES = (".json", ".txt", ".model", ".jinja")
_OTHER_RUNTIMES = ("onnx/", "openvino/", "coreml/", "original/", "runs/")


def load_once(key: Hashable, load: Callable[[], T]) -> T:
    """One copy of each model in a process, however many detectors use it."""
    if key not in _loaded:
        with _loading:
            if key not in _loaded:
                _loaded[key] = load()
    return cast(T, _loaded[key])


def load_model(name: str, option: str, load: Callable[[str], T]) -> T:
    """Calls `load` with the folder of `name`. `option` is how the user would choose another model."""
    journal.status(f"Loading {name}")
    with _named_failure(name, option):
        try:
            check_tokenizer(folder := _folder(name), option)
            return load(str(folder))
        except OSError:
            if Path(name).expanduser().is_dir():
                raise
            # A download that was stopped between two files of weights.
            return load(_download(name))


def check_tokenizer(folder: Path, option: str) -> None:
    """transformers would make up an empty one, and every text would then read alike."""
    if not any(any(folder.rglob(pattern)) for pattern in ("tokenizer.json", "vocab.*", "*.model")):
        raise ModelUnavailableError(f"The model in {folder} has no tokenizer; save that beside it, or change {option}.")


@cache
def model_identity(name: str, option: str) -> str:
    """Changes when the model's files do, so that nothing cached outlives the weights that made it."""
    with _loading, _named_failure(name, option):
        return identity_of(_folder(name))


def identity_of(folder: str | Path) -> str:
    files = (
        file for file in sorted(Path(folder).glob("*.*")) if file.suffix in (".safetensors", ".bin", *_SMALL_FILES)
    )
    return f"{Path(folder).resolve()} {[(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files]}"


@contextmanager
def running(name: str, option: str) -> Iterator[None]:
    """Names what goes wrong inside a loaded model: mostly too little memory, or a model of the wrong kind."""
    try:
        yield
    except DkfndError:
        raise
    except (RuntimeError, ValueError, TypeError, IndexError, ArithmeticError, MemoryError) as error:
        raise ModelUnavailableError(
            f"Cannot run the model {name} ({first_line(error)}). Choose another with {option}, or set DKFND_DEVICE."
        ) from None


@contextmanager
def quietly() -> Iterator[None]:
    """Without transformers' bars and load reports. The caller's own choices are put back."""
    from transformers.utils import logging

    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            with warnings.catch_warnings(action="ignore"):
                logging.enable_progress_bar()


@contextmanager
def _named_failure(name: str, option: str) -> Iterator[None]:
    try:
        yield
    except DkfndError:
        raise
    except Exception as error:  # noqa: BLE001 - the hub and transformers have no common type for "cannot load"
        raise ModelUnavailableError(
            f"Cannot load the model {name} ({first_line(error)}). "
            f"Check its name and your connection, or choose another with {option}."
        ) from None


def _folder(name: str) -> Path:
    """The hub is asked only if the model is not on the disk."""
    return on_disk(name) or Path(_download(name))


def on_disk(name: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    if Path(name).expanduser().is_dir():
        return Path(name).expanduser()
    if isinstance(config := try_to_load_from_cache(name, "config.json"), str):
        folder = Path(config).parent
        if any(folder.glob("*.safetensors")) or any(folder.glob("pytorch_model*.bin")):
            return folder
    return None


def _download(name: str) -> str:
    from huggingface_hub import model_info, snapshot_download

    listed = model_info(name, files_metadata=True, timeout=30).siblings or []
    sizes = {file.rfilename: file.size for file in listed if not file.rfilename.startswith(_OTHER_RUNTIMES)}
    small = [file for file in sizes if file.endswith(_SMALL_FILES)]
    # Older models have only torch files, which transformers reads without running their code.
    weights = [file for file in sizes if file.endswith(".safetensors") and "consolidated" not in file] or [
        file for file in sizes if "pytorch_model" in file and file.endswith(".bin")
    ]
    total = sum(sizes[file] or _size(name, file) for file in weights)
    journal.status(f"Downloading {name} ({decimal(total) if total else 'size not stated'}), once", warn=True)
    # Weights come last, so that a folder with weights in it is a folder with a tokenizer too.
    with quietly():
        snapshot_download(name, allow_patterns=small)
        return str(snapshot_download(name, allow_patterns=weights))


def _size(name: str, file: str) -> int:
    """Mirrors of the hub leave sizes out of their listings."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_url

    return get_hf_file_metadata(hf_hub_url(name, file), timeout=30).size or 0
