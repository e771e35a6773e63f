import csv
import json

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dkfnd import InputError
from dkfnd.tools.readers.documents import read_documents
from dkfnd.tools.readers.reviews import BadRecord, Review, read_reviews
from support import shared, write_rows

REVIEW = Review(
    claim="The dam has burst.", rating="False", url="https://desk.example/dam", date="2024-03-04", publisher="Desk"
)
MARKED_UP = {
    "@type": "ClaimReview",
    "claimReviewed": REVIEW.claim,
    "reviewRating": {"alternateName": "False"},
    "url": REVIEW.url,
    "datePublished": "2024-03-04T10:00:00Z",
    "author": [{"name": "Desk"}],
}
MICRODATA = f"""<html><body><div itemscope itemtype="http://schema.org/ClaimReview">
<div itemprop="itemReviewed" itemscope itemtype="http://schema.org/Claim"><meta itemprop="url" content="x"></div>
<a itemprop="url" href="{REVIEW.url}">Link</a><meta itemprop="datePublished" content="2024-03-04">
<p itemprop="claimReviewed">The dam has
burst.</p><p itemprop="author" itemscope itemtype="http://schema.org/Organization"><b itemprop="name">Desk</b></p>
<p itemprop="reviewRating" itemscope itemtype="http://schema.org/Rating"><b itemprop="alternateName">False</b></p>
</div></body></html>"""


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", json.dumps(MARKED_UP, indent=2)),
        ("a.json", json.dumps([MARKED_UP])),
        ("a.jsonld", json.dumps({"@context": "https://schema.org", "@graph": [{"@type": "WebPage"}, MARKED_UP]})),
        ("a.json", json.dumps({"dataFeedElement": [{"item": None}, {}, {"item": [MARKED_UP]}]})),
        ("a.html", f'<html><head><script type="application/ld+json">{json.dumps(MARKED_UP)}</script></head><p>A</p>'),
        ("a.html", MICRODATA),
        (
            "a.csv",
            f"Our checks\n\nCLAIM;Verdict;Link;Date;Publisher\n{REVIEW.claim};False;{REVIEW.url};4 March 2024;Desk",
        ),
        (
            "a.md",
            f"---\nurl: {REVIEW.url}\ndate: 2024-03-04\npublisher: Desk\n---\n"
            f"**Claim:** {REVIEW.claim}\n\n**Verdict: False**",
        ),
    ],
)
def test_a_review_reads_the_same_in_every_form(tmp_path, name, content):
    (path := tmp_path / name).write_text(content)
    assert list(read_reviews(path)) == [REVIEW]


def test_a_workbooks_truth_value_is_a_rating_and_columns_can_be_named(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Rumour", "Outcome"], ["The dam has burst.", False]):
        book.active.append(row)
    book.save(path := tmp_path / "a.xlsx")
    assert list(read_reviews(path, {"claim": "rumour", "rating": "Outcome"})) == [
        Review(claim=REVIEW.claim, rating="False")
    ]


def test_a_real_page_gives_its_review():
    (review,) = read_reviews(shared("files/pages/snopes_net_worth.html"))
    assert (review.rating, review.date, "$17 million" in review.claim) == ("Unproven", "2019-11-18", True)


def test_a_bad_record_is_named_and_an_impossible_date_dropped(tmp_path):
    rows = [{"rating": "False"}, {"claim": "x" * 3000}, {"claim": "A dam burst.", "date": "20222-01-01"}]
    *bad, good = read_reviews(write_rows(tmp_path / "a.jsonl", rows))
    assert ([record.place for record in bad], good) == (["line 1", "line 2"], Review(claim="A dam burst."))


def test_an_articles_headline_is_never_taken_for_its_claim(tmp_path):
    (path := tmp_path / "a.md").write_text("# No, the dam has not burst\n\nIt stands.\n\nVerdict: False")
    assert list(read_reviews(path)) == [BadRecord("the text", "its claim is unclear; add a line that begins “Claim:”")]


JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-9, 9) | st.text(max_size=8),
    lambda parts: st.lists(parts, max_size=3) | st.dictionaries(st.sampled_from([*MARKED_UP, "name", "item"]), parts),
    max_leaves=12,
)


@given(JSON, st.booleans())
def test_any_json_gives_reviews_or_named_problems(tmp_path, value, as_feed):
    (path := tmp_path / "a.json").write_text(json.dumps({"dataFeedElement": [value]} if as_feed else value))
    assert all(found.problem if isinstance(found, BadRecord) else found.claim for found in read_reviews(path))


def test_a_feed_that_is_cut_short_is_refused(tmp_path):
    (path := tmp_path / "a.json").write_text(json.dumps({"dataFeedElement": [{"item": [MARKED_UP]}] * 2})[:-40])
    with pytest.raises(InputError, match="not a whole JSON feed"):
        list(read_reviews(path))


@pytest.mark.parametrize(
    ("header", "cell", "rating"),
    [
        (("claim", "verdict"), "Four Pinocchios", "Four Pinocchios"),
        (("text", "label"), "fake", "Fake"),
        (("claim", "rating"), "", "Unrated"),
        (("text", "label"), "sports", ""),
        (("text", "rating"), "4.5", ""),
    ],
)
def test_a_corpus_keeps_a_claims_rating(tmp_path, header, cell, rating):
    with (path := tmp_path / "a.csv").open("w", newline="") as file:
        csv.writer(file).writerows([header, [REVIEW.claim, cell]])
    assert [(document.text, document.rating) for document in read_documents(path)] == [(REVIEW.claim, rating)]


def test_a_corpus_sends_claimreview_to_the_archive(tmp_path):
    with pytest.raises(InputError, match="factchecks add"):
        list(read_documents(write_rows(tmp_path / "a.jsonl", [MARKED_UP])))
