import io
import json
import subprocess
import sys

import pytest

from dkfnd.app.commands.check import read_item
from dkfnd.app.terminal import show_report
from dkfnd.report import Report, Run

ITEM = {"text": "The dam burst.", "evidence": [{"text": "The dam stands."}]}


@pytest.mark.parametrize(
    ("arguments", "code", "cure"),
    [
        (["check", " "], 2, "give it a text"),
        (["check", "no such story.txt"], 2, "check the path"),
        (["check", "drafts/story"], 2, "check the path"),
        (["serve", "--host", "0.0.0.0"], 2, "set DKFND_TOKEN"),
        (["check", "A story", "--examples", "absent.csv"], 2, "check the path"),
        (["check", "A story", "--preset", "paper", "--search", "serpapi"], 2, "set DKFND_SERPAPI_KEY"),
        (["check", "A story", "--preset", "fast"], 2, "'default' or 'paper'"),
        (["batch", "absent.jsonl", "--out", "out.jsonl"], 2, "check the path"),
        (
            ["check", "Oslo and Bergen", "--preset", "paper", "--search", "wikipedia", "--llm", "hf:/absent"],
            1,
            "--llm",
        ),
    ],
)
def test_a_failure_is_one_line_that_names_the_cure(dkfnd, arguments, code, cure):
    result = dkfnd(*arguments)
    (line,) = [line for line in result.err.splitlines() if not line.startswith("Loading")]
    assert (result.code, result.out) == (code, "")
    assert cure in line


def test_an_item_is_a_text_a_file_or_standard_input(tmp_path, monkeypatch):
    for text in ("The dam burst.", "Dam burst 9/11", "word " * 2000):
        assert read_item(text).text == text.strip()
    (tmp_path / "story.txt").write_text("The café shut.", "utf-16")
    assert read_item(str(tmp_path / "story.txt")).text == "The café shut."
    (tmp_path / "story.json").write_text(json.dumps(ITEM, indent=2))
    assert read_item(str(tmp_path / "story.json")).evidence[0].text == "The dam stands."
    for piped in (b"The dam burst.", json.dumps(ITEM).encode()):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(piped)))
        assert read_item("-").text == "The dam burst."


def test_json_output_has_the_public_keys(dkfnd):
    result = dkfnd("check", "The dam burst.", "--search", "none", "--json")
    report = json.loads(result.out)
    assert (result.code, report["verdict"]) == (0, "unverified")
    assert set(report) >= {"id", "p_fake", "basis", "explanation", "concepts", "arbitrated", "notes"}
    assert set(report["inside"]) >= {"verdict", "p_fake", "explanation", "examples"}
    assert set(report["outside"]) >= {"verdict", "p_fake", "explanation", "evidence", "claims"}
    assert set(report["run"]) >= {"preset", "models", "seconds", "llm_calls"}


def test_a_dead_search_is_an_error_with_exit_code_1(dkfnd, monkeypatch):
    monkeypatch.setenv("DKFND_SEARCH_PATIENCE", "0")
    result = dkfnd("check", "Etna erupted.", "--json")
    assert (result.code, json.loads(result.out)["verdict"]) == (1, "error")
    assert "Wikipedia could not be reached" in result.err


def test_text_is_never_markup_or_a_terminal_code(capsys):
    show_report(Report.of_unreadable("[/b]", "[red]x \x1b[2J :fire:", Run(preset="paper", models={})))
    printed = capsys.readouterr().out
    assert "[red]x  [2J :fire:" in printed
    assert "\x1b[2J" not in printed


@pytest.mark.parametrize(("p_fake", "shown"), [(0.9996, "over 99%"), (0.0004, "under 1%"), (0.5, "50%")])
def test_a_probability_is_never_rounded_to_a_certainty(capsys, p_fake, shown):
    report = Report.of_unreadable("1", "Why.", Run(preset="paper", models={}))
    show_report(report.model_copy(update={"p_fake": p_fake}))
    assert f"({shown} likely to be fake)" in capsys.readouterr().out


def test_the_command_line_starts_without_the_heavy_libraries():
    probe = "import sys, dkfnd.app.commands.cli; print({'torch', 'langgraph', 'spacy', 'pydantic'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", probe], text=True).strip() == "set()"
