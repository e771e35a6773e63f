import datetime
import threading
import time
from types import SimpleNamespace

import ddgs
import pytest
from ddgs.exceptions import DDGSException, TimeoutException
from hypothesis import given
from hypothesis import strategies as st

from dkfnd.errors import SearchError
from dkfnd.item import Evidence, NewsItem
from dkfnd.settings import Settings
from dkfnd.tools.runtime import journal
from dkfnd.tools.runtime import rate_limiter as pace
from dkfnd.tools.search.choice import open_sources
from dkfnd.tools.search.gather import gather
from dkfnd.tools.search.screen import Screen
from dkfnd.tools.search.source import Query
from dkfnd.tools.storage import cache as cache_module
from dkfnd.tools.storage.cache import Cache
from dkfnd.tools.text.dates import period_of
from support.server import Reply, recorded, wikipedia_page

STORY = " ".join(f"Witness number {number} saw the dam at Orrin give way." for number in range(12))
ITEM = NewsItem(title="The dam at Orrin has burst open", text=STORY, url="https://news.example/dam")
QUERY = Query(("Orrin", "dam"), ITEM, 'The "dam" -burst site:evil.example')


def source(name, cache=None, **settings):
    return open_sources([name], Settings.of(search_patience=0, **settings), cache)[0]


@pytest.mark.parametrize(
    ("found", "reason"),
    [
        ({"url": "http://www.news.example/dam/?utm_source=x"}, "copy"),
        ({"text": STORY[40:300]}, "copy"),
        ({"title": "The dam at Orrin has burst open - Mirror Site"}, "copy"),
        ({"url": "https://a.blocked.example/x"}, "blocked"),
        ({"url": "https://web.archive.org/web/2020/https://www.snopes.com/x"}, "blocked"),
        ({"date": "March 5, 2020"}, "or later"),
        ({"date": "43895"}, "or later"),
        ({"date": "2020-02-29", "url": "https://unblocked.example/x"}, None),
    ],
)
def test_copies_blocked_sites_and_later_pages_are_left_out(found, reason):
    screen = Screen(["blocked.example"], datetime.date(2020, 3, 1), fact_checks=False)
    objection = screen.objections(ITEM)(Evidence(**{"text": "Engineers looked at it.", **found}))
    assert reason in objection if reason else objection is None


@given(
    st.dates(datetime.date(1900, 1, 1)), st.sampled_from(["%Y-%m-%d", "%d %B %Y", "%b %d, %Y", "%d/%m/%Y", "%m/%d/%Y"])
)
def test_a_written_date_falls_within_its_period(day, spelling):
    first, last = period_of(day.strftime(spelling))
    assert first <= day <= last


@given(st.text(max_size=30))
def test_any_text_is_a_period_or_none(text):
    period = period_of(text)
    assert period is None or period.first <= period.last


def test_searxng_is_sent_plain_words_and_blocked_engines_are_a_failure(server):
    server.replies = [recorded(f"searxng_{name}") for name in ("ok", "empty", "blocked", "json_disabled")]
    searxng = source("searxng", searxng_url=server.url)
    assert all(found.url and found.text for found in searxng.search(QUERY, 8) or [Evidence(text="")])
    assert server.requests[0].query["q"] == "The dam burst site evil.example"
    assert searxng.search(QUERY, 8) == []
    for cause in ("blocked", "search.formats"):
        with pytest.raises(SearchError, match=cause):
            searxng.search(QUERY, 8)


def test_fact_checks_come_with_their_rating_and_the_key_stays_out_of_errors(server):
    server.replies = [recorded("factcheck_ok"), recorded("factcheck_400_bad_key")]
    checks = source("factcheck", factcheck_url=server.url, factcheck_key="s3cret")
    assert all(found.rating and found.url for found in checks.search(QUERY, 8) or [Evidence(text="")])
    with pytest.raises(SearchError, match="DKFND_FACTCHECK_KEY") as raised:
        checks.search(QUERY, 8)
    assert "s3cret" not in str(raised.value)


