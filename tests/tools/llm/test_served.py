import json
import math
import threading
import time

import pytest

from dkfnd import Detector, InputError, ModelUnavailableError, NewsItem, Settings
from dkfnd.errors import ReplyError, StoppedError
from dkfnd.prompts.determine import VerdictPrompts
from dkfnd.tools.llm.choice import open_llm
from dkfnd.tools.runtime import journal
from support.scripted import scripted_llm
from support.server import Reply, free_port

PROMPT = VerdictPrompts(256).from_evidence(NewsItem(text="The dam burst."), ["The dam stands."])
KEY = "sk-secret-123"


def completion(text, logprobs=None, finish="stop"):
    choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": finish}
    return Reply({"id": "1", "object": "chat.completion", "model": "m", "choices": [{**choice, "logprobs": logprobs}]})


def served(url, **settings):
    return open_llm("openai:m", Settings(llm_url=f"{url}/v1", **settings))


def test_the_papers_sampling_values_are_sent_and_logprobs_give_the_probability(server):
    odds = [{"token": token, "logprob": math.log(p)} for token, p in [(" fake", 0.6), (" real", 0.2), (" a", 0.2)]]
    tokens = [{"token": token, "logprob": 0, "top_logprobs": odds} for token in ("[This", " is", " fake", " news]")]
    server.replies = [completion("[This is fake news] It stands.", {"content": tokens})]
    opinion = served(server.url).decide(PROMPT)
    assert (opinion.verdict, opinion.p_fake, opinion.explanation) == ("fake", 0.75, "It stands.")
    sent = server.requests[0].json
    assert [sent[name] for name in ("temperature", "top_k", "top_p", "max_tokens", "seed")] == [
        0.7,
        50,
        0.95,
        256,
        0,
    ]


def test_no_probability_is_made_up(server):
    server.replies = [completion("[This is real news] It is cut sh", finish="length")]
    assert served(server.url).decide(PROMPT).p_fake is None


def test_a_bad_reply_is_asked_for_again_with_a_schema(server):
    server.replies = [
        completion("Hm."),
        completion('{"reply": {"verdict": "[This is real news]", "reason": "So."}}'),
    ]
    with journal.keeping() as step:
        assert served(server.url).decide(PROMPT).verdict == "real"
    assert step.replies_parsed == [False, True]
    assert ["response_format" in request.json for request in server.requests] == [False, True]


def test_three_bad_replies_are_a_named_failure(server):
    server.replies = [completion("It may be fake, or", finish="length")]
    with pytest.raises(ReplyError, match=r"no usable reply in 3 tries.*ran out of tokens"):
        served(server.url).decide(PROMPT)
    assert len(server.requests) == 3


@pytest.mark.parametrize("option", ["top_k", "logprobs", "max_tokens"])
def test_an_option_that_the_server_refuses_is_left_out(server, option):
    refusal = Reply({"error": {"message": f"Unsupported parameter: {option}"}}, 400)
    server.replies = [lambda request: refusal if option in request.json else completion("[This is real news] So.")]
    assert served(server.url).decide(PROMPT).verdict == "real"
    last = server.requests[-1].json
    assert last.get("max_tokens", last.get("max_completion_tokens")) == 256


@pytest.mark.parametrize(
    ("status", "failure", "cause"),
    [
        (401, ModelUnavailableError, "DKFND_LLM_KEY"),
        (404, ModelUnavailableError, "does not know"),
        (400, ReplyError, "refused the request"),
        (429, ReplyError, "HTTP 429"),
        (500, ReplyError, "HTTP 500"),
        (200, ReplyError, "did not send a chat completion"),
    ],
)
def test_server_errors_are_named_and_never_repeat_the_key(server, status, failure, cause):
    server.replies = [Reply({"error": {"message": f"Bad {KEY}"}}, status, {"retry-after-ms": 1})]
    with pytest.raises(failure, match=cause) as raised:
        served(server.url, llm_key=KEY).decide(PROMPT)
    assert KEY not in str(raised.value)
    assert len(server.requests) <= 3


def streamed(text, cut_after=None):
    choices = [{"delta": {"role": "assistant", "content": text}}, {"delta": {}, "finish_reason": "stop"}]
    body = "".join(f"data: {json.dumps({'choices': [choice]})}\n\n" for choice in choices)
    return Reply(body.encode(), headers={"content-type": "text/event-stream"}, cut_after=cut_after)


