"""The shapes in which real providers refuse, and in which reasoning models reply."""

import json

import pytest

from dkfnd import Detector, InputError, ModelUnavailableError, Settings
from dkfnd.errors import ReplyError
from dkfnd.prompts.claim import ruling_on
from dkfnd.tools.llm.choice import open_llm
from support.server import Reply, completion

DRAFT, RULING = (json.dumps({"reason": "So.", "finding": one, "passage": 1}) for one in ("supported", "refuted"))
PASSAGE = {"text": "The dam stands. " * 30, "site": "a.example", "standing": "unknown", "date": "unknown"}


def rule(server, passages=1, **settings):
    llm = open_llm("openai:m", Settings.of(llm_url=server.url, **settings))
    return llm.answer([ruling_on("The dam burst.", [PASSAGE] * passages, "", may_search=False)])[0]


def cut(text):
    reply = completion(text)
    reply.body["choices"][0]["finish_reason"] = "length"
    return reply


@pytest.mark.parametrize(
    ("status", "shape"),
    [
        (400, lambda field: [{"error": {"code": 400, "message": f'Unknown name "{field}": Cannot find field.'}}]),
        (422, lambda field: {"object": "error", "message": {"detail": [{"type": "extra", "loc": ["body", field]}]}}),
    ],
    ids=["Gemini", "Mistral"],
)
def test_an_option_that_is_refused_in_an_unusual_shape_is_left_out(server, status, shape):
    def answer(request):
        unknown = [field for field in ("seed", "top_k") if field in request.json]
        return Reply(shape(unknown[0]), status) if unknown else completion(RULING)

    server.replies = [answer]
    assert rule(server).finding == "refuted"


def test_a_draft_before_a_lone_closing_tag_is_not_the_ruling(server):
    server.replies = [completion(f"Maybe {DRAFT}? No.\n</think>\n{RULING}")]
    assert rule(server).finding == "refuted"


@pytest.mark.parametrize("working", ["", f"Let me think. Perhaps {DRAFT}, but"], ids=["Ollama", "vLLM"])
def test_a_model_that_runs_out_of_tokens_while_thinking_is_given_room(server, working):
    server.replies = [lambda request: completion(RULING) if request.json["max_tokens"] > 2000 else cut(working)]
    assert (rule(server).finding, server.requests[-1].json["reasoning_effort"]) == ("refuted", "none")


def test_a_higher_limit_on_the_reply_does_not_cut_the_evidence(server):
    server.replies = [completion(RULING)]
    for tokens in (256, 3500):
        rule(server, 10, max_new_tokens=tokens)
    assert server.requests[0].json["messages"] == server.requests[1].json["messages"]


@pytest.mark.parametrize(
    ("status", "error", "cause"),
    [
        (429, {"message": "You exceeded your current quota.", "code": "insufficient_quota"}, "spent"),
        (402, {"message": "Insufficient Balance"}, "spent"),
        (400, {"message": "API key not valid. Please pass a valid API key."}, "refused the key"),
    ],
)
def test_a_spent_quota_and_a_bad_key_stop_at_once_by_name(server, status, error, cause):
    server.replies = [Reply({"error": error}, status)]
    with pytest.raises(ModelUnavailableError, match=cause):
        rule(server)
    assert len(server.requests) == 1


def test_a_content_filter_is_named(server):
    server.replies = [Reply({"error": {"message": "The response was filtered.", "code": "content_filter"}}, 400)]
    failure = rule(server)
    assert (type(failure), "content filter" in str(failure)) == (ReplyError, True)


@pytest.mark.parametrize(("name", "cure"), [("cohere:m", "pip install langchain-cohere"), ("nobody:m", "write hf:")])
def test_a_langchain_provider_that_cannot_be_had_names_the_cure(name, cure):
    with pytest.raises(InputError, match=cure):
        Detector(llm=name)


def test_a_langchain_providers_name_opens_its_model(server, monkeypatch):
    for name, value in {
        "AZURE_OPENAI_ENDPOINT": server.url,
        "AZURE_OPENAI_API_KEY": "k",
        "OPENAI_API_VERSION": "1",
    }.items():
        monkeypatch.setenv(name, value)
    server.replies = [completion("[This is fake news] It stands.")]
    detector = Detector(preset="paper", llm="azure_openai:m", search="none")
    assert detector.check({"text": "The dam burst.", "evidence": ["It stands."]}).verdict == "fake"
