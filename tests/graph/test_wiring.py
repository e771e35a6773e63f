"""The graph's own behaviour, with plain functions behind its nodes."""

import asyncio
import json
import threading
from dataclasses import replace

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command

from dkfnd import build_graph
from dkfnd.errors import ReplyError, SearchError
from dkfnd.graph.wiring import wire
from dkfnd.item import Evidence, Neighbour, NewsItem
from dkfnd.nodes.steps import InsideSteps, OutsideSteps, Steps
from dkfnd.report import JudgedClaim, JudgedEvidence, Opinion, Outside
from dkfnd.tools.paper.concept_search import ConceptSearch
from dkfnd.tools.paper.evidence_judge import quoted
from dkfnd.tools.search.screen import Screen
from dkfnd.tools.verdict.without_evidence import nothing_found

BOTH_WAYS = [JudgedEvidence(quote="So.", stance=stance) for stance in ("supports", "refutes")]
ITEM = {"text": "The dam burst."}


class Source:
    name = "archive"

    def __init__(self, search):
        self.search = search


def saying(verdict):
    def determine(*_):
        if verdict == "error":
            raise ReplyError("No usable reply.")
        return Opinion(verdict=verdict, p_fake={"fake": 0.9, "real": 0.2}.get(verdict), explanation=f"Seems {verdict}.")

    return determine


def steps(inside="fake", outside="fake", arbiter="real", search=lambda *_: [Evidence(text="It stands.")]):
    def determine(item, claims, unchecked, kept, searched):
        if not kept:
            return nothing_found(searched, "dam")
        return Outside(**saying(outside)().model_dump(), reason="llm", evidence=kept)

    example = Neighbour(item=NewsItem(id="e1", text="An example."), label="fake", distance=1)
    return Steps(
        preset="test",
        models={},
        find_concepts=lambda item: ["dam"],
        inside=InsideSteps(lambda *_: [example], lambda _, found: list(found), saying(inside)),
        outside=OutsideSteps(
            [Source(search)],
            lambda item: ([], []),
            ConceptSearch(Screen(), 8),
            lambda claims, found: quoted(found),
            determine,
        ),
        arbitrate=saying(arbiter),
    )


@pytest.mark.parametrize(
    ("inside", "outside", "arbiter", "verdict", "basis", "p_fake"),
    [
        ("fake", "fake", None, "fake", "both", 0.9),
        ("real", "real", None, "real", "both", 0.2),
        ("fake", "real", "real", "real", "evidence", 0.2),
        ("fake", "real", "fake", "fake", "examples", 0.9),
        ("real", "fake", "unverified", "unverified", "none", None),
        ("real", "fake", "error", "error", "none", None),
        ("fake", "unverified", None, "fake", "examples", 0.9),
        ("unverified", "real", None, "real", "evidence", 0.2),
        ("error", "real", None, "real", "evidence", 0.2),
        ("unverified", "unverified", None, "unverified", "none", None),
        ("unverified", "error", None, "error", "none", None),
        ("error", "error", None, "error", "none", None),
    ],
)
def test_the_arbiter_runs_only_when_two_opinions_differ(inside, outside, arbiter, verdict, basis, p_fake):
    report = wire(steps(inside, outside, arbiter)).invoke(ITEM)["report"]
    assert (report["verdict"], report["basis"], report["p_fake"]) == (verdict, basis, p_fake)
    assert report["arbitrated"] == ("integrated_determine" in report["run"]["step_seconds"]) == bool(arbiter)
    assert any("side failed" in note for note in report["notes"]) == ("error" in (inside, outside))


@pytest.mark.parametrize("run", [lambda graph: graph.invoke(ITEM), lambda graph: asyncio.run(graph.ainvoke(ITEM))])
def test_the_inside_branch_finishes_while_a_search_is_still_running(run):
    searching, decided = threading.Event(), threading.Event()

    def search(*_):
        searching.set()
        assert decided.wait(10)
        return []

    def determine(*_):
        assert searching.wait(10)
        decided.set()
        return saying("fake")()

    slow = steps(search=search)
    assert run(wire(replace(slow, inside=replace(slow.inside, determine=determine))))["report"]["verdict"] == "fake"


def down(*_):
    raise SearchError("The archive is down.")


@pytest.mark.parametrize(
    ("inside", "outside", "arbiter", "reason"),
    [
        ("fake", "unverified", None, "resemblance"),
        ("error", "error", None, "failed"),
        ("real", "fake", "unverified", "disputed"),
    ],
)
def test_the_reason_names_what_the_verdict_rests_on(inside, outside, arbiter, reason):
    assert wire(steps(inside, outside, arbiter)).invoke(ITEM)["report"]["reason"] == reason


