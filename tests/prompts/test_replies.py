import json
import re
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dkfnd.item import Example, NewsItem
from dkfnd.prompts.detect import concept_scores
from dkfnd.prompts.determine import parse_verdict
from dkfnd.prompts.inside_judge import best_examples
from dkfnd.prompts.outside_judge import Triple, triples_in

ITEM = NewsItem(text="Oslo is in Norway.")
SCORES = concept_scores(ITEM, ["Oslo", "Norway"], 256)
BEST = best_examples([Example(item=ITEM, label="real")] * 5, ["Oslo"], 2, 256)
TRIPLES = triples_in(ITEM.text, ["Oslo", "Norway"], 256)


@pytest.mark.parametrize(
    ("reply", "verdict"),
    [
        ("[This is fake news] No source.", "fake"),
        ("[This is real news]. No source.", "real"),
        ("**[This is REAL news]**\n\nReason: No source.", "real"),
        ("**This is fake news** No source.", "fake"),
        ("[Decision and Reason]: [This is fake news] No source.", "fake"),
        ("This is real news. No source.", "real"),
        ("THIS IS REAL NEWS\nNo source.", "real"),
        ("<think>[This is fake news]? Hm.</think>[This is real news] No source.", "real"),
    ],
)
def test_a_verdict_is_read_from_the_first_sentence(reply, verdict):
    opinion = parse_verdict(reply)
    assert (opinion.verdict, opinion.explanation) == (verdict, "No source.")


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "I cannot tell.",
        "This is not fake news.",
        "This is real news? Hardly.",
        "This is fake news or real news.",
        "This is real news only if the dam exists.",
        "[This is fake news] or [This is real news]",
        "[This is fake news]\n[This is real news]",
        "The article says [This is real news], but it lies.",
        "<think>[This is fake news]",
        "[This is real news] and [This is fake news] are both unsupported",
        "[This is real news] - No. [This is fake news]",
        "[This is real news]\nReason: x.\n\nThis is fake news. Reason: y",
        "[This is fake news] is what I cannot say.",
    ],
)
def test_an_unclear_reply_is_no_verdict(reply):
    with pytest.raises(ValueError, match="does not begin"):
        parse_verdict(reply)


def test_scores_are_kept_for_listed_concepts_only():
    assert SCORES.parse('Sure!\n```json\n[["oslo", 1], ["Paris", 0.9], ["Norway", 7]]\n```') == {"Oslo": 1.0}


def test_chosen_passages_become_positions_without_repeats():
    assert BEST.parse('{"reason": "x", "index": [5, "2"]}') == [4, 1]
    assert BEST.parse('{"reply": {"reason": "x", "index": [3, 3]}}') == [2]
    with pytest.raises(ValueError, match="1 to 5"):
        BEST.parse('{"reason": "x", "index": [0, 6]}')


def test_triples_join_two_different_listed_entities():
    ends = [("oslo", "Norway"), ("Oslo", "Norway"), ("Oslo", "Oslo"), ("Oslo", "Europe")]
    reply = json.dumps([{"subject": head, "predicate": "is in", "object": tail} for head, tail in ends])
    assert TRIPLES.parse(reply) == [Triple("Oslo", "is in", "Norway")]
    assert TRIPLES.parse(f"None but these: {reply}") == TRIPLES.parse(reply)
    assert TRIPLES.parse("**None**") == []


WORDS = st.sampled_from(["Oslo", "Norway", "index", "reply", "subject", "predicate", "object"])
JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 9) | st.floats() | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner),
)


@given(st.text() | JSON.map(json.dumps))
def test_any_reply_gives_a_valid_answer_or_a_value_error(reply):
    with suppress(ValueError):
        assert all(name in ("Oslo", "Norway") and 0 <= score <= 1 for name, score in SCORES.parse(reply).items())
    with suppress(ValueError):
        assert set(BEST.parse(reply)) <= set(range(5))
    with suppress(ValueError):
        assert all({triple.subject, triple.object} == {"Oslo", "Norway"} for triple in TRIPLES.parse(reply))


# Hypothesis also draws strings from the source, where the verdicts' own words are.
@given(
    st.text().filter(lambda text: not re.search(r"(?i)this is (fake|real|unverified) news", text))
    | JSON.map(json.dumps)
)
def test_a_reply_that_states_no_verdict_gives_none(reply):
    with pytest.raises(ValueError, match="does not begin"):
        parse_verdict(reply)
