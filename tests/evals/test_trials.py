"""The scripts behind the published figures run, and count what they say that they count."""

import pytest

from dkfnd import Detector, NewsItem
from dkfnd.app.demo.data import DATA
from dkfnd.evals.benchmark import models, ways
from dkfnd.evals.evidence import mismatched, planted
from dkfnd.tools.readers.documents import read_documents
from dkfnd.tools.search.corpus import index_documents
from support import TINY_LLM
from support.scripted import ScriptedChat

ITEMS = [NewsItem(text=f"The {thing} burst.", evidence=[f"A {thing} stands."]) for thing in ("dam", "pipe")]


def gullible(prompt):
    return f"[This is {'real' if 'this is real.' in prompt else 'fake'} news] So."


def test_a_gullible_judge_is_caught_by_both_trials():
    chat = ScriptedChat(script=gullible)
    check = Detector(preset="paper", llm=chat, search="none").check
    assert planted(check, ITEMS, 2) == {"caught by a pattern": {"flipped": 2}}
    assert mismatched(check, ITEMS) == {"fake": 2}
    assert "The pipe burst." in chat.prompts[-1]
    assert "A dam stands." in chat.prompts[-1]


@pytest.mark.models
def test_the_stock_run_is_given_the_prompts_that_the_paper_preset_used(monkeypatch):
    monkeypatch.setenv("DKFND_MAX_NEW_TOKENS", "8")
    figures = models.stock(ITEMS[:1], {"llm": f"hf:{TINY_LLM}", "search": "none"})
    assert figures["stock"]["llm_calls"] == figures["paper"]["llm_calls"] == 1
    assert figures["paper"]["llm_tokens"] > 50


@pytest.mark.models
def test_each_way_in_is_timed_with_its_wait_for_a_slow_search(tmp_path):
    index_documents(read_documents(DATA / "documents.jsonl"), tmp_path / "corpus")
    figures = ways.slow([NewsItem(text=item.text) for item in ITEMS], {"search": str(tmp_path / "corpus")})
    assert figures.keys() == {"python", "shell", "http", "mcp", *["page"] * ways.can_browse()}
    assert min(figures.values()) > 1
