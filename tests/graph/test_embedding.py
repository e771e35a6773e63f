"""As a part of someone else's graph, agent or assistant."""

import asyncio
import json
import operator
import os
import subprocess
import sys
from dataclasses import dataclass
from typing import Annotated, TypedDict

import pytest
from langchain_core.messages import HumanMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph
from langgraph.types import Command
from mcp import Client, StdioServerParameters

from dkfnd import Detector, Settings, build_graph
from dkfnd.graph.chat import chat_graph
from dkfnd.tools.factchecks.archive import Archive
from dkfnd.tools.readers.reviews import Review
from support import TINY_LLM
from support.processes import BIN
from support.scripted import ScriptedChat
from support.server import Reply

ITEM = {"text": "The dam burst.", "evidence": [{"text": "The dam stands."}]}


def options():
    return {"preset": "paper", "search": "none", "llm": ScriptedChat(script=["[This is fake news] It stands."])}


@dataclass
class Theirs:
    preset: str = "their own"


class Parent(TypedDict, total=False):
    text: str
    evidence: list
    claims: Annotated[list, operator.add]
    context: str
    report: dict


def node_for(way, detector):
    async def awaited(state):
        return {"report": (await detector.acheck(state)).model_dump(mode="json")}

    def by_tool(state):
        call = {"type": "tool_call", "id": "1", "name": "check_news", "args": {"text": "The dam burst."}}
        assert detector.as_tool().invoke(call).artifact["reason"] == "not_sought"
        return {"report": list(detector.stream(state))[-1].report.model_dump(mode="json")}

    ways = {"subgraph": build_graph(**options()), "async": awaited, "tool": by_tool}
    return ways.get(way, lambda state: {"report": detector.check(state).model_dump(mode="json")})


@pytest.mark.parametrize("way", ["subgraph", "node", "async", "tool"])
@pytest.mark.parametrize("context", [Theirs(), {"preset": "their own", "pause_before": ["compare"]}])
def test_it_runs_under_any_parents_context_and_writes_only_its_report(way, context):
    parent = StateGraph(Parent, type(context)).add_node("check", node_for(way, Detector(**options())))
    graph = parent.add_edge(START, "check").compile(InMemorySaver())
    given = {**ITEM, "claims": ["theirs"], "context": "theirs"}
    for _ in range(2):
        state = asyncio.run(graph.ainvoke(given, {"configurable": {"thread_id": "1"}}, context=context))
    assert (state.pop("report")["verdict"], state) == ("fake", {**given, "claims": ["theirs"] * 2})


def test_an_edit_and_the_runs_settings_hold_when_the_context_is_not_repeated():
    graph, run = build_graph(checkpointer=InMemorySaver(), **options()), {"configurable": {"thread_id": "1"}}
    graph.invoke(ITEM, run, context={"pause_before": ["outside_judge"], "fake_rate": 0.2})
    report = graph.invoke(Command(resume={"documents": [{"text": "It is gone."}]}), run)["report"]
    assert [passage["quote"] for passage in report["outside"]["evidence"]] == ["It is gone."]
    assert graph.get_state(run).values["context"]["fake_rate"] == 0.2
    assert graph.invoke(ITEM, run)["report"]["verdict"] == "fake"


def test_the_tool_needs_only_a_text_and_tells_an_agent_what_was_wrong_with_it():
    tool = Detector(**options()).as_tool()
    assert tool.tool_call_schema.model_json_schema()["required"] == ["text"]
    assert "give it a text" in asyncio.run(tool.ainvoke({"text": " "}))


def test_the_chat_graph_refuses_a_picture_that_it_would_have_to_fetch():
    message = HumanMessage([{"type": "image_url", "image_url": {"url": "https://pictures.example/1.png"}}])
    assert "the file itself" in chat_graph(Detector(**options())).invoke({"messages": [message]})["messages"][-1].text


@pytest.mark.models
def test_a_real_mcp_client_checks_a_claim_and_searches_the_archive():
    Archive.of(Settings.of()).add([Review(claim="The Orrin dam has burst.", rating="False")])
    program = StdioServerParameters(
        command=str(BIN / "dkfnd"), args=["mcp", "--search", "archive"], env=dict(os.environ)
    )

    async def talk():
        async with Client(program) as client:
            tools = {tool.name: [*tool.input_schema["properties"]] for tool in (await client.list_tools()).tools}
            asked = {"text": "The dam at Orrin has burst.", "search": "/etc"}
            answers = [await client.call_tool(name, asked) for name in tools]
            return tools, answers, await client.call_tool("check_news", {"text": " "})

    tools, (checked, found), empty = asyncio.run(talk())
    assert tools == {"check_news": ["text", "title", "date"], "search_fact_checks": ["text", "limit"]}
    assert (checked.structured_content["verdict"], found.structured_content["checks"][0]["rating"]) == ("fake", "False")
    assert (empty.is_error, "give it a text" in empty.content[0].text) == (True, True)


@pytest.mark.models
def test_the_library_prints_nothing():
    check = f"Detector(preset='paper', llm='hf:{TINY_LLM}', search='none', max_new_tokens=8).check({ITEM})"
    script = (
        f"import logging; logging.getLogger('dkfnd').addHandler(logging.NullHandler()); from dkfnd import *; {check}"
    )
    quiet = ("TRANSFORMERS_VERBOSITY", "HF_HUB_DISABLE_PROGRESS_BARS")
    env = {name: value for name, value in os.environ.items() if name not in quiet}
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, env=env)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


@pytest.mark.parametrize("asked", ["", "true"])
def test_the_command_line_traces_only_when_its_own_setting_asks(server, asked):
    server.replies = [Reply({})]
    ambient = {"LANGSMITH_TRACING": "true", "LANGSMITH_ENDPOINT": server.url, "LANGSMITH_API_KEY": "key"}
    command = [BIN / "dkfnd", "check", "The dam burst.", "--search", "none", "--json"]
    done = subprocess.run(command, capture_output=True, env=os.environ | ambient | {"DKFND_TRACE": asked})
    assert (json.loads(done.stdout)["verdict"], bool(server.requests)) == ("unverified", bool(asked))
