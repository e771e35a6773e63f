"""`dkfnd doctor`: what is ready, and how to fix what is not. Without --live, it downloads and loads no model."""

import json
import os
import shutil
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal, NamedTuple

import httpx
from rich.filesize import decimal
from rich.table import Table

from dkfnd.app.commands.trials import trials
from dkfnd.app.server.history import History
from dkfnd.app.terminal import plain, stdout
from dkfnd.errors import DkfndError
from dkfnd.graph.presets.choice import preset_of
from dkfnd.item import NewsItem
from dkfnd.settings import Settings
from dkfnd.tools.examples.bank import Bank
from dkfnd.tools.examples.given import open_examples
from dkfnd.tools.factchecks.archive import Archive
from dkfnd.tools.kg.store import KnowledgeGraph
from dkfnd.tools.llm.choice import open_llm, served_key
from dkfnd.tools.models.hub import check_tokenizer, on_disk
from dkfnd.tools.models.parser import USUAL_PIPELINE, downloaded_pipeline
from dkfnd.tools.presenting.wording import counted
from dkfnd.tools.search.choice import SERVICES, open_sources
from dkfnd.tools.search.sites import Sites
from dkfnd.tools.search.source import ARCHIVE, Query
from dkfnd.tools.search.wikipedia import has_a_contact
from dkfnd.tools.storage.cache import Cache

State = Literal["ready", "missing", "broken", "unused"]
Told = tuple[State, str]

_COLOURS = {"ready": "green", "missing": "yellow", "broken": "red", "unused": "dim"}
_LEAST_FREE_BYTES = 100_000_000
_PROBE = Query(("water",), NewsItem(text="water"))


class Diagnosis(NamedTuple):
    part: str
    state: State
    detail: str


def run_doctor(options: Mapping[str, Any], *, live: bool, as_json: bool) -> None:
    settings = Settings.of(**options).model_copy(update={"search_patience": 0, "search_timeout": 5})
    found = [_examined(part, examine) for part, examine in _examinations(settings)]
    if live:
        found += [_examined(part, examine) for part, examine in trials(options)]
    if as_json:
        print(json.dumps([diagnosis._asdict() for diagnosis in found]))
    else:
        table = Table.grid(padding=(0, 2))
        for overflow in ("ellipsis", "fold", "fold"):
            table.add_column(overflow=overflow)
        for part, state, detail in found:
            table.add_row(plain(state, _COLOURS[state]), plain(part, "bold"), plain(detail))
        stdout.print(table)
    if broken := [diagnosis.part for diagnosis in found if diagnosis.state == "broken"]:
        raise DkfndError(f"Not ready: {', '.join(broken)}.")


def _examined(part: str, examine: Callable[[], Told]) -> Diagnosis:
    try:
        return Diagnosis(part, *examine())
    except (DkfndError, OSError) as error:
        return Diagnosis(part, "broken", str(error))


def _examinations(settings: Settings) -> Iterator[tuple[str, Callable[[], Told]]]:
    preset = preset_of(settings)
    defaults = preset.defaults
    llm = settings.llm or defaults.llm
    if llm.startswith("hf:") and not preset.uses_a_local_llm:
        yield "llm", lambda: ("unused", "Optional; a served model words the claims and rules on them. Give --llm.")
    else:
        yield "llm", partial(_llm, llm, settings)
    models = {"encoder": settings.encoder or defaults.encoder, "embeddings": settings.embeddings or defaults.embeddings}
    models |= preset.own_models(settings)
    yield from ((role, partial(_model, name)) for role, name in models.items())
    if settings.preset == "default":
        abroad = settings.model_dump(include={"multilingual", "multilingual_reranker", "multilingual_embeddings"})
        yield from ((role.replace("_", " "), partial(_model, name)) for role, name in abroad.items())
    yield "spaCy", partial(_pipeline, settings)
    yield from ((f"sites {name}", partial(_sites, name)) for name in settings.sites)

    used = [
        name
        for name in (defaults.search if settings.search is None else settings.search)
        if name.lower() not in ("none", ARCHIVE)
    ]
    yield from ((f"source {name}", partial(_source, name, settings)) for name in used)
    unused = [name for name in SERVICES if name not in map(str.lower, used)]
    yield from ((f"source {name}", partial(_unused_source, name, settings)) for name in unused)

    yield "archive", partial(_archive, Archive.of(settings))
    yield "examples", partial(_examples, settings)
    yield "knowledge graph", partial(_graph, settings.kg)
    yield "home", partial(_home, settings.home)
    yield from ((f"bank {bank.name}", partial(_bank, bank)) for bank in Bank.all_in(settings.home))
    for extra, module in (("studio", "langgraph_api"), ("ray", "ray"), ("mcp", "mcp"), ("screenshots", "rapidocr")):
        told: Told = ("ready", "Installed.") if find_spec(module) else ("unused", f"pip install 'dkfnd[{extra}]'")
        yield f"extra {extra}", partial(lambda known: known, told)


