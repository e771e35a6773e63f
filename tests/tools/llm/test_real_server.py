"""The served path against `transformers serve` on loopback."""

from dataclasses import replace

import pytest
from huggingface_hub import snapshot_download
from langchain_openai import ChatOpenAI

from dkfnd import Detector, NewsItem
from dkfnd.graph.options import Options
from dkfnd.graph.presets.choice import open_parts
from dkfnd.graph.presets.default import claim_finder
from dkfnd.tools.claims.extraction import LlmExtraction
from dkfnd.tools.runtime import journal
from support.processes import BIN, serving
from support.server import free_port

pytestmark = pytest.mark.models

MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
ITEM = {"text": "The Eiffel Tower is in Rome.", "evidence": [{"text": "The Eiffel Tower is in Paris."}]}


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    folder = snapshot_download(MODEL, allow_patterns=["*.json", "*.txt", "model.safetensors"])
    port, log = free_port(), tmp_path_factory.mktemp("serve") / "log"
    command = [BIN / "transformers", "serve", folder, "--host", "127.0.0.1", "--port", port]
    with serving(command, f"http://127.0.0.1:{port}/health", log):
        yield folder, f"http://127.0.0.1:{port}/v1"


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


def test_a_served_model_that_cannot_write_a_ruling_is_a_named_failure(served):
    """This model answers in prose however many tokens it has, and this server does not enforce a schema."""
    model, url = served
    item = {"text": "Ann Lee was born in Rome.", "evidence": ["Ann Lee was born in Oslo."]}
    report = Detector(llm=f"openai:{model}", llm_url=url, search="none", max_new_tokens=32).check(item)
    assert (report.verdict, report.p_fake, report.run.llm_calls, report.run.llm_replies_parsed) == ("error", None, 6, 0)
    assert [claim.statement for claim in report.outside.claims] == [item["text"]]
    assert "no usable reply in 3 tries" in report.explanation


def test_a_real_models_claims_are_anchored_in_the_item():
    """Held to the schema, as a server that enforces one would hold it."""
    parts = open_parts(Options.of(llm=f"hf:{MODEL}", search="none"))
    finder, item = claim_finder(parts), NewsItem(text="Good morning! Ann Lee was born in Rome. She paints boats.")
    with journal.keeping() as kept:
        claims, _ = replace(finder, extraction=LlmExtraction(parts.llm, finder.stances, 256))(item)
    assert kept.replies_parsed == [True]
    assert all(item.text[claim.start : claim.end] == claim.text for claim in claims)
    assert any("Rome" in claim.statement for claim in claims)
    assert min(stance.entailment for stance in finder.stances.english([(item.text, c.statement) for c in claims])) > 0.5
