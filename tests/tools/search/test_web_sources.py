import logging
import re
import time
import traceback

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dkfnd import InputError, NewsItem, Settings
from dkfnd.errors import SearchError
from dkfnd.tools.runtime import rate_limiter, retries
from dkfnd.tools.search import service
from dkfnd.tools.search.serpapi import SerpApi
from dkfnd.tools.search.source import Query, plain_words
from dkfnd.tools.search.wikipedia import Wikipedia
from support.server import Reply, recorded

KEY = "secret-key-123"

# Model-written replies about invented places, in the shapes that MediaWiki sends. Its pages come in no order.
PAGES = [
    {"pageid": 7, "ns": 0, "title": "Orrin dam", "index": 2, "extract": "The dam was finished in 1931."},
    {"pageid": 3, "ns": 0, "title": "Lake Orrin", "index": 1, "extract": "Lake Orrin is a lake in Verland."},
]
FOUND = Reply({"batchcomplete": True, "continue": {"gsroffset": 2}, "query": {"pages": PAGES}})
FOUND_IN_FORMAT_1 = Reply({"batchcomplete": "", "query": {"pages": {str(page["pageid"]): page for page in PAGES}}})
NOTHING_FOUND = Reply({"batchcomplete": True})
TOO_MANY = Reply(b"Please slow down.", 429, {"content-type": "text/plain", "retry-after": "30"})


def query(*terms):
    return Query(terms or ("Arthropods",), NewsItem(text="The unpublished draft."))


@pytest.fixture
def waits(monkeypatch):
    asked = []
    for module in (retries, rate_limiter):
        monkeypatch.setattr(module, "sleep", asked.append)
    return asked


@pytest.fixture
def serpapi(server, waits):
    return SerpApi(Settings(serpapi_url=f"{server.url}/search", serpapi_key=KEY))


@pytest.fixture
def wikipedia(server, waits):
    return Wikipedia(Settings(wikipedia_url=f"{server.url}/w/api.php", contact="desk@example.org"))


def test_serpapi_is_sent_the_papers_query_and_nothing_of_the_item(server, serpapi):
    server.replies = [reply := recorded("serpapi_ok")]
    found = serpapi.search(query("Barack Obama", "Hawaii"), 8)
    sent = {
        "engine": "google",
        "q": "en.wikipedia.org Barack Obama Hawaii",
        "gl": "us",
        "hl": "en",
        "api_key": KEY,
    }
    assert server.requests[0].query == sent
    expected = [(hit["snippet"], hit["link"]) for hit in reply.body["organic_results"][:8]]
    assert [(passage.text, passage.url) for passage in found] == expected


@pytest.mark.parametrize("name", ["serpapi_answer_box", "serpapi_six_results", "serpapi_knowledge_graph"])
def test_serpapi_gives_the_organic_results_that_have_text(server, serpapi, name):
    server.replies = [reply := recorded(name)]
    snippets = [hit["snippet"].strip() for hit in reply.body["organic_results"] if hit.get("snippet")]
    assert [passage.text for passage in serpapi.search(query(), 8)] == snippets[:8]


def test_serpapi_without_hits_is_not_a_failure(server, serpapi):
    server.replies = [recorded("serpapi_empty")]
    assert serpapi.search(query(), 8) == []


@pytest.mark.parametrize(
    ("name", "cause", "requests"),
    [("serpapi_401", "DKFND_SERPAPI_KEY", 1), ("serpapi_429", "quota", 1), ("serpapi_503", "HTTP 503", 3)],
)
def test_serpapi_failures_are_named_and_never_show_the_key(server, serpapi, caplog, name, cause, requests):
    server.replies = [recorded(name)]
    with caplog.at_level(logging.DEBUG), pytest.raises(SearchError, match=cause) as failure:
        serpapi.search(query(), 8)
    assert len(server.requests) == requests
    assert "api_key=hidden" in caplog.text
    assert KEY not in caplog.text + "".join(traceback.format_exception(failure.value))


def test_serpapi_without_a_key_names_the_cure():
    with pytest.raises(InputError, match="DKFND_SERPAPI_KEY"):
        SerpApi(Settings())


@pytest.mark.parametrize("name", ["wikipedia_generator_extracts_v1", "wikipedia_generator_extracts_v2"])
def test_wikipedias_recorded_replies_are_read(server, wikipedia, name):
    server.replies = [recorded(name)]
    assert [passage.title for passage in wikipedia.search(query(), 2)] == ["Arthropod", "Arthropod eye"]


@pytest.mark.parametrize("reply", [FOUND, FOUND_IN_FORMAT_1])
def test_wikipedia_pages_come_in_rank_order_with_links(server, wikipedia, reply):
    server.replies = [reply]
    assert [(passage.title, passage.url, passage.text) for passage in wikipedia.search(query(), 8)] == [
        ("Lake Orrin", f"{server.url}/wiki/Lake_Orrin", "Lake Orrin is a lake in Verland."),
        ("Orrin dam", f"{server.url}/wiki/Orrin_dam", "The dam was finished in 1931."),
    ]
    assert re.fullmatch(r"dkfnd/[\d.]+ \(desk@example.org\)", server.requests[0].headers["user-agent"])