def test_finding_nothing_is_unverified_and_a_dead_search_is_an_error():
    empty = wire(steps("unverified", search=lambda *_: [])).invoke(ITEM)["report"]
    assert empty["verdict"] == "unverified"
    assert "Searching archive for “dam” found nothing" in empty["explanation"]
    dead = wire(steps("unverified", search=down)).invoke(ITEM)["report"]
    assert (dead["verdict"], dead["explanation"]) == ("error", "The archive is down.")


def test_supplied_evidence_comes_first_and_outlives_a_dead_search():
    item = {**ITEM, "evidence": [{"text": "It is whole.", "url": "https://example.org/dam"}, "It is dry."]}
    both = wire(steps()).invoke(item)["report"]["outside"]["evidence"]
    assert [passage["quote"] for passage in both] == ["It is whole.", "It is dry.", "It stands."]
    alone = wire(steps(search=down)).invoke(item)["report"]
    assert alone["outside"]["verdict"] == "fake"
    assert "The archive is down." in alone["notes"]


def test_a_second_item_on_a_thread_inherits_nothing():
    def search(query, limit):
        return [Evidence(text="It stands.")] if query.item.title else []

    graph, thread = (
        wire(steps("fake", "real", search=search), InMemorySaver()),
        {"configurable": {"thread_id": "1"}},
    )
    assert graph.invoke({**ITEM, "id": "first", "title": "Flood", "tweets": ["wow"]}, thread)["report"]["arbitrated"]
    graph.invoke({"text": "Another story."}, thread)
    second = graph.get_state(thread).values
    assert second["item"] == NewsItem(text="Another story.").identified().model_dump(mode="json")
    assert not second["report"]["arbitrated"]
    assert "integrated_determine" not in second["trace"]


def test_the_state_is_plain_data_and_holds_no_label():
    state = wire(steps()).invoke({**ITEM, "label": "a secret"})
    assert json.loads(json.dumps(state)) == state
    assert "a secret" not in json.dumps(state)


def test_the_drawn_graph_shows_the_papers_steps_and_the_conditional_edge():
    drawn = build_graph().get_graph(xray=True)
    sides = {f"{side}_{step}" for side in ("inside", "outside") for step in ("investigate", "judge", "determine")}
    assert {name.split(":")[-1] for name in drawn.nodes} >= sides | {"detect", "integrated_determine"}
    conditional = {(edge.source, edge.target) for edge in drawn.edges if edge.conditional}
    assert conditional == {("compare", "integrated_determine"), ("compare", "report")}


@pytest.mark.parametrize(
    ("inside", "claim", "verdict"),
    [
        ("real", {"stance": "refuted"}, "unverified"),
        ("fake", {"stance": "refuted"}, "fake"),
        ("fake", {"stance": "not_enough", "central": True, "evidence": BOTH_WAYS}, "unverified"),
        ("real", {"stance": "not_enough", "central": True}, "real"),
    ],
)
def test_resemblance_settles_neither_a_conflict_nor_an_item_that_is_partly_wrong(inside, claim, verdict):
    claims = [JudgedClaim(text="x", statement="x", explanation="So.", **claim)]
    usual, undecided = steps(inside), Outside(verdict="unverified", explanation="Unclear.", claims=claims)
    graph = wire(replace(usual, outside=replace(usual.outside, determine=lambda *_: undecided)))
    assert graph.invoke(ITEM)["report"]["verdict"] == verdict


def paused_before(node, graph_steps):
    graph, run = wire(graph_steps, InMemorySaver()), {"configurable": {"thread_id": "1"}}
    options = {"config": run, "context": {"pause_before": [node]}}
    (pause,) = graph.invoke(ITEM, **options)["__interrupt__"]
    return pause.value, lambda reply: graph.invoke(Command(resume=reply), **options)


def test_evidence_can_be_edited_inside_its_subgraph():
    asked, resume = paused_before("outside_judge", steps())
    assert asked["editable"]["documents"][0]["text"] == "It stands."
    report = resume({"documents": [{"text": "It is gone."}]})["report"]
    assert [passage["quote"] for passage in report["outside"]["evidence"]] == ["It is gone."]
    assert "A person edited documents before outside_judge." in report["notes"]


def test_an_edited_verdict_brings_the_arbiter_and_keeps_no_old_probability():
    _, resume = paused_before("compare", steps("fake", "fake", "real"))
    assert "verdict" in resume({"outside": {"verdict": "maybe"}})["__interrupt__"][0].value["problem"]
    report = resume({"outside": {"verdict": "real"}})["report"]
    assert (report["arbitrated"], report["verdict"], report["outside"]["p_fake"]) == (True, "real", None)
    assert report["reason"] == "edited"


def test_resuming_with_no_object_changes_nothing():
    report = paused_before("compare", steps())[1]("go on")["report"]
    assert (report["verdict"], report["notes"]) == ("fake", [])