@pytest.mark.parametrize("watched", [False, True])
def test_a_busy_server_is_asked_again(server, watched):
    good = (streamed if watched else completion)("[This is real news] It is so.")
    server.replies, told = [Reply({}, 503, {"retry-after": 0}), Reply({}, 429, {"retry-after-ms": 1}), good], []
    with journal.keeping(journal.Journal(lambda kind, text: told.append(kind), watched=watched)):
        assert served(server.url).decide(PROMPT).verdict == "real"
    assert told == ["status", "status", *["token"] * watched]


def test_a_stream_that_breaks_midway_never_shows_its_words_twice(server):
    server.replies, told = [streamed("[This is real news] It is so.", cut_after=-20)], []
    with (
        journal.keeping(journal.Journal(lambda kind, text: told.append(text), watched=True)),
        pytest.raises(ReplyError),
    ):
        served(server.url).decide(PROMPT)
    assert told.count("It is so.") == 1


def test_a_stopped_check_does_not_wait_out_a_busy_server(server):
    server.replies, stop = [Reply({}, 429, {"retry-after": 100})], threading.Event()
    with journal.keeping(journal.Journal(lambda kind, text: stop.set(), stop)), pytest.raises(StoppedError):
        served(server.url).decide(PROMPT)
    assert len(server.requests) == 1


def test_a_slow_server_fails_the_step_and_an_absent_one_the_run(server):
    server.replies = [lambda _: time.sleep(1) or completion("late")]
    with pytest.raises(ReplyError, match="in time"):
        served(server.url, llm_timeout=0.05).decide(PROMPT)
    with pytest.raises(ModelUnavailableError, match="cannot be reached"):
        served(f"http://127.0.0.1:{free_port()}").decide(PROMPT)


def test_the_openai_key_goes_to_no_other_server(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    server.replies = [completion("[This is real news] So.")]
    served(server.url).decide(PROMPT)
    assert KEY not in str(server.requests[0].headers)


@pytest.mark.parametrize(("name", "cure"), [("gpt-4", "hf:MODEL"), ("hf:", "hf:MODEL"), ("openai:m", "--llm-url")])
def test_an_incomplete_name_gets_its_cure(name, cure):
    with pytest.raises(InputError, match=cure):
        open_llm(name, Settings())


def test_a_chat_object_that_raises_is_a_named_failure():
    def fail(prompt):
        raise RuntimeError(KEY)

    with pytest.raises(ReplyError, match=r"failed with RuntimeError\.$"):
        scripted_llm(fail)[0].decide(PROMPT)


def test_a_server_that_refuses_every_length_limit_is_not_asked_for_ever(server):
    server.replies = [Reply({"error": {"message": "max_tokens or model output limit was reached"}}, 400)]
    with pytest.raises(ReplyError, match="DKFND_MAX_NEW_TOKENS"):
        served(server.url).decide(PROMPT)
    assert len(server.requests) == 3


def test_being_barred_from_logprobs_is_not_a_bad_key(server):
    refusal = Reply({"error": {"message": "You may not request logprobs"}}, 403)
    server.replies = [refusal, completion("[This is real news] So.")]
    assert served(server.url).decide(PROMPT).verdict == "real"


@pytest.mark.parametrize(("logprob", "p_fake"), [(math.log(0.7), 0.7), (None, None)])
def test_sparse_or_broken_logprobs_never_give_certainty(server, logprob, p_fake):
    tokens = [{"token": "[This is"}, {"token": " fake", "top_logprobs": [{"token": " fake", "logprob": logprob}]}]
    server.replies = [completion("[This is fake news] So.", {"content": tokens})]
    assert served(server.url).decide(PROMPT).p_fake == p_fake


@pytest.mark.models
@pytest.mark.parametrize(("finding", "verdict"), [("refuted", "fake"), ("supported", "unverified")])
def test_a_served_model_can_refute_a_false_claim_but_cannot_pass_it(server, finding, verdict):
    server.replies = [completion(json.dumps({"reason": "It says so.", "finding": finding, "passage": 1}))]
    item = {"text": "Ann Lee was born in Rome.", "evidence": ["Ann Lee was born in Oslo."]}
    report = Detector(llm="openai:m", llm_url=server.url, search="none").check(item)
    assert (report.verdict, report.run.llm_replies_parsed) == (verdict, 1)


def test_a_server_that_cannot_stream_is_asked_for_the_whole_reply_from_then_on(server):
    server.replies = [completion("[This is fake news] It stands.")]
    detector = Detector(preset="paper", llm="openai:m", llm_url=server.url, search="none")
    for _ in range(2):
        assert list(detector.stream({"text": "It burst.", "evidence": ["It stands."]}))[-1].report.verdict == "fake"
    assert [request.json["stream"] for request in server.requests] == [True, False, False]
