import asyncio
import threading

import pytest
from langchain_core.language_models import GenericFakeChatModel

from dkfnd import Detector, Evidence, InputError, build_graph
from dkfnd.app.demo.data import DATA
from dkfnd.tools.kg.train import Recipe, train_graph
from dkfnd.tools.search.corpus import index_corpus
from support import EMBEDDINGS, ENCODER, TINY_LLM, read_json_lines
from support.scripted import ScriptedChat
from support.server import wikipedia_page

ITEM = {"id": "a", "text": "The dam burst.", "evidence": [{"text": "The dam stands."}]}


@pytest.fixture
def detector():
    return Detector(preset="paper", llm=ScriptedChat(script=["[This is fake news] It stands."]), search="none")


def test_sync_async_and_streamed_checks_agree(detector):
    async def gathered():
        return [event async for event in detector.astream(ITEM)]

    events = list(detector.stream(ITEM))
    last, nodes = events[-1], [event.node for event in events if event.type == "step"]
    types = [event.type for event in events if event.type not in ("step", "inside", "examples")]
    assert types == ["detected", "evidence", "token", "outside", "report"]
    assert sorted(event.type for event in asyncio.run(gathered())) == sorted(event.type for event in events)
    assert len(nodes) == len(set(nodes)) == 8
    for report in (detector.check(ITEM), asyncio.run(detector.acheck(ITEM)), last.report):
        assert (report.id, report.verdict, report.outside.explanation) == ("a", "fake", "It stands.")
        assert any("No knowledge graph" in note and "search order" in note for note in report.notes)


def test_one_bad_item_among_many_becomes_an_error_report(detector):
    reports = detector.check_many([ITEM, {"id": 7, "text": ""}, None, "No evidence for this."])
    assert [report.verdict for report in reports] == ["fake", "error", "error", "unverified"]
    assert reports[1].id == "7"


def test_identical_items_are_checked_once_and_keep_their_ids():
    chat = ScriptedChat(script=["[This is fake news] It stands."])
    dated = {**ITEM, "id": "c", "date": "2020"}
    reports = Detector(preset="paper", llm=chat, search="none").check_many([ITEM, {**ITEM, "id": "b"}, dated])
    assert ([report.id for report in reports], len(chat.prompts)) == (["a", "b", "c"], 2)


def test_only_the_explanation_is_streamed_and_word_by_word():
    replies = ["<think>Secret working.</think> [This is fake news] Reason: The dam still stands today."]
    events = list(
        Detector(preset="paper", llm=GenericFakeChatModel(messages=iter(replies)), search="none").stream(ITEM)
    )
    tokens = [event.text for event in events if event.type == "token"]
    assert len(tokens) > 2
    assert "".join(tokens) == events[-1].report.outside.explanation == "The dam still stands today."


def test_closing_a_stream_ends_the_check():
    asked, closed = threading.Event(), threading.Event()

    class Slow:
        name = "slow"

        def search(self, query, limit):
            asked.set()
            closed.wait(10)
            return [Evidence(text="The dam stands.")]

    chat = ScriptedChat(script=["[This is fake news] It stands."])
    events = Detector(preset="paper", llm=chat, search=Slow()).stream("Volcanoes")
    next(event for event in events if event.type == "inside")
    assert asked.wait(10)
    threading.Timer(0.2, closed.set).start()
    events.close()
    assert chat.prompts == []


def test_a_runs_context_overrides_the_options():
    graph = build_graph(search="none", llm=ScriptedChat(script=["[This is fake news] It stands."]))
    assert graph.invoke(ITEM, context={"preset": "paper"})["report"]["run"]["preset"] == "paper"
    assert graph.invoke({"text": "The dam burst."})["report"]["run"]["preset"] == "default"


def test_a_model_that_cannot_tell_never_gives_a_label():
    chat = ScriptedChat(script=["[This is unverified news] The document is about something else."])
    assert Detector(llm=chat, search="none", preset="paper").check(ITEM).verdict == "error"


