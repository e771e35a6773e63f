import os
import sys
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

from support.server import Server, free_port

settings.register_profile(
    "quick",
    derandomize=True,
    max_examples=100,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")

if workers := os.environ.get("PYTEST_XDIST_WORKER_COUNT"):
    # Workers that each took every core would spend their time waiting for each other's threads.
    os.environ.setdefault("OMP_NUM_THREADS", str(max(1, os.cpu_count() // int(workers))))


@pytest.fixture(scope="session")
def vector_cache(tmp_path_factory):
    run = tmp_path_factory.getbasetemp()
    return (run.parent if workers else run) / "cache-v1.sqlite"


@pytest.fixture
def warm(vector_cache, tmp_path):
    """Shares one cache between the tests that ask, so that each text is encoded once in a run."""
    (tmp_path / "home").mkdir()
    (tmp_path / "home" / vector_cache.name).symlink_to(vector_cache)


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path):
    """A home of its own, no keys, and every service at a closed port on loopback."""
    for name in list(os.environ):
        if name.startswith(("DKFND_", "SERPAPI_", "OPENAI_", "LANGSMITH_", "LANGCHAIN_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("DKFND_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("DKFND_LINK_SECONDS_APART", "0")
    # The default sources include web search, whose engines cannot be moved to loopback.
    monkeypatch.setenv("DKFND_SEARCH", "wikipedia")
    monkeypatch.setenv("DKFND_PAGES", "0")
    closed = f"http://127.0.0.1:{free_port()}/"
    for service in (
        "SPACY",
        "WIKIPEDIA",
        "SERPAPI",
        "FACTCHECK",
        "FACTCHECKS_FEED",
        "WIKIDATA5M_MODEL",
        "WIKIDATA5M_DATASET",
        "WIKIDATA5M_ALIASES",
    ):
        monkeypatch.setenv(f"DKFND_{service}_URL", closed)


@pytest.fixture
def server():
    with Server() as running:
        yield running
        running.shutdown()


@pytest.fixture
def dkfnd(monkeypatch, capsys):
    """Runs the command line in this process, so that models load once for all tests."""
    from dkfnd.app.commands.cli import main

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["dkfnd", *map(str, arguments)])
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main()
        printed = capsys.readouterr()
        return SimpleNamespace(code=stop.value.code, out=printed.out, err=printed.err)

    return run