def _model(name: str) -> Told:
    looks_local = name.startswith(("/", ".", "~")) or name.count("/") > 1
    if looks_local and not Path(name, "config.json").expanduser().exists():
        return "broken", f"There is no model in {name}; check the path."
    try:
        found = on_disk(name)
    except ValueError:
        return "broken", f"{name!r} is neither a folder nor a model's name; write OWNER/MODEL."
    if found:
        check_tokenizer(found, "the setting")
    return ("ready", name) if found else ("missing", f"{name} is downloaded on first use, or by `hf download {name}`.")


def _llm(name: str, settings: Settings) -> Told:
    open_llm(name, settings)
    kind, _, model = name.partition(":")
    if kind != "openai":
        return _model(model) if kind == "hf" else ("ready", f"{name} can be opened; --live tries it.")
    key = served_key(settings)
    headers = {"Authorization": f"Bearer {key.get_secret_value()}"} if key else {}
    try:
        status = httpx.get(f"{str(settings.llm_url).rstrip('/')}/models", headers=headers, timeout=5).status_code
    except httpx.HTTPError:
        return "broken", "The server cannot be reached; start it, or fix --llm-url."
    if status in (401, 403):
        return "broken", "The server refused the key; set DKFND_LLM_KEY."
    if status != 200:
        return "missing", f"The server gave HTTP {status} for its list of models; check that --llm-url ends in /v1."
    return "ready", f"The server for {name} answers."


def _pipeline(settings: Settings) -> Told:
    pipeline = settings.spacy_model or str(downloaded_pipeline(settings.home) or USUAL_PIPELINE)
    if Path(pipeline).is_dir() or (pipeline.isidentifier() and find_spec(pipeline)):
        return "ready", pipeline
    if settings.spacy_model:
        return "broken", f"Run `python -m spacy download {pipeline}`, or unset DKFND_SPACY_MODEL."
    return "missing", f"{pipeline} is downloaded on first use, or by `python -m spacy download {pipeline}`."


def _sites(name: str) -> Told:
    Sites([name])
    return "ready", "It can be read."


def _source(name: str, settings: Settings) -> Told:
    (source,) = open_sources([name], settings)
    if source.name == "serpapi":
        return "ready", "Its key is set. It was not tried, as each search counts against your quota."
    source.search(_PROBE, 1)
    slow = source.name == "wikipedia" and not has_a_contact(settings)
    return "ready", "It answers." + " Set DKFND_CONTACT to your e-mail address, for 20 times the rate." * slow


def _unused_source(name: str, settings: Settings) -> Told:
    try:
        open_sources([name], settings)
    except DkfndError as error:
        return "unused", str(error)
    return "unused", f"Add it with --search {name}."


def _archive(archive: Archive) -> Told:
    if count := archive.count():
        return "ready", f"{counted(count, 'fact-check')}."
    return "unused", "Optional; fill it with `dkfnd factchecks add FILE` or `fetch`."


def _examples(settings: Settings) -> Told:
    if settings.examples is None:
        return "unused", "The inside abstains without them; give --examples."
    labels = [example.label for example in open_examples(settings.examples, settings.home, settings.layout)()]
    counts = f"{labels.count('fake')} fake and {labels.count('real')} real."
    enough = min(labels.count("fake"), labels.count("real")) >= 8
    return ("ready", counts) if enough else ("missing", f"{counts} Give at least 8 of each.")


def _graph(folder: Path | None) -> Told:
    if folder is None:
        return "unused", "Optional; make one with `dkfnd kg`, and give --kg."
    graph = KnowledgeGraph(folder)
    if not graph.has_names:
        return "missing", "It links no names; import it again with --aliases."
    return "ready", f"{graph.manifest['entities']:,} entities."


def _home(home: Path) -> Told:
    existing = next(folder for folder in (home.resolve(), *home.resolve().parents) if folder.exists())
    if not (existing.is_dir() and os.access(existing, os.W_OK)):
        return "broken", f"Cannot write in {home}; set DKFND_HOME."
    if (free := shutil.disk_usage(existing).free) < _LEAST_FREE_BYTES:
        return "broken", f"Only {decimal(free)} are free in {home}; free some space, or set DKFND_HOME."
    if home.exists():
        Cache(home).get("anything")
        History(home).recent()
    return "ready", f"{home}, with {decimal(free)} free."


def _bank(bank: Bank) -> Told:
    labels = [example.label for example in bank.examples()]
    counts = f"{labels.count('fake')} fake and {labels.count('real')} real."
    return ("ready", counts) if len(set(labels)) == 2 else ("missing", f"{counts} Add some of each class.")
