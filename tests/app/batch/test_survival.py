"""Real processes, killed at random moments."""

import multiprocessing
import os
import random
import re
import resource
import signal
import subprocess
import time
from collections import Counter

import psutil
import pytest

from dkfnd.app.demo.data import DATA
from support import read_json_lines, write_rows
from support.processes import BIN, eventually
from support.server import Reply, Server, completion, wikipedia_page

KILLS = 20
# Each run is forked from a process that has done the imports, so that kills fall on the work and not on those.
FORKS = multiprocessing.get_context("forkserver")
FORKS.set_forkserver_preload(
    ["spacy", "langchain_openai", "dkfnd.app.commands.cli", "dkfnd.app.batch.checking", "dkfnd.graph.detector"]
)


def start(arguments, prelude=""):
    program = f"import os, signal, sys; os.environ.update({dict(os.environ)!r}); {prelude}\n"
    # A shell's background job inherits an ignored SIGINT, and Python leaves it so.
    program += "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
    program += f"sys.argv = {['dkfnd', *map(str, arguments)]!r}; from dkfnd.app.commands.cli import main; main()"
    process = FORKS.Process(target=exec, args=(program, {}))
    process.start()
    return process


def finish(arguments, prelude=""):
    process = start(arguments, prelude)
    process.join(120)
    return process.exitcode


def flaky(good, chance, failing):
    """Times out, limits, fails or cuts its reply short for one request in eight."""

    def reply(request):
        fault = chance.randrange(32) if failing else None
        time.sleep(0.7 if fault == 0 else 0.01)
        if fault in (1, 2):
            return Reply(status=429 if fault == 1 else 500, headers={"retry-after": "0"})
        answer = good(request)
        return Reply(answer.body, cut_after=20) if fault == 3 else answer

    return reply


def test_twenty_kills_and_flaky_servers_leave_every_item_exactly_once(tmp_path, server, monkeypatch):
    chance, failing, asked = random.Random(0), [True], Counter()
    names = [f"Volcano{first}{second}" for first in "abcdefghijkl" for second in "abcdefghij"]

    def judge(request):
        name = request.json["messages"][0]["content"].split("<article>")[1].split()[0]
        asked[name] += 1
        return completion(f"[This is {'fake' if names.index(name) % 3 else 'real'} news] About {name}.")

    with Server() as llm:
        llm.replies = [flaky(judge, chance, failing)]
        server.replies = [
            flaky(lambda request: wikipedia_page("Lava", f"On {request.query['gsrsearch']}."), chance, failing)
        ]
        settings = {"WIKIPEDIA_URL": server.url, "LLM_TIMEOUT": "0.5", "SEARCH_TIMEOUT": "0.5", "SEARCH_PATIENCE": "0"}
        for name, value in {**settings, "SPACY_MODEL": "blank:en"}.items():
            monkeypatch.setenv(f"DKFND_{name}", value)
        items, out = (
            write_rows(tmp_path / "in.jsonl", [{"id": name, "text": name} for name in names]),
            tmp_path / "out.jsonl",
        )
        options = ["--preset", "paper", "--llm", "openai:m", "--llm-url", llm.url, "--search", "wikipedia"]
        command = ["batch", items, "--out", out, *options, "--concurrency", 2]

        for kill in range(KILLS):
            seen, process = len(llm.requests), start(command)
            if kill % 5:
                eventually(lambda: len(llm.requests) > seen + 1, 60)  # noqa: B023
            time.sleep(chance.uniform(0, 0.15))
            os.kill(process.pid, signal.SIGINT if kill % 5 == 2 else signal.SIGKILL)
            process.join(30)
            assert process.exitcode not in (0, None)
        assert finish(command) == 0
        failing.clear()
        monkeypatch.setenv("DKFND_LLM_TIMEOUT", "20")
        monkeypatch.setenv("DKFND_SEARCH_TIMEOUT", "20")
        assert finish(command) == 0
        llm.shutdown()

    found = [(report["id"], report["verdict"], report["outside"]["explanation"]) for report in read_json_lines(out)]
    assert found == [(name, "fake" if number % 3 else "real", f"About {name}.") for number, name in enumerate(names)]
    # A kill may cost the two checks in flight, and a fault a second request. Starting over would cost far more.
    assert asked.total() < len(names) + 2 * KILLS + 25
    assert {path.name for path in tmp_path.iterdir()} == {"home", "in.jsonl", "out.jsonl"}


def test_a_disk_that_fills_up_midway_is_named_and_the_run_resumes(tmp_path, monkeypatch):
    monkeypatch.setenv("DKFND_SPACY_MODEL", "blank:en")
    items = write_rows(tmp_path / "in.jsonl", [{"id": number, "text": f"Story {number}"} for number in range(40)])
    command = ["batch", items, "--out", tmp_path / "out.jsonl", "--search", "none"]
    log = tmp_path / "log"
    # The fork's standard error is its server's, which pytest may not be capturing.
    logged = f"os.dup2(os.open({str(log)!r}, os.O_WRONLY | os.O_CREAT), 2); sys.stderr = sys.__stderr__"
    limited = f"import resource; resource.setrlimit({resource.RLIMIT_FSIZE}, (200_000, 200_000))"
    assert finish(command, f"{logged}; {limited}") == 1
    *_, kept, failure = log.read_text().splitlines()
    assert kept.startswith("Every finished result is kept.")
    assert re.fullmatch(r"dkfnd: Cannot keep results in .*; free some space, and run this again\.", failure)
    assert not (tmp_path / "out.jsonl").exists()
    assert finish(command) == 0
    assert [report["id"] for report in read_json_lines(tmp_path / "out.jsonl")] == list(map(str, range(40)))


@pytest.mark.models
def test_two_ray_workers_give_one_processs_verdicts_even_if_one_is_killed(dkfnd, warm, tmp_path):
    stories = read_json_lines(DATA / "items.jsonl")
    rows = [
        {**story, "id": f"{n}-{story['id']}", "title": f"{story['title']} {n}"} for n in range(16) for story in stories
    ]
    options = [write_rows(tmp_path / "in.jsonl", rows), "--examples", DATA / "examples.jsonl", "--search", "none"]
    assert dkfnd("batch", *options, "--out", tmp_path / "alone.jsonl").code == 0

    log = tmp_path / "log"
    command = [BIN / "dkfnd", "batch", *options, "--out", tmp_path / "ray.jsonl", "--ray", "local", "--workers", 2]
    with log.open("w") as file, subprocess.Popen(list(map(str, command)), stderr=file) as process:
        eventually(lambda: "Checking: " in log.read_text() or process.poll() is not None, 300)
        workers = [
            p for p in psutil.Process(process.pid).children(recursive=True) if "Map(Worker)" in " ".join(p.cmdline())
        ]
        assert len(workers) == 2, log.read_text()
        workers[0].kill()
    assert process.returncode == 0, log.read_text()

    alone, shared_out = (read_json_lines(tmp_path / name) for name in ("alone.jsonl", "ray.jsonl"))
    assert [(r["id"], r["verdict"]) for r in shared_out] == [(r["id"], r["verdict"]) for r in alone]
    assert {"fake", "real"} <= {report["verdict"] for report in alone}
