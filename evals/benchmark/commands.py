"""The rows that run the `dkfnd` command."""

import json
import os
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx

from dkfnd.evals.benchmark.costs import Figures, gigabytes, timed
from dkfnd.item import NewsItem

DKFND = str(Path(sys.executable).with_name("dkfnd"))
_CLIENTS = 20


def as_arguments(options: Figures) -> list[str]:
    return [word for name, value in options.items() for word in (f"--{name.replace('_', '-')}", str(value))]


def startup(items: Sequence[NewsItem], options: Figures) -> Figures:
    """`dkfnd --help`, and a usage error."""

    def seconds(argument: str) -> float:
        runs = (timed(lambda: subprocess.run([DKFND, argument], capture_output=True))[1] for _ in range(5))
        return round(statistics.median(runs), 3)

    return {"help": seconds("--help"), "usage_error": seconds("check")}


def batch(items: Sequence[NewsItem], options: Figures) -> Figures:
    """A batch of 1,000 and one of 10,000: the items over and over, each with a number that makes it new."""
    figures = {}
    with tempfile.TemporaryDirectory() as scratch:
        for count in (1000, 10_000):
            source = Path(scratch, f"{count}.jsonl")
            rows = (json.dumps({"text": f"{n}. {items[n % len(items)].article}"}) + "\n" for n in range(count))
            source.write_text("".join(rows))
            command = [DKFND, "batch", str(source), "--out", f"{scratch}/out{count}.jsonl", *as_arguments(options)]
            started, process = time.perf_counter(), subprocess.Popen(command)
            _, status, usage = os.wait4(process.pid, 0)
            figures[str(count)] = {
                "exit": os.waitstatus_to_exitcode(status),
                "seconds": round(time.perf_counter() - started, 1),
                "processor_seconds": round(usage.ru_utime + usage.ru_stime, 1),
                "peak_gigabytes": gigabytes(usage.ru_maxrss),
            }
    return figures


def server(items: Sequence[NewsItem], options: Figures) -> Figures:
    """Twenty clients at once, each of which waits as it is told to after a 429. Memory is read from Linux's /proc."""
    with serving(options) as (client, process):
        return _under_load(client, items, Path(f"/proc/{process}/statm"))


@contextmanager
def serving(options: Figures) -> Iterator[tuple[httpx.Client, int]]:
    """A client of `dkfnd serve` once its models are loaded, and the number of that process."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [DKFND, "serve", "--port", str(port), *as_arguments(options)]
    with (
        subprocess.Popen(command, stdout=sys.stderr) as process,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=600) as client,
    ):
        try:
            while process.poll() is None and _models(client) == "loading":
                time.sleep(0.5)
            yield client, process.pid
        finally:
            process.terminate()


def _models(client: httpx.Client) -> str:
    with suppress(httpx.TransportError):
        return str(client.get("/health").json()["models"])
    return "loading"


def _under_load(client: httpx.Client, items: Sequence[NewsItem], memory: Path) -> Figures:
    sent = [item.model_dump(mode="json") for item in items]
    started = time.perf_counter()
    with client.stream("POST", "/api/stream", json=sent[0]) as response:
        events = [(line[7:], time.perf_counter() - started) for line in response.iter_lines() if line[:6] == "event:"]

    def ask(number: int) -> tuple[int, str | None]:
        response = client.post("/api/check", json={**sent[number], "id": f"request-{number}"})
        if response.status_code == httpx.codes.TOO_MANY_REQUESTS:
            time.sleep(float(response.headers["retry-after"]))
            return number, None
        report = response.json()
        own = report["id"] == f"request-{number}" and report["headline"][:20] in " ".join(items[number].article.split())
        return number, report["verdict"] if own else "another's"

    waits, resident = [], []
    with ThreadPoolExecutor(_CLIENTS) as pool:
        asked = [pool.submit(ask, number) for number in range(len(sent))]
        while wait(asked, timeout=0.25).not_done:
            waits.append(timed(lambda: client.get("/health").raise_for_status())[1])
            resident.append(int(memory.read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e9)
    answers = [future.result() for future in asked]
    alone = [verdict == ask(number)[1] for number, verdict in answers if verdict]
    return {
        "first_events": {name: round(at, 3) for name, at in events[:2]},
        "answers": Counter(verdict or "429" for _, verdict in answers),
        "same_verdict_when_asked_alone": f"{sum(alone)} of {len(alone)}",
        "health": {"asked": len(waits), "longest_seconds": round(max(waits), 3)},
        "gigabytes_by_quarter": [round(resident[(len(resident) - 1) * n // 4], 2) for n in range(5)],
    }