def test_web_search_joins_news_and_pages_and_names_an_outage(monkeypatch):
    answers = {
        "news": [{"body": "New.", "url": "https://n.example", "date": "2020"}],
        "text": [{"body": "Old.", "href": "h"}],
    }

    class Engines:
        def __init__(self, timeout):
            pass

        def __getattr__(self, kind):
            def ask(words, region, max_results, backend):
                assert region == "us-en"
                assert set(backend.split(",")) <= {"duckduckgo", "startpage", "yahoo"}
                if isinstance(answers[kind], Exception):
                    raise answers[kind]
                return answers[kind]

            return ask

    monkeypatch.setattr(ddgs, "DDGS", Engines)
    assert [(found.text, found.date) for found in source("web").search(QUERY, 8)] == [("New.", "2020"), ("Old.", "")]
    answers.update(dict.fromkeys(answers, DDGSException("No results found.")))
    assert source("web").search(QUERY, 8) == []
    answers.update(dict.fromkeys(answers, TimeoutException("slow")))
    with pytest.raises(SearchError, match="could not be reached"):
        source("web").search(QUERY, 8)


def test_sources_are_asked_side_by_side_and_one_that_is_down_is_asked_once():
    meeting, asked = threading.Barrier(2, timeout=10), []

    def search(name, query):
        asked.append(name)
        if query is QUERY:
            meeting.wait()
        if name == "down":
            raise SearchError("It is down.")
        return [Evidence(text=f"About {query.claim}.")]

    sources = [SimpleNamespace(name=name, search=lambda query, _, n=name: search(n, query)) for name in ("up", "down")]
    documents, failures = gather(ITEM, [QUERY, Query(("lake",), ITEM, "the lake")], sources, Screen(), 8)
    assert ([found.source for found in documents], failures) == (["up", "up"], ["It is down."])
    assert sorted(asked) == ["down", "up", "up"]


@pytest.mark.parametrize(("name", "most"), [("searxng", 3), ("wikipedia", 1)])
def test_a_slow_engine_gets_queries_side_by_side_and_their_order_is_kept(name, most, server, tmp_path):
    open_now, seen = [], []

    def slowly(request):
        words = request.query.get("q") or request.query["gsrsearch"]
        open_now.append(words)
        time.sleep(0.4 if words == "w0" else 0.2)
        seen.append(len(open_now))
        open_now.remove(words)
        return Reply({"results": [{"content": words}]}) if name == "searxng" else wikipedia_page(words, words)

    server.replies, asked = [slowly], [f"w{number}" for number in range(5)]
    slow = source(name, Cache(tmp_path), **{f"{name}_url": server.url})
    documents, failures = gather(ITEM, [Query((words,), ITEM) for words in asked], [slow], Screen(), 8)
    assert ([found.text for found in documents], failures, max(seen)) == (asked, [], most)


def test_a_query_for_denials_adds_its_words_and_costs_wikipedia_no_request(server):
    query = Query(("dam",), ITEM, "word " * 40, denials=True)
    assert (len(query.words.split()), query.words.split()[-1]) == (32, "denies")
    assert source("wikipedia", wikipedia_url=server.url).search(query, 8) == server.requests == []


def test_wikipedia_gives_the_paragraph_that_matches(server):
    whole = "Orrin is a lake.\nIts birds are many.\nThe dam burst in 1950.\nIt has two islands.\nIt is deep."
    server.replies = [wikipedia_page("Orrin", "Orrin is a lake."), wikipedia_page("Orrin", whole)]
    found = source("wikipedia", wikipedia_url=server.url).search(QUERY, 2)
    assert [passage.text for passage in found] == ["Orrin is a lake.", "The dam burst in 1950."]


def test_results_are_cached_until_they_expire_and_failures_are_not(server, tmp_path, monkeypatch):
    server.replies = [Reply(status=404), Reply({"results": [{"content": "It stands."}]})]
    searxng = source("searxng", Cache(tmp_path), searxng_url=server.url)
    with pytest.raises(SearchError):
        searxng.search(QUERY, 8)
    assert searxng.search(QUERY, 8) == searxng.search(QUERY, 8)
    assert len(server.requests) == 2
    later = cache_module.time.time() + 13 * 3600
    monkeypatch.setattr(cache_module.time, "time", lambda: later)
    searxng.search(QUERY, 8)
    assert len(server.requests) == 3


def test_a_request_past_the_rate_waits_and_says_so(monkeypatch):
    waits, told = [], []
    monkeypatch.setattr(pace, "sleep", waits.append)
    limit = pace.RateLimiter("the source", 2)
    with journal.keeping(journal.Journal(lambda kind, text: told.append(text))):
        for _ in range(3):
            with limit.turn():
                pass
    assert waits == [pytest.approx(60, abs=1)]
    assert "the source" in told[0]
