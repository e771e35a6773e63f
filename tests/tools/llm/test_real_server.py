"""The served path against `transformers serve` on loopback."""

import subprocess
import sys
import time
from pathlib import Path

import httpx
import pytest
from huggingface_hub import snapshot_download
from langchain_openai import ChatOpenAI

from dkfnd import Detector
from support.server import free_port

pytestmark = pytest.mark.models

MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
ITEM = {"text": "The Eiffel Tower is in Rome.", "evidence": [{"text": "The Eiffel Tower is in Paris."}]}


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    folder = snapshot_download(MODEL, allow_patterns=["*.json", "*.txt", "model.safetensors"])
    port, log = free_port(), tmp_path_factory.mktemp("serve") / "log"
    command = [
        Path(sys.executable).with_name("transformers"),
        "serve",
        folder,
        "--host",
        "127.0.0.1",
        "--port",
        str(port),
    ]
    with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output) as process:
        try:
            deadline = time.monotonic() + 120
            while True:
                assert process.poll() is None, log.read_text()
                assert time.monotonic() < deadline, log.read_text()
                try:
                    httpx.get(f"http://127.0.0.1:{port}/health")
                    break
                except httpx.TransportError:
                    time.sleep(0.5)
            yield folder, f"http://127.0.0.1:{port}/v1"
        finally:
            process.kill()


def test_a_served_model_gives_a_verdict(served):
    model, url = served
    report = Detector(preset="paper", llm=f"openai:{model}", llm_url=url, search="none", max_new_tokens=32).check(ITEM)
    assert report.verdict in ("fake", "real"), report.explanation
    assert report.basis == "evidence"
    assert report.run.llm_replies_parsed == 1


def test_a_langchain_chat_object_gives_a_verdict(served):
    model, url = served
    chat = ChatOpenAI(model=model, base_url=url, api_key="none", temperature=0, extra_body={"max_tokens": 32})
    report = Detector(preset="paper", llm=chat, search="none").check(ITEM)
    assert report.verdict in ("fake", "real"), report.explanation


def test_replies_cut_before_any_verdict_end_in_an_error(served):
    model, url = served
    chat = ChatOpenAI(model=model, base_url=url, api_key="none", extra_body={"max_tokens": 2})
    report = Detector(preset="paper", llm=chat, search="none").check(ITEM)
    assert (report.verdict, report.p_fake, report.run.llm_calls) == ("error", None, 3)


def test_a_served_models_explanation_is_streamed(served):
    model, url = served
    detector = Detector(preset="paper", llm=f"openai:{model}", llm_url=url, search="none", max_new_tokens=32)
    events = list(detector.stream(ITEM))
    tokens = [event.text for event in events if event.type == "token"]
    assert len(tokens) > 1
    assert "".join(tokens) == events[-1].report.outside.explanation


def test_a_weak_served_model_cannot_pass_a_refuted_claim(served):
    model, url = served
    item = {"text": "Ann Lee was born in Rome.", "evidence": ["Ann Lee was born in Oslo."]}
    report = Detector(llm=f"openai:{model}", llm_url=url, search="none", max_new_tokens=32).check(item)
    assert (report.verdict != "real", report.run.llm_calls > 0) == (True, True)
