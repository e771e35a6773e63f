import json

import pytest

from support import write_rows
from support.server import Reply

pytestmark = pytest.mark.models

CLAIMS = ["Bananas from Norvale carry a virus.", "The Orrin dam has burst.", "Buses will be free from May."]


def feed_of(claims):
    reviews = [{"claimReviewed": claim, "reviewRating": {"alternateName": "False"}} for claim in claims]
    return json.dumps({"dataFeedElement": [{"item": [review]} for review in reviews]}).encode()


def test_checks_are_added_listed_found_and_removed(dkfnd, tmp_path):
    rows = write_rows(tmp_path / "a.jsonl", [*({"claim": claim, "verdict": "False"} for claim in CLAIMS), {"id": 7}])
    added = dkfnd("factchecks", "add", rows)
    assert ("3 new, 0 replaced, 0 known, 1 left out" in added.out, "line 4" in added.err) == (True, True)
    (tmp_path / "b.jsonl").write_text(dkfnd("factchecks", "list", "--json").out)
    assert "0 new, 0 replaced, 3 known" in dkfnd("factchecks", "add", tmp_path / "b.jsonl").out
    found = json.loads(dkfnd("factchecks", "search", "infected fruit", "--limit", "1", "--json").out)
    assert found["claim"] == CLAIMS[0]
    assert dkfnd("factchecks", "remove", found["id"]).out == "Removed 1, which leaves 2.\n"
    assert (dkfnd("factchecks", "remove", "--all").code, dkfnd("factchecks", "list").out) == (0, "")


def test_the_feed_is_fetched_past_a_break_and_later_only_what_is_new_is_embedded(dkfnd, server, monkeypatch):
    monkeypatch.setenv("DKFND_FACTCHECKS_FEED_URL", f"{server.url}/data.json")
    whole = feed_of(CLAIMS[:2])
    rest = Reply(whole[50:], 206, {"content-range": f"bytes 50-{len(whole) - 1}/{len(whole)}"})
    server.replies = [Reply(whole, cut_after=50), rest, Reply(feed_of(CLAIMS))]
    assert "2 new" in dkfnd("factchecks", "fetch").out
    assert server.requests[1].headers["range"] == "bytes=50-"
    again = dkfnd("factchecks", "fetch")
    assert ("1 new, 0 replaced, 2 known" in again.out, "Embedding: 1/1" in again.err) == (True, True)
