"""The default inside branch, on real encoders. Tuning files only: the test files are for reporting."""

import itertools
import json
import random

import numpy as np
import pytest

from dkfnd import Detector
from dkfnd.app.batch.ledger import Ledger
from dkfnd.app.demo.data import DATA
from dkfnd.tools.models.encoder import Encoder
from support import read_json_lines, shared, write_rows

pytestmark = [pytest.mark.models, pytest.mark.usefixtures("warm")]

EXAMPLES = read_json_lines(DATA / "examples.jsonl")
SENSATIONAL, SOBER = read_json_lines(DATA / "items.jsonl")[:2]


def news(name, label=None, count=None):
    rows = [row for row in read_json_lines(shared(f"news/{name}.jsonl")) if label in (None, row["label"])]
    return random.Random(0).sample(rows, count or len(rows))


def verdicts(detector, rows):
    return np.array([report.verdict for report in detector.check_many(rows)])


@pytest.fixture(scope="module")
def politifact():
    return news("politifact/train", "fake", 48) + news("politifact/train", "real", 48)


def test_a_verdict_from_examples_says_that_it_rests_on_resemblance():
    report = Detector(examples=EXAMPLES, search="none").check(SENSATIONAL)
    assert (report.verdict, report.basis, report.run.llm_calls) == ("fake", "examples", 0)
    assert "resemblance only" in report.explanation
    assert [example.label for example in report.inside.examples] == ["real", "real", "fake", "fake"]
    assert any("Lake Orrin" in example.excerpt for example in report.inside.examples)


def test_the_labels_overrule_the_background():
    flipped = [{**row, "label": "real" if row["label"] == "fake" else "fake"} for row in EXAMPLES]
    assert list(verdicts(Detector(examples=flipped, search="none", force=True), [SOBER, SENSATIONAL])) == [
        "fake",
        "real",
    ]


def test_the_fake_rate_moves_the_odds_by_bayes_rule():
    even, rare = (
        Detector(examples=EXAMPLES, search="none", force=True, fake_rate=rate).check(SENSATIONAL).p_fake
        for rate in (0.5, 0.1)
    )
    assert rare == pytest.approx(even / (even + 9 * (1 - even)), abs=0.005)


def test_the_order_of_examples_changes_nothing():
    one, other = (
        Detector(examples=rows, search="none", force=True).check(SOBER) for rows in (EXAMPLES, EXAMPLES[::-1])
    )
    assert one.p_fake == pytest.approx(other.p_fake, abs=1e-3)


def test_too_few_examples_abstain_unless_forced():
    pair = [EXAMPLES[0], EXAMPLES[-1]]
    assert "too few" in Detector(examples=pair, search="none").check(SENSATIONAL).explanation
    assert Detector(examples=pair, search="none", force=True).check(SENSATIONAL).verdict == "fake"


def test_a_change_to_a_bank_counts_at_once_and_only_what_is_new_is_encoded(dkfnd, monkeypatch):
    dkfnd("examples", "add", "town", DATA / "examples.jsonl")
    detector = Detector(examples="town", search="none", force=True)
    detector.check(SOBER)
    encoded, style = [], Encoder.style
    monkeypatch.setattr(Encoder, "style", lambda self, text: encoded.append(text) or style(self, text))
    dkfnd("examples", "add", "town", new := "The Halden Bridge in Port Ansel will reopen.", "--label", "real")
    assert detector.check(SOBER).inside.examples[0].excerpt == new
    Detector(examples="town", search="none").check(SOBER)
    assert encoded == [new, f"{SOBER['title']}\n\n{SOBER['text']}"]


def test_real_news_is_classified_and_other_topics_are_not_called_fake(politifact):
    detector = Detector(examples=politifact, search="none", background_without="entertainment,health")
    own = news("politifact/dev", count=40)
    said = verdicts(detector, own)
    assert (said != "unverified").mean() >= 0.6
    assert (said == [row["label"] for row in own]).sum() >= 0.93 * (said != "unverified").sum()
    others = [row for name in ("gossipcop", "covid_posts", "spanish") for row in news(f"{name}/dev", "real", 15)]
    assert (verdicts(detector, others) == "fake").mean() <= 0.05


