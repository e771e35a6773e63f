"""A digest of everything besides the item that a report depends on."""

import hashlib
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from dkfnd.item import Example
from dkfnd.settings import Settings
from dkfnd.tools.factchecks.archive import Archive
from dkfnd.tools.search.choice import is_folder
from dkfnd.tools.search.source import ARCHIVE

# What a person changes in order to get a failed run through, and which no finished report depends on.
_ONLY_HOW = {
    "columns", "concurrency", "contact", "device", "examples", "factcheck_key", "fake_label",
   "home", "link_seconds_apart",
    "link_timeout", "llm_key", "llm_timeout", "search_cache_hours", "search_patience", "search_per_minute",
    "search_timeout", "serpapi_key", "token",
}  # fmt: skip


def signature(settings: Settings, examples: Sequence[Example]) -> str:
    digest = hashlib.sha256(f"{version('dkfnd')} {settings.model_dump_json(exclude=_ONLY_HOW)}".encode())
    for example in examples:
        digest.update(example.model_dump_json().encode())
    if settings.search is None or ARCHIVE in map(str.lower, settings.search):
        digest.update(Archive.of(settings).revision.encode())
    corpora = [name for name in settings.search or () if is_folder(name)]
    models = [settings.encoder, settings.embeddings, settings.entailment, settings.reranker, settings.spacy_model]
    models += [settings.multilingual, settings.multilingual_reranker, settings.multilingual_embeddings]
    for name in filter(None, [*corpora, settings.kg, (settings.llm or "").partition(":")[2], *models]):
        for file in sorted(Path(name).expanduser().rglob("[!.]*")):
            if file.is_file():
                digest.update(f"{file.resolve()} {file.stat().st_size} {file.stat().st_mtime_ns}".encode())
    for name in settings.sites:
        digest.update(Path(name).expanduser().read_bytes() if Path(name).expanduser().is_file() else b"")
    return digest.hexdigest()
