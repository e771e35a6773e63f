"""Markdown and ClaimReview."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from dkfnd.app.terminal import show_report
from dkfnd.tools.presenting.claim_review import as_claim_review
from dkfnd.tools.presenting.markdown import as_markdown
from support.reports import report_on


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


def test_an_export_says_the_claim_once_and_gives_no_command_line_advice():
    report = report_on().model_copy(update={"notes": ["SerpAPI has reached its quota; wait, or use --search web."]})
    claim = report.outside.claims[0]
    evidence = [claim.evidence[0].model_copy(update={"quote": "It stands.", "title": "Engineers"})]
    outside = report.outside.model_copy(update={"claims": [claim.model_copy(update={"evidence": evidence})]})
    written = as_markdown(report.model_copy(update={"outside": outside, "reason": "refuted"}))
    assert (written.count("The dam burst"), "--search" in written) == (1, False)
    assert "Fake: refuted; it rests on the evidence and is 90% likely to be fake." in written
    assert written.index("What sources say instead") < written.index("> It stands.") < written.index("its quota.")


@pytest.mark.parametrize(("reason", "name"), [("partly_false", "Partly false"), ("satire", "Satire")])
def test_a_claim_review_carries_the_reason(reason, name):
    review = json.loads(as_claim_review(report_on().model_copy(update={"reason": reason})))
    assert review["reviewRating"]["alternateName"] == name


def test_resemblance_never_reads_as_a_checked_verdict(capsys):
    report = report_on(basis="examples")
    report = report.model_copy(update={"outside": report.outside.model_copy(update={"verdict": "error"})})
    show_report(report)
    assert "LOOKS FAKE" in capsys.readouterr().out
    assert as_markdown(report).startswith("## Looks fake")
    assert "The search for evidence failed.**" in as_markdown(report)
