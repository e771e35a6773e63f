"""What the real services do that a plain client would misread."""

import json

import pytest

from dkfnd import Settings
from dkfnd.errors import SearchError
from dkfnd.tools.search.factcheck import FactChecks
from dkfnd.tools.search.searxng import SearXng
from dkfnd.tools.search.source import Query
from dkfnd.tools.search.wikipedia import Wikipedia, has_a_contact
from support.server import Reply, wikipedia_page

QUERY = Query(("dam",), None)


def test_wikipedias_passing_error_is_tried_again(server):
    server.replies = [Reply({"error": {"code": "cirrussearch-too-busy-error"}}), wikipedia_page("Dam", "It stands.")]
    assert [found.text for found in Wikipedia(Settings.of(wikipedia_url=server.url)).search(QUERY, 1)] == ["It stands."]


def test_only_an_address_or_a_link_earns_wikimedias_higher_rate():
    contacts = ("ann@desk.example", "https://desk.example", "Ann Lee", "desk.example")
    assert [has_a_contact(Settings.of(contact=contact)) for contact in contacts] == [True, True, False, False]


def test_an_error_that_google_sends_with_200_is_not_an_empty_result(server):
    server.replies = [Reply({"error": {"code": 503}})]
    with pytest.raises(SearchError, match="error"):
        FactChecks(Settings.of(factcheck_url=server.url, factcheck_key="key")).search(QUERY, 1)
    assert server.requests[0].query["languageCode"] == "en"


def test_searxngs_limiter_is_named(server):
    server.replies = [Reply(status=429)]
    with pytest.raises(SearchError, match="limiter"):
        SearXng(Settings.of(searxng_url=server.url)).search(QUERY, 1)
    assert "en" in server.requests[0].headers["accept-language"]


@pytest.mark.models
def test_a_live_trial_says_which_source_broke(dkfnd, server, monkeypatch):
    pages = {"Curie": "Marie Curie won the Nobel Prize in 1903.", "Obama": "Barack Obama was born in Hawaii."}

    def answer(request):
        name = next((name for name in pages if name in str(request.query)), "Curie")
        return Reply({"results": []}) if request.path == "/search" else wikipedia_page(name, pages[name])

    server.replies = [answer]
    for name in ("WIKIPEDIA", "SEARXNG"):
        monkeypatch.setenv(f"DKFND_{name}_URL", server.url)
    result = dkfnd("doctor", "--live", "--json", "--search", "wikipedia", "--search", "searxng")
    states = {row["part"]: row["state"] for row in json.loads(result.out) if row["part"].startswith("live")}
    assert (result.code, states) == (1, {"live models": "ready", "live wikipedia": "ready", "live searxng": "broken"})
