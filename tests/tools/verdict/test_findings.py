from itertools import product

import pytest

from dkfnd.report import Inside, JudgedClaim, Outside, Site, Unchecked
from dkfnd.tools.verdict.findings import cannot_matter, verdict_on
from dkfnd.tools.verdict.sides import weigh_sides

S, R, N = "supported", "refuted", "not_enough"


def claim(stance, importance="essential", **marks):
    reason, p_fake = {S: ("confirmed", 0.1), R: ("refuted", 0.95), N: ("no_evidence", None)}[stance]
    about = {"text": "It is so.", "statement": "It is so.", "reason": reason, "p_fake": p_fake, "explanation": "So."}
    return JudgedClaim(**{**about, "stance": stance, "importance": importance, **marks})


def central(stance, **marks):
    return claim(stance, central=True, **marks)


@pytest.mark.parametrize(
    ("claims", "verdict", "reason"),
    [
        ([], "unverified", "no_claim"),
        ([central(R), claim(S)], "fake", "refuted"),
        ([central(S), claim(S)], "real", "confirmed"),
        ([central(S), claim(N)], "unverified", "partly_confirmed"),
        ([central(S), claim(R)], "fake", "partly_false"),
        ([central(N), claim(S, "major")], "unverified", "no_evidence"),
        ([central(S), claim(N, "major")], "real", "confirmed"),
        ([central(S), claim(R, "major")], "fake", "partly_false"),
        ([central(S), claim(R, "major", p_fake=0.7)], "unverified", "disputed"),
        ([central(S), claim(R, "minor")], "unverified", "disputed"),
        ([central(R, denied=True)], "real", "confirmed"),
        ([central(S, denied=True)], "fake", "refuted"),
        ([central(N), claim(R, denied=True)], "unverified", "partly_confirmed"),
        ([central(S, subject="Ann Lee"), claim(R, said_in=0)], "unverified", "partly_confirmed"),
        ([central(S), claim(R, said_in=0)], "fake", "partly_false"),
        ([central(N, subject="Ann Lee"), claim(R, said_in=0)], "fake", "refuted"),
        ([central(R, reason="fact_checked")], "fake", "fact_checked"),
    ],
)
def test_the_verdict_and_its_reason_follow_from_the_claims(claims, verdict, reason):
    outside = verdict_on(claims)
    assert (outside.verdict, outside.reason) == (verdict, reason)


def test_a_real_article_counts_its_claims_and_names_the_open_ones():
    skipped = Unchecked(text="The mayor waved.", why="over the number of claims to check")
    explanation = verdict_on([central(S), claim(N, "major", text="He took a bribe.")], [skipped]).explanation
    assert all(part in explanation for part in ("2 claims were checked", "“He took a bribe”", "“The mayor waved”"))


@pytest.mark.parametrize(("stance", "verdict"), [(S, "unverified"), (R, "fake")])
def test_what_was_passed_over_can_withhold_real_and_nothing_else(stance, verdict):
    assert verdict_on([central(stance)], [Unchecked(text="x", why="vague", withholds=True)]).verdict == verdict


def test_an_item_from_a_satire_site_is_never_real():
    outside = verdict_on([central(S)], site=Site(name="jokes.example", standing="satire"))
    assert (outside.verdict, outside.reason) == ("fake", "satire")


def test_a_reworded_claim_is_not_quoted_as_the_items_words():
    explanation = verdict_on([central(R, text="He left.", statement="Tom Berg left.")]).explanation
    assert "The item says: “He left”, checked as “Tom Berg left”" in explanation


@pytest.mark.parametrize(
    ("p_inside", "p_outside", "guess", "verdict"),
    [(0.01, 0.8, False, "fake"), (0.01, 0.8, True, "real"), (0.45, 0.8, True, "fake"), (0.45, None, True, "real")],
)
def test_clear_evidence_outweighs_resemblance_and_a_guess_need_not(p_inside, p_outside, guess, verdict):
    inside = Inside(verdict="real", p_fake=p_inside, explanation="By style.")
    outside = Outside(verdict="fake", p_fake=p_outside, explanation="By a source.", guess=guess)
    opinion = weigh_sides(None, inside, outside)
    assert opinion.verdict == verdict
    assert opinion.explanation.endswith("By a source." if verdict == "fake" else "By style.")


@pytest.mark.parametrize(("p_outside", "verdict"), [(0.55, "fake"), (None, "real")])
def test_examples_that_do_not_apply_yield_to_any_evidence_that_was_read(p_outside, verdict):
    inside = Inside(verdict="real", p_fake=0.1, explanation="By style.", guess=True)
    outside = Outside(verdict="fake", p_fake=p_outside, explanation="By a source.", guess=True)
    assert weigh_sides(None, inside, outside).verdict == verdict


def test_a_claim_is_passed_over_only_where_no_finding_on_it_could_change_the_verdict():
    passed_over = set()
    for stance, denied, importance in product((S, R, N), (False, True), ("essential", "major", "minor")):
        first = central(stance, denied=denied)
        if cannot_matter(claim(N, importance), first):
            assert len({verdict_on([first, claim(other, importance)]).verdict for other in (S, R, N)}) == 1
            passed_over.add((verdict_on([first]).verdict, importance))
    assert passed_over == {("fake", "major"), ("fake", "minor"), ("unverified", "minor")}
