"""The real `langgraph dev`, driven as Studio and agent-chat-ui drive it."""

import base64
import json
import os
import shutil

import httpx
import pytest
from langgraph_sdk import get_sync_client

from dkfnd.app.demo.data import DATA
from support import ROOT, TINY_LLM
from support.browser import browser_page
from support.phone import PHONE, screenshot
from support.processes import BIN, serving
from support.server import free_port

pytestmark = pytest.mark.models

ITEM = {"text": "Ann Lee was born in Rome.", "evidence": [{"text": "Ann Lee was born in Oslo."}]}


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("studio"), free_port()
    shutil.copy(ROOT / "langgraph.json", folder)
    quiet = {"LANGGRAPH_CLI_NO_ANALYTICS": "1", "LANGGRAPH_NO_VERSION_CHECK": "true", "LANGSMITH_TRACING": "false"}
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("DKFND_", "LANG"))}
    env = {**inherited, **quiet, "DKFND_HOME": str(folder), "DKFND_SEARCH": "none", "DKFND_LLM": f"hf:{TINY_LLM}"}
    command = [BIN / "langgraph", "dev", "--no-browser", "--no-reload", "--port", port]
    with serving(command, f"http://127.0.0.1:{port}/ok", folder / "log", cwd=folder, env=env):
        yield f"http://127.0.0.1:{port}"


@pytest.fixture
def client(address):
    return get_sync_client(url=address, api_key=None)


@pytest.fixture
def thread(client):
    return client.threads.create()["thread_id"]


def test_the_graph_is_drawn_with_the_papers_steps_and_a_described_context(client, address):
    (assistant,) = (found["assistant_id"] for found in client.assistants.search(graph_id="dkfnd"))
    drawn = client.assistants.get_graph(assistant, xray=True)
    sides = {f"{side}_{step}" for side in ("inside", "outside") for step in ("investigate", "judge", "determine")}
    assert {node["id"].split(":")[-1] for node in drawn["nodes"]} >= sides | {"detect", "integrated_determine"}
    assert any(edge.get("conditional") and edge["target"] == "integrated_determine" for edge in drawn["edges"])
    schemas = client.assistants.get_schemas(assistant)
    settings = schemas["context_schema"]["properties"]
    assert {"preset", "search", "pause_before"} <= settings.keys()
    assert all(setting["description"] for setting in settings.values())
    assert "text" in schemas["input_schema"]["properties"]
    allowed = {
        origin: "access-control-allow-origin" in httpx.get(f"{address}/ok", headers={"origin": origin}).headers
        for origin in ("https://smith.langchain.com", "https://other.example")
    }
    assert list(allowed.values()) == [True, False]


def test_evidence_and_a_verdict_are_edited_and_a_second_item_inherits_nothing(client, thread):
    run = {"context": {"pause_before": ["outside_judge", "compare"]}}
    (pause,) = client.runs.wait(thread, "dkfnd", input=ITEM, **run)["__interrupt__"]
    assert pause["value"]["editable"]["documents"][0]["text"] == "Ann Lee was born in Oslo."
    edit = {"documents": [{"text": "Ann Lee, a painter, was born in Rome."}]}
    (pause,) = client.runs.wait(thread, "dkfnd", command={"resume": edit}, **run)["__interrupt__"]
    assert pause["value"]["editable"]["outside"]["verdict"] == "real"
    report = client.runs.wait(thread, "dkfnd", command={"resume": {"inside": {"verdict": "fake"}}}, **run)["report"]
    assert (report["arbitrated"], report["verdict"], report["basis"]) == (True, "real", "evidence")

    second = client.runs.wait(thread, "dkfnd", input={"text": "Tom Berg sold a boat."})
    assert (second["report"]["verdict"], second["report"]["arbitrated"]) == ("unverified", False)
    assert "Ann Lee" not in json.dumps(second)


def test_the_chat_graph_keeps_its_transcript_shows_progress_and_answers_follow_ups(client, thread, tmp_path, dkfnd):
    assert dkfnd("corpus", "index", DATA / "documents.jsonl", "--out", tmp_path / "corpus").code == 0

    def say(text, *attached):
        message = {"type": "human", "content": [{"type": "text", "text": text}, *attached]}
        options = {"stream_mode": ["messages-tuple", "values"], "stream_subgraphs": True}
        context = {"search": [str(tmp_path / "corpus")]}
        parts = list(client.runs.stream(thread, "chat", input={"messages": [message]}, context=context, **options))
        assert "error" not in [part.event for part in parts], parts[-1]
        states = [part.data for part in parts if part.event.startswith("values")]
        assert all(state.get("messages") for state in states)
        streamed = "".join(part.data[0]["content"] for part in parts if part.event.startswith("messages"))
        return states[-1]["messages"][-1]["content"], streamed

    reply, streamed = say("Irene Castell was born in Rome.")
    assert (reply.startswith("## Fake"), "born in Dunmere" in reply) == (True, True)
    assert ("Your examples: unverified" in streamed, "The evidence: fake" in streamed) == (True, True)
    reply, streamed = say("what is the source?")
    assert ("born in Dunmere" in reply, streamed) == (True, reply)
    with browser_page(**PHONE) as page:
        picture = base64.b64encode(screenshot(page, "Helen Marsh is the rector of Kestrel University.", 0)).decode()
    reply, _ = say("is this true?", {"type": "image", "mimeType": "image/png", "data": picture})
    assert (reply.startswith("## Real"), "Castell was born in Rome" in reply) == (True, False)