def test_shuffled_labels_abstain(politifact):
    for seed in range(3):
        labels = random.Random(seed).sample([row["label"] for row in politifact], len(politifact))
        shuffled = [{**row, "label": label} for row, label in zip(politifact, labels, strict=True)]
        report = Detector(examples=shuffled, search="none").check(news("politifact/dev")[0])
        assert (report.verdict, report.inside.p_fake) == ("unverified", None)
        assert "Cross-validation" in report.explanation


def test_unequal_classes_do_not_favour_the_larger(politifact):
    detector = Detector(examples=politifact[40:], search="none", force=True)
    for label in ("fake", "real"):
        assert (verdicts(detector, news("politifact/dev", label, 15)) == label).mean() >= 0.7


def test_score_finds_planted_wrong_labels(dkfnd, politifact, tmp_path):
    rows = [{**row, "label": "real"} if number < 4 else row for number, row in enumerate(politifact)]
    result = json.loads(dkfnd("examples", "score", write_rows(tmp_path / "bank.jsonl", rows), "--json").out)
    assert result["interval"][0] < result["balanced_accuracy"] < result["interval"][1] < 1
    assert result["separates"]
    assert len({row["id"] for row in result["suspects"]} & {row["id"] for row in rows[:4]}) >= 3


def test_the_words_and_sentences_that_weighed_most_are_the_items_own():
    sober, loud = (
        SOBER["text"].split(". ")[0] + ".",
        "SHOCKING: they are HIDING the truth, share this before it is deleted!",
    )
    item = {"text": f"{sober} {loud} Wake up, everyone!!!"}
    inside = Detector(examples=EXAMPLES, search="none", force=True).check(item).inside
    assert (inside.verdict, inside.sentences[0], sober in inside.sentences) == ("fake", loud, False)
    assert inside.words
    assert all(word in item["text"] and f"“{word}”" in inside.explanation for word in inside.words)


def test_a_noisy_bank_answers_seldom_and_score_says_so(dkfnd, politifact, tmp_path):
    def answered(rows):
        return json.loads(dkfnd("examples", "score", write_rows(tmp_path / "b.jsonl", rows), "--json").out)["answered"]

    other = {"fake": "real", "real": "fake"}
    noisy = [{**row, "label": other[row["label"]]} if n % 5 == 0 else row for n, row in enumerate(politifact)]
    assert answered(noisy) < 0.25 < 0.5 < answered(politifact)
    assert "would answer about" in dkfnd("examples", "score", tmp_path / "b.jsonl").out


def test_the_share_of_fakes_is_estimated_from_a_batch_whatever_its_order_and_however_it_is_resumed(
    dkfnd, politifact, tmp_path, monkeypatch
):
    rows = news("politifact/dev", "fake", 8) + news("politifact/dev", "real", 32)
    options = {"examples": write_rows(tmp_path / "bank.jsonl", politifact), "search": "none", "fake_rate": "auto"}
    at_once = {report.id: report.inside for report in Detector(**options).check_many(rows[::-1])}
    assert at_once[rows[0]["id"]].fake_rate == pytest.approx(0.2, abs=0.1)

    flags = [word for name, value in options.items() for word in (f"--{name.replace('_', '-')}", value)]
    command = ["batch", write_rows(tmp_path / "in.jsonl", rows), "--out", tmp_path / "out.jsonl", *flags]
    record, calls = Ledger.record, itertools.count()

    def full_disk(ledger, outcome):
        if next(calls) == 15:
            raise OSError("The disk is full")
        record(ledger, outcome)

    monkeypatch.setattr(Ledger, "record", full_disk)
    assert dkfnd(*command).code == 1
    assert f"taken to be {at_once[rows[0]['id']].fake_rate:.0%}" in dkfnd(*command).err
    resumed = {row["id"]: row["inside"]["p_fake"] for row in read_json_lines(tmp_path / "out.jsonl")}
    assert resumed == {key: inside.p_fake for key, inside in at_once.items()}


def test_one_item_cannot_estimate_a_share_and_says_so():
    report = Detector(examples=EXAMPLES, search="none", fake_rate="AUTO").check(SOBER)
    assert (report.inside.fake_rate, any("50% was assumed" in note for note in report.notes)) == (0.5, True)
