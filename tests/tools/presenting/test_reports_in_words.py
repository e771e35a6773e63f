"""Follow-up answers, Markdown and ClaimReview."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from dkfnd.report import Inside, JudgedClaim, JudgedEvidence, Outside, Report, Run
from dkfnd.tools.presenting.claim_review import as_claim_review
from dkfnd.tools.presenting.follow_up import answer_from, as_statement
from dkfnd.tools.presenting.markdown import as_markdown
from dkfnd.tools.text.near_duplicates import near_duplicates


def report_on(text="The dam burst.", url="https://a.example/dam", basis="evidence"):
    passage = JudgedEvidence(quote=f"The dam stands, engineers said. {text}", url=url, title=text, stance="refutes")
    claim = JudgedClaim(text=text, statement=text, central=True, stance="refuted", explanation=text, evidence=[passage])
    opinion = {"verdict": "fake", "p_fake": 0.9, "explanation": f"{text} It stands."}
    return Report(
        id="1",
        headline=text,
        basis=basis,
        **opinion,
        inside=Inside(verdict="unverified", explanation="No examples."),
        outside=Outside(**opinion, claims=[claim], evidence=[passage]),
        notes=[text],
        run=Run(preset="default", models={}),
    )


@pytest.mark.parametrize(
    ("message", "answer"),
    [
        ("why?", "It stands."),
        ("Why is it fake", "It stands."),
        ("what is the source?", "https://a.example/dam"),
        ("How sure are you?", "90%"),
        ("What did the engineers say?", "engineers said"),
        ("Who won the cup in Brazil?", "does not say"),
        ("The source of the Nile is in Spain.", None),
        ("Why the mayor sold the harbour to foreign billionaires", None),
        ("Is it true that the bridge fell down?", None),
        ("https://a.example/why?", None),
    ],
)
def test_a_question_is_answered_from_the_report_and_a_story_is_not(message, answer):
    found = answer_from(report_on(), message)
    assert answer in found if answer else found is None


def test_is_it_true_asks_for_a_check():
    assert as_statement("Is it true that the bridge fell down?") == "the bridge fell down."


@given(
    st.lists(st.sampled_from([*"<>[]()!*_`#\\\n-|=+~", "a", "img src=x", "javascript:x", "1.", "123) ", " "])).map(
        "".join
    )
)
def test_no_text_becomes_markup(text):
    def shape(report):
        return [
            (token.type, [child.type for child in token.children or () if child.type != "text"])
            for token in MarkdownIt().parse(as_markdown(report))
        ]

    assert shape(report_on(f"{text}x", url=f"javascript:{text}")) == shape(report_on("x", url="ftp://x"))


def test_a_claim_review_is_a_draft_rated_by_evidence_alone():
    written = as_claim_review(report_on("</script> The dam burst."))
    review = json.loads(written)
    assert "<" not in written
    assert (review["creativeWorkStatus"], review["reviewRating"]["alternateName"]) == ("Draft", "False")
    assert review["citation"][0]["url"] == "https://a.example/dam"
    assert json.loads(as_claim_review(report_on(basis="examples")))["reviewRating"]["alternateName"] == "Unverified"


def test_near_duplicates_are_grouped_and_empty_texts_are_not():
    story = "The mayor of Port Ansel secretly sold the whole harbour to foreign billionaires for one crown"
    texts = [story, "", "The ferry runs every hour from March", f"WOW: {story.upper()}!! Share now", ""]
    assert near_duplicates(texts) == [[0, 3], [1], [2], [4]]
