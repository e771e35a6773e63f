import pytest

from dkfnd.report import Inside, JudgedClaim, Outside
from dkfnd.tools.verdict.findings import verdict_on
from dkfnd.tools.verdict.sides import weigh_sides

S, R, N = "supported", "refuted", "not_enough"


@pytest.mark.parametrize(
    ("stances", "central", "verdict"),
    [
        ([R, S, S], {}, "fake"),
        ([S, N], {}, "real"),
        ([N, S, S], {}, "unverified"),
        ([N, R], {}, "unverified"),
        ([S, R], {}, "unverified"),
        ([R], {"denied": True}, "real"),
        ([S], {"denied": True}, "fake"),
        ([S, R], {"presumed": True}, "fake"),
        ([S, N], {"presumed": True}, "unverified"),
        ([S, S], {"presumed": True}, "real"),
        ([S], {"cover_up": True}, "unverified"),
        ([R], {"cover_up": True}, "fake"),
        ([R], {"cover_up": True, "denied": True}, "real"),
    ],
)
def test_the_verdict_follows_the_central_claim(stances, central, verdict):
    first, *others = (JudgedClaim(text="x", statement="x", stance=stance, explanation="So.") for stance in stances)
    assert verdict_on([first.model_copy(update=central), *others]).verdict == verdict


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
