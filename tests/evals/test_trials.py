"""The scripts behind the published figures run, and count what they say that they count."""

import pytest

from dkfnd import Detector, NewsItem
from dkfnd.evals.benchmark import models
from dkfnd.evals.evidence import mismatched, planted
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
