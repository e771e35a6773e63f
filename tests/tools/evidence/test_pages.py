"""Pages behind snippets, on loopback."""

import time

import pytest

from dkfnd import Detector, Evidence
from support.server import Reply, page

pytestmark = pytest.mark.models

CLAIM = "The Orrin dam has burst."
DEBUNK = b"""<html><head><title>The Orrin dam</title></head><body><article><h1>The Orrin dam</h1>
<p>A message that is being shared this week says that the Orrin dam has burst and that the valley is flooded.</p>
<p>We drove out to the lake on Wednesday morning and spoke to the engineers who look after it.</p>
<p>The message is false. The Orrin dam has not burst, and the valley is dry, the water authority said.</p>
</article></body></html>"""


def searching(server, tmp_path, story=None, **options):
    results = [
        {"url": f"{server.url}/story/{n}", "content": f"Message {n} says the Orrin dam has burst ..."} for n in range(4)
    ]
    server.replies = [lambda asked: Reply({"results": results}) if asked.path == "/search" else (story or page)(DEBUNK)]
    (sites := tmp_path / "sites.csv").write_text("domain,standing\n127.0.0.1,trusted\n")
    usual = {"search": "searxng", "searxng_url": server.url, "private_hosts": "127.0.0.1", "pages": 2, "sites": sites}
    return Detector(**usual | options)


def fetched(server):
    return [request.path for request in server.requests if request.path != "/search"]


def test_the_ruling_that_a_snippet_leaves_out_is_found_on_its_page(server, tmp_path):
    assert searching(server, tmp_path, pages=0).check(CLAIM).verdict == "unverified"
    assert fetched(server) == []
    report = searching(server, tmp_path).check(CLAIM)
    assert (report.verdict, len(fetched(server))) == ("fake", 2)
    assert report.outside.claims[0].evidence[0].quote in DEBUNK.decode()


def test_a_result_at_a_private_address_is_not_fetched(server, tmp_path):
    report = searching(server, tmp_path, private_hosts=()).check(CLAIM)
    assert (report.verdict, fetched(server)) == ("unverified", [])
    assert any("could not be read" in note for note in report.notes)


def test_a_slow_page_is_given_up_within_the_budget(server, tmp_path):
    detector = searching(server, tmp_path, story=lambda body: time.sleep(8) or page(body), pages_seconds=0.5)
    report = detector.check(CLAIM)
    assert (report.verdict, report.run.step_seconds["outside_investigate"] < 4) == ("unverified", True)


def test_the_results_of_ones_own_source_are_never_fetched_whatever_its_name(server, tmp_path):
    class Own:
        name = "web"

        def search(self, query, limit):
            return [Evidence(text="A message says the Orrin dam has burst ...", url=f"{server.url}/story/1")]

    searching(server, tmp_path, search=Own()).check(CLAIM)
    assert server.requests == []
