"""Earlier checks through the whole graph, on the real models."""

import datetime
import json

import pytest

from dkfnd import Detector, Settings
from dkfnd.evals.cases import cases_in
from dkfnd.graph.options import Options
from dkfnd.graph.presets.choice import open_parts
from dkfnd.tools.factchecks.archive import OWN_DESK, Archive
from dkfnd.tools.presenting.claim_review import as_claim_review
from dkfnd.tools.presenting.markdown import as_markdown
from dkfnd.tools.readers.reviews import Review
from support import shared, write_rows
from support.server import Reply

CLAIM = "Mayor Tom Berg was arrested for fraud in Oslo in 2019."
REPEAT = "Police in Oslo arrested mayor Tom Berg for fraud in 2019."
CHECK = Review(claim=CLAIM, rating="False", url="https://desk.example/berg", date="2019-06-01", summary="He was not.")


def check(item, *reviews):
    Archive.of(Settings.of()).add(reviews)
    return Detector(search="archive").check(item)


def rated(rating, **others):
    return CHECK.model_copy(update={"rating": rating, **others})


@pytest.mark.models
@pytest.mark.parametrize(
    ("rating", "verdict", "reason"),
    [
        ("False. The photo is of someone else.", "fake", "fact_checked"),
        ("Correct", "real", "fact_checked"),
        ("Labeled satire", "fake", "satire"),
        ("Missing context", "unverified", "misleading"),
        ("Half true", "unverified", "mixed"),
        ("Sin evidencia", "unverified", "unproven"),
        ("Unrated", "unverified", "no_evidence"),
    ],
)
def test_a_rating_decides_by_its_meaning(rating, verdict, reason):
    report = check(REPEAT, rated(rating))
    (earlier,) = report.earlier_checks
    assert (report.verdict, report.reason) == (verdict, reason)
    assert (earlier.claim, earlier.rating, earlier.publisher, earlier.same_claim) == (
        CLAIM,
        rating,
        "desk.example",
        True,
    )
    assert as_markdown(report).index("Checked before") < as_markdown(report).index("Claims")
    assert json.loads(as_claim_review(report))["citation"][0]["url"] == CHECK.url


@pytest.mark.models
@pytest.mark.parametrize(
    "text",
    [
        "Mayor Ann Lee was arrested for fraud in Oslo in 2019.",
        "Mayor Tom Berg was arrested for fraud in Rome in 2019.",
        "Mayor Tom Berg was arrested for fraud in Oslo in 2024.",
        "Mayor Tom Berg was not arrested for fraud in Oslo in 2019.",
        "Tom Berg is a mayor.",
    ],
)
@pytest.mark.parametrize("rating", ["False", "True"])
def test_a_rating_does_not_carry_over_to_another_claim(text, rating):
    follows = rating == "True" and text == "Tom Berg is a mayor."
    assert check(text, rated(rating)).verdict in ("unverified", *["real"] * follows)


@pytest.mark.models
def test_a_post_that_debunks_the_claim_is_not_fake():
    report = check(f"{REPEAT} That story is a hoax, so please stop sharing it.", CHECK)
    assert (report.verdict in ("real", "unverified"), report.earlier_checks[0].same_claim) == (True, True)


@pytest.mark.models
def test_an_old_check_is_shown_but_does_not_refute_todays_event():
    old = Review(claim="The singer Tom Berg has died.", rating="False", date="2015-01-01")
    report = check({"text": "The singer Tom Berg died this morning.", "date": datetime.date.today().isoformat()}, old)
    assert (report.verdict, report.reason, report.earlier_checks[0].claim) == ("unverified", "outdated", old.claim)
    assert check("RIP. The singer Tom Berg is dead.").verdict == "fake"


@pytest.mark.models
def test_checkers_who_disagree_leave_it_open_until_the_desk_rules():
    other = rated("True", url="https://other.example/berg", date="2019-06-03")
    assert check(REPEAT, CHECK, other).reason == "disputed"
    assert check(REPEAT, rated("False", url="", date="2019-06-04", publisher=OWN_DESK)).verdict == "fake"


@pytest.mark.models
def test_a_later_report_by_a_good_source_answers_a_rating():
    news = {"text": f"{REPEAT} He is in custody.", "url": "https://reuters.com/1", "date": "2019-09-01"}
    assert check({"text": REPEAT, "evidence": [news]}, CHECK).reason == "disputed"


@pytest.mark.models
def test_googles_fact_checks_go_through_the_same_code(server, monkeypatch):
    review = {"textualRating": "Four Pinocchios", "url": CHECK.url, "publisher": {"name": "The Desk"}}
    server.replies = [Reply({"claims": [{"text": CLAIM, "claimReview": [review]}]})]
    report = Detector(search="factcheck", factcheck_url=server.url, factcheck_key="key").check(REPEAT)
    assert (report.verdict, report.earlier_checks[0].publisher) == ("fake", "The Desk")


@pytest.mark.models
def test_a_corpus_of_fact_checks_never_confirms_a_hoax(dkfnd, tmp_path):
    write_rows(tmp_path / "checks.jsonl", [{"claim": CLAIM, "verdict": "False"}])
    assert dkfnd("corpus", "index", tmp_path / "checks.jsonl", "--out", tmp_path / "corpus").code == 0
    assert Detector(search=tmp_path / "corpus").check(CLAIM).verdict == "fake"


@pytest.mark.models
def test_ratings_that_were_never_seen_are_read_by_their_meaning():
    meaning_of = open_parts(Options.of(search="none")).readers.ratings
    meanings = {
        "Utterly fabricated": "false",
        "Completamente falso": "false",
        "Partly accurate": "mixed",
        "3 of 7": "other",
    }
    assert {rating: meaning_of(rating) for rating in meanings} == meanings


@pytest.mark.models
def test_a_desks_own_checks_catch_their_repeats(dkfnd):
    folder = shared("cases/archive")
    assert dkfnd("factchecks", "add", *(p for p in folder.iterdir() if p.name != "repeats.jsonl")).code == 0
    cases = cases_in(folder / "repeats.jsonl")
    verdicts = [(check(case.item).verdict, case.answers["allowed"]) for case in cases]
    assert [verdict for verdict, allowed in verdicts if verdict not in allowed] in ([], ["unverified"])


def test_the_archive_joins_the_default_sources_once_it_holds_anything_but_not_in_an_evaluation(monkeypatch):
    monkeypatch.delenv("DKFND_SEARCH")
    usual, evaluating = open_parts(Options.of()), open_parts(Options.of(), replay=True)
    assert [source.name for source in usual.sources] == ["wikipedia", "web"]
    Archive.of(Settings.of()).add([CHECK])
    assert [source.name for source in usual.sources] == ["wikipedia", "web", "archive"]
    assert [source.name for source in evaluating.sources] == ["wikipedia", "web"]