def test_wikipedia_is_asked_again_with_fewer_terms(server, wikipedia):
    server.replies = [NOTHING_FOUND]
    assert wikipedia.search(query(*"abcde"), 8) == []
    assert [request.query["gsrsearch"] for request in server.requests] == ["a b c d e", "a b c", "a b", "a"]


def test_wikipedia_is_sent_plain_words_within_its_limit(server, wikipedia):
    server.replies = [FOUND]
    wikipedia.search(query('intitle:"U.S. dam*" NOT -river~', *["long words"] * 50), 8)
    words = server.requests[0].query["gsrsearch"]
    assert words.startswith("intitle U.S dam not river long")
    assert len(words) <= 300


def test_wikipedia_pages_without_text_are_not_evidence(server, wikipedia):
    pages = [{"title": "Orrin", "index": 1}, {"title": "Orrin dam", "index": 2, "extract": " "}]
    server.replies = [Reply({"batchcomplete": True, "query": {"pages": pages}})]
    assert wikipedia.search(query(), 8) == []


def test_a_wikipedia_error_inside_http_200_is_a_failure(server, wikipedia):
    server.replies = [Reply({"error": {"code": "cirrussearch-query-too-long", "info": "That is too long."}})]
    with pytest.raises(SearchError, match="cirrussearch-query-too-long"):
        wikipedia.search(query(), 8)


def test_a_rate_limit_is_waited_out_as_long_as_asked(server, wikipedia, waits):
    server.replies = [TOO_MANY, FOUND]
    assert wikipedia.search(query(), 8)[0].title == "Lake Orrin"
    assert waits == [30]


def test_a_lasting_rate_limit_is_given_up_within_the_patience(server, wikipedia, waits):
    server.replies = [TOO_MANY]
    with pytest.raises(SearchError, match="429"):
        wikipedia.search(query(), 8)
    assert waits == [30, 30]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Reply(b"<html>Log in</html>"), "did not send JSON"),
        (Reply({"query": {"pages": 3}}), "unknown shape"),
        (Reply({"message": "Log in to the proxy"}), "unknown shape"),
        (Reply(b" " * 6_000_000), "sent over"),
        (Reply({"query": {"pages": []}}, cut_after=5), "could not be reached"),
    ],
    ids=["html", "shape", "other", "huge", "cut"],
)
def test_a_broken_reply_is_a_failure_and_not_an_empty_result(server, wikipedia, reply, cause):
    server.replies = [reply]
    with pytest.raises(SearchError, match=cause):
        wikipedia.search(query(), 8)


def test_a_silent_server_is_given_up_on(server, waits):
    server.replies = [lambda _: time.sleep(1) or Reply({})]
    with pytest.raises(SearchError, match="in time"):
        Wikipedia(Settings(wikipedia_url=server.url, search_timeout=0.05)).search(query(), 8)


def test_requests_are_paced_to_the_stated_rate(server, waits):
    server.replies = [Reply({})]
    paced = service.JsonService("Test", server.url, timeout=5, patience=0, refusals={}, per_minute=2)
    for _ in range(3):
        paced.get({})
    assert waits == [pytest.approx(60, abs=5)]


@given(st.text(st.sampled_from('ab é"*~-!:/()\\.ANDORT') | st.characters()))
def test_no_term_carries_query_syntax(term):
    words = plain_words(term)
    assert not re.search(r'["*~!:/()\\]|(^| )(-|(AND|OR|NOT)( |$))', words)


def test_wikipedia_is_asked_in_the_claims_language_and_in_english(server):
    own = {"title": "Lago Orrin", "index": 1, "extract": "Es un lago.", "langlinks": [{"title": "Lake Orrin"}]}
    server.replies = [Reply({"query": {"pages": [own]}}), Reply({"query": {"pages": PAGES[1:]}})]
    source = Wikipedia(Settings(wikipedia_url=f"{server.url}/{{language}}/api.php"))
    found = source.search(Query(("Orrin",), NewsItem(text="x"), language="es"), 8)
    assert [passage.title for passage in found] == ["Lago Orrin", "Lake Orrin"]
    assert [request.path for request in server.requests] == ["/es/api.php", "/en/api.php"]
    assert server.requests[1].query["titles"] == "Lake Orrin"


def test_a_mirror_of_one_edition_is_the_only_one_asked(server, wikipedia):
    server.replies = [FOUND]
    assert len(wikipedia.search(Query(("Orrin",), NewsItem(text="x"), language="hi"), 8)) == 2
    assert len(server.requests) == 1


def test_an_engine_is_told_the_language(server, serpapi):
    server.replies = [Reply({"search_metadata": {"status": "Success"}})]
    serpapi.search(Query((), NewsItem(text="x"), "A barragem caiu", denials=True, language="pt"), 8)
    sent = server.requests[0].query
    assert (sent["hl"], sent["gl"], sent["q"]) == ("pt", "br", "A barragem caiu checagem falso boato")
