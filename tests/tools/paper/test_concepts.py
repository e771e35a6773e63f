import os

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from dkfnd import ModelUnavailableError, NewsItem, Settings
from dkfnd.tools.llm.cached import cached
from dkfnd.tools.llm.chat import ChatModel
from dkfnd.tools.models.mentions import Mentions
from dkfnd.tools.models.parser import Parser
from dkfnd.tools.paper.concepts import LlmConcepts
from dkfnd.tools.runtime import journal
from dkfnd.tools.storage.cache import Cache
from support.scripted import scripted_llm


def mentions_by(pipeline):
    return Mentions(Parser(Settings.of(spacy_model=pipeline)))


STORY = "Angela Merkel visited the harbour in Hamburg on Monday. Merkel then flew to Paris."
RULES = mentions_by("blank:en")
needs_pipeline = pytest.mark.skipif(
    not (spacy.util.is_package("en_core_web_sm") or os.environ.get("CI")),
    reason="needs spaCy's en_core_web_sm",
)


@needs_pipeline
def test_the_trained_pipeline_finds_names_and_noun_phrases():
    with journal.keeping() as step:
        assert mentions_by(None).entities(STORY, 8) == ["Angela Merkel", "Hamburg", "Paris"]
        concepts = mentions_by(None).concepts(STORY, 15)
    assert concepts[0] == "Angela Merkel"
    assert "harbour" in concepts
    assert not step.notes


def test_without_the_pipeline_rules_stand_in_and_say_so():
    with journal.keeping() as step:
        assert {"Angela Merkel", "Hamburg", "harbour"} <= set(RULES.concepts(STORY, 15))
    assert "could not be had" in step.notes[0]


def test_a_pipeline_that_was_asked_for_must_exist():
    with pytest.raises(ModelUnavailableError, match="DKFND_SPACY_MODEL"):
        mentions_by("xx_no_such_pipeline").concepts(STORY, 5)


@given(st.text(max_size=80))
def test_any_item_has_concepts_taken_from_its_text(text):
    for mentions in (RULES, mentions_by(None)):
        concepts = mentions.concepts(f"It is {text}", 5)
        assert 1 <= len(concepts) <= 5
        assert all(concept and concept in f"It is {text}" for concept in concepts)


def test_the_llm_ranks_concepts_from_title_text_and_tweets():
    llm, _ = scripted_llm(['[["Paris", 0.5], ["Lisbon", 0.9], ["Summit", 0.7], ["Hamburg", 0.1]]'])
    item = NewsItem(title="Summit", text=STORY, tweets=["and Lisbon too"])
    assert LlmConcepts(RULES, llm, 3, 256)(item) == ["Lisbon", "Summit", "Paris"]


def test_only_usable_rankings_by_the_same_model_are_reused(tmp_path, monkeypatch):
    llm, chat = scripted_llm(["?", "?", "?", '[["Paris", 1]]'])
    concepts = LlmConcepts(RULES, cached(llm, Cache(tmp_path)), 1, 256)
    monkeypatch.setattr(ChatModel, "identity", "first model")
    assert [concepts(NewsItem(text=STORY)) for _ in range(3)] == [RULES.concepts(STORY, 1), ["Paris"], ["Paris"]]
    assert len(chat.prompts) == 4
    monkeypatch.setattr(ChatModel, "identity", "second model")
    concepts(NewsItem(text=STORY))
    assert len(chat.prompts) == 5
