"""The Python examples of the README and the docs, run as they stand, with every source on loopback."""

import csv
import re
import runpy
import sys

import ddgs
import pytest

from dkfnd import Detector, Report
from dkfnd.app.demo.data import DATA
from dkfnd.tools.links.fetch import Fetcher
from support import ARTICLE, ROOT, TINY_LLM, read_json_lines
from support.server import Reply, completion, wikipedia_page

TITLE, LINK = "Eiffel Tower", "https://towers.example/eiffel"
PASSAGE = "The Eiffel Tower was built from 1887 to 1889."
REPLIES = {
    "WIKIPEDIA": wikipedia_page(TITLE, PASSAGE),
    "SERPAPI": Reply({"organic_results": [{"title": TITLE, "link": LINK, "snippet": PASSAGE}]}),
    "SEARXNG": Reply({"results": [{"title": TITLE, "url": LINK, "content": PASSAGE}]}),
    "FACTCHECK": Reply({}),
}
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
EXAMPLES = {
    f"{page.name}-{number}": (page, block)
    for page in PAGES
    for number, block in enumerate(re.finditer(r"^```python\n(.*?)^```$", page.read_text("utf-8"), re.M | re.S), 1)
}


class Engines:
    """Stands in for ddgs, whose engines cannot be given another address."""

    def __init__(self, **options):
        pass

    def text(self, words, **options):
        return [{"title": TITLE, "href": LINK, "body": PASSAGE}]

    news = text


@pytest.fixture
def desk(warm, server, tmp_path, monkeypatch):
    """What the examples take their reader to have."""
    server.replies = [lambda request: REPLIES[request.path[1:]]]
    for service in REPLIES:
        monkeypatch.setenv(f"DKFND_{service}_URL", f"{server.url}/{service}")
    for name, value in {"SERPAPI_KEY": "key", "FACTCHECK_KEY": "key", "LLM": f"hf:{TINY_LLM}"}.items():
        monkeypatch.setenv(f"DKFND_{name}", value)
    monkeypatch.setattr(ddgs, "DDGS", Engines)
    monkeypatch.setattr(Fetcher, "__call__", lambda self, link: (ARTICLE.decode(), link))
    monkeypatch.chdir(tmp_path)
    with (tmp_path / "labelled.csv").open("w", encoding="utf-8", newline="") as file:
        table = csv.DictWriter(file, ["title", "text", "label"], extrasaction="ignore")
        table.writeheader()
        table.writerows(read_json_lines(DATA / "examples.jsonl"))


def reports_in(value):
    match value:
        case Report():
            return [value]
        case {"report": dict(report)}:
            return [Report.model_validate(report)]
        case list():
            return [report for part in value for report in reports_in(part)]
    return []


def test_every_python_example_is_found():
    fences = sum(len(re.findall(r"```\s*py", page.read_text("utf-8"))) for page in PAGES)
    assert len(EXAMPLES) == fences > 0


@pytest.mark.models
@pytest.mark.parametrize(("page", "block"), EXAMPLES.values(), ids=EXAMPLES)
def test_an_example_runs_and_its_checks_succeed(desk, page, block):
    names = {"__name__": "__main__"}
    # Padded, so that a traceback gives the line of the page.
    exec(compile("\n" * block.string.count("\n", 0, block.start(1)) + block[1], str(page), "exec"), names)

    made = list(names.values())
    # An example that only builds a detector has yet to show that it works.
    reports = reports_in(made) or [value.check(PASSAGE) for value in made if isinstance(value, Detector)]
    assert reports, "the example leaves neither a report nor a detector to judge it by"
    for report in reports:
        assert "error" not in (report.verdict, report.inside.verdict, report.outside.verdict), report.explanation
        assert not report.run.incomplete, report.notes


@pytest.mark.models
@pytest.mark.parametrize(
    ("name", "printed"),
    [("agent", "Its verdict: fake"), ("approval", "Approved by Ann"), ("streaming", "Verdict: fake")],
)
def test_the_examples_folder_runs(desk, server, monkeypatch, capsys, name, printed):
    call = {"name": "check_news", "arguments": '{"text": "The Eiffel Tower was built in 1925."}'}
    asking = completion(None)
    asking.body["choices"][0]["message"]["tool_calls"] = [{"id": "1", "type": "function", "function": call}]
    answers = iter([asking, completion("He is wrong.")])
    server.replies = [lambda request: REPLIES.get(request.path[1:]) or next(answers)]
    for variable, value in {"OPENAI_BASE_URL": f"{server.url}/v1", "OPENAI_API_KEY": "key"}.items():
        monkeypatch.setenv(variable, value)
    monkeypatch.setattr(sys, "argv", [name, "openai:scripted"])
    runpy.run_path(str(ROOT / "examples" / f"{name}.py"))
    assert printed in capsys.readouterr().out
