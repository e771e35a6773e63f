"""The same items through each way in. The page and MCP take part where their packages are installed."""

import asyncio
import json
import os
import shutil
import statistics
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from unittest.mock import patch
from urllib.parse import parse_qs, urlsplit

import httpx

from dkfnd.evals.benchmark.commands import DKFND, as_arguments, serving
from dkfnd.evals.benchmark.costs import Figures, timed
from dkfnd.graph.detector import Detector
from dkfnd.graph.tool import NAME
from dkfnd.item import NewsItem
from dkfnd.tools.readers.items import only_item
from dkfnd.tools.readers.rows import read_rows
from dkfnd.tools.search.corpus import Corpus
from dkfnd.tools.search.source import Query

_SEARCH_SECONDS = 1.0
_RESULTS = 10


def ways(items: Sequence[NewsItem], options: Figures) -> Figures:
    """Median seconds in Python, the shell, HTTP, the page and MCP. With --pictures, that folder's files are the items.

    The first item only warms each up.
    """
    pictures = options.pop("pictures", None)
    with tempfile.TemporaryDirectory() as scratch:
        files = (
            sorted(Path(pictures).iterdir()) if pictures else [Path(scratch, f"{n}.json") for n in range(len(items))]
        )
        for file, item in zip(files, () if pictures else items, strict=False):
            file.write_text(item.model_dump_json(), encoding="utf-8")
        detector, command = Detector(**options), [DKFND, "check", *as_arguments(options)]
        figures = {
            "python": _median(lambda file: detector.check(only_item(read_rows(file))), files),
            "shell": _median(lambda file: subprocess.run([*command, file], capture_output=True, check=True), files),
        }
        with serving(options) as (client, _):
            figures["http"] = _median(partial(_posted, client), files)
            if can_browse():
                with browsing() as page:
                    figures["page"] = _median(partial(_dropped, page, str(client.base_url)), files)
    if find_spec("mcp") and not pictures:
        figures["mcp"] = asyncio.run(_asked_over_mcp(items, options))
    return figures


def slow(items: Sequence[NewsItem], options: Figures) -> Figures:
    """The same, with the corpus of --search behind a SearXNG on loopback that answers after a second."""
    corpus = Corpus(Path(options["search"]))

    class Slow(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            words = parse_qs(urlsplit(self.path).query)["q"][0]
            found = corpus.search(Query(tuple(words.split()), NewsItem(text=words), words), _RESULTS)
            time.sleep(_SEARCH_SECONDS)
            self.send_response(200)
            self.end_headers()
            hits = [{"content": one.text, "title": one.title, "url": one.url} for one in found]
            self.wfile.write(json.dumps({"results": hits}).encode())

        def log_message(self, *_: Any) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Slow) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        settings = {"SEARXNG_URL": f"http://127.0.0.1:{server.server_port}", "SEARCH_CACHE_HOURS": "0", "PAGES": "0"}
        with patch.dict(os.environ, {f"DKFND_{name}": value for name, value in settings.items()}):
            return ways(items, {**options, "search": "searxng"})


def can_browse() -> bool:
    return bool(find_spec("playwright") and shutil.which("chromium"))


@contextmanager
def browsing() -> Iterator[Any]:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        only_here = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"]
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=only_here).new_page()
        page.set_default_timeout(120_000)
        yield page


def _median(check: Callable[[Path], object], files: Sequence[Path]) -> float:
    return round(statistics.median([timed(partial(check, file))[1] for file in files][1:]), 2)


def _posted(client: httpx.Client, file: Path) -> None:
    item = client.post("/api/read", params={"name": file.name}, content=file.read_bytes()).raise_for_status().json()
    client.post("/api/check", json=item).raise_for_status()


def _dropped(page: Any, address: str, file: Path) -> None:
    if page.url == "about:blank":
        page.goto(address)
    earlier = page.url
    page.locator("#file").set_input_files(file)
    # Each finished check gets an address of its own.
    page.wait_for_url(lambda now: now != earlier, wait_until="commit")


async def _asked_over_mcp(items: Sequence[NewsItem], options: Figures) -> float:
    from mcp import Client, StdioServerParameters

    program = StdioServerParameters(command=DKFND, args=["mcp", *as_arguments(options)], env=dict(os.environ))
    waits = []
    async with Client(program) as client:
        for item in items:
            started = time.perf_counter()
            answer = await client.call_tool(NAME, item.model_dump(include={"text", "title", "date"}))
            waits.append(time.perf_counter() - started)
            if answer.is_error:
                raise RuntimeError(answer.content)
    return round(statistics.median(waits[1:]), 2)