def test_raw_replies_stay_out_of_the_message_stream(detector):
    assert list(detector.graph.stream(ITEM, stream_mode="messages", subgraphs=True)) == []


def test_with_no_input_no_model_is_loaded_and_force_changes_nothing():
    report = Detector(llm="hf:/no/such/model", search="none", force=True).check("The dam burst.")
    assert (report.verdict, report.basis, report.run.llm_calls) == ("unverified", "none", 0)
    assert "--search" in report.explanation
    assert "--examples" in report.explanation


def test_a_search_source_may_be_an_object():
    class Archive:
        name = "archive"

        def search(self, query, limit):
            return [Evidence(text=f"Nothing on {query.terms[0]}.", source=self.name)]

    chat = ScriptedChat(script=["[This is real news] So."])
    report = Detector(preset="paper", llm=chat, search=Archive()).check("Volcanoes")
    assert report.outside.evidence[0].quote == "Nothing on Volcanoes."


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"search": ["none", "wikipedia"]}, "cannot be combined"),
        ({"search": "bing"}, "no source or folder"),
        ({"kg": "."}, "not a knowledge graph"),
        ({"examples": [{"text": "One", "label": "fake"}]}, "no real examples"),
        ({"preset": "paper", "search": "serpapi"}, "SerpAPI needs a key"),
    ],
)
def test_bad_options_are_refused_before_any_work(options, cause):
    with pytest.raises(InputError, match=cause):
        Detector(**options)


@pytest.mark.models
def test_the_graph_works_with_no_set_up(server, monkeypatch):
    monkeypatch.setenv("DKFND_WIKIPEDIA_URL", server.url)
    server.replies = [wikipedia_page("Eiffel Tower", "The Eiffel Tower is an iron tower in Paris, France.")]
    report = build_graph().invoke({"text": "The Eiffel Tower is in Rome."})["report"]
    assert (report["verdict"], report["basis"]) == ("fake", "evidence")
    assert report["p_fake"] > 0.75
    assert report["outside"]["evidence"][0]["url"] == f"{server.url}/wiki/Eiffel_Tower"
    assert "Eiffel Tower" in server.requests[0].query["gsrsearch"]


@pytest.mark.models
def test_the_paper_preset_runs_every_step_on_real_models(tmp_path):
    index_corpus(DATA / "documents.jsonl", tmp_path / "corpus")
    train_graph(DATA, tmp_path / "kg", Recipe(width=16))
    options = {
        "preset": "paper",
        "llm": f"hf:{TINY_LLM}",
        "encoder": ENCODER,
        "embeddings": EMBEDDINGS,
        "examples": read_json_lines(DATA / "examples.jsonl")[5:11],
        "search": tmp_path / "corpus",
        "kg": tmp_path / "kg",
        "max_new_tokens": 64,
    }
    item = read_json_lines(DATA / "items.jsonl")[1]
    events = list(Detector(**options).stream(item))
    report = events[-1].report
    tokens = [event.text for event in events if (event.type, event.node) == ("token", "outside_determine")]
    assert len(tokens) > 3
    assert report.outside.explanation in " ".join("".join(tokens).split())
    assert report.inside.decided
    assert report.outside.decided
    assert len(report.concepts) == 5
    assert [example.label for example in report.inside.examples] == ["real", "real", "fake", "fake"]
    assert len(report.outside.evidence) == 2
    assert any(passage.score is not None for passage in report.outside.evidence)
    assert all(passage.quote in (DATA / "documents.jsonl").read_text() for passage in report.outside.evidence)
    assert report.run.llm_replies_parsed == report.run.llm_calls

    again = Detector(**options).check(item)
    assert again.run.llm_calls == report.run.llm_calls - len(options["examples"])
    assert again.model_dump(exclude={"run"}) == report.model_dump(exclude={"run"})
