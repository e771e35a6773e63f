import json
import re

import pytest
from hypothesis import given, settings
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


NAMES = st.sampled_from(["Oslo", "Norway"])
WRAPPINGS = st.sampled_from(["%s", "Sure!\n```json\n%s\n```", '{"reply": %s}', "<think>[1]</think>%s Anything else?"])


@given(st.dictionaries(NAMES, st.floats(0, 1), min_size=1), WRAPPINGS)
def test_any_well_formed_scores_are_read(scores, wrapping):
    assert SCORES.parse(wrapping % json.dumps([*scores.items()])) == scores


@given(st.permutations(range(5)), WRAPPINGS)
def test_any_well_formed_choice_is_read(order, wrapping):
    assert BEST.parse(wrapping % json.dumps({"index": [position + 1 for position in order]})) == order[:2]


@given(st.permutations(["Oslo", "Norway"]), st.from_regex(r"[a-z][a-z -]{0,20}[a-z]", fullmatch=True), WRAPPINGS)
def test_any_well_formed_triple_is_read(ends, predicate, wrapping):
    triple = Triple(ends[0], predicate, ends[1])
    assert TRIPLES.parse(wrapping % json.dumps([triple._asdict()])) == [triple]


# Random JSON is almost never an answer, so these have an answer's shape, with parts that may be wrong.
ENDS = NAMES | WORDS | JSON
NEAR_MISSES = (
    st.lists(st.tuples(ENDS, st.floats(-1, 2) | JSON), max_size=3),
    st.fixed_dictionaries({"index": st.lists(st.integers(0, 6), max_size=3) | JSON}),
    st.lists(st.fixed_dictionaries({"subject": NAMES, "predicate": WORDS, "object": ENDS}), max_size=3),
)
RULES = (
    lambda scores: all(name in ("Oslo", "Norway") and 0 <= score <= 1 for name, score in scores.items()),
    lambda best: set(best) <= set(range(5)) and len(best) == len(set(best)) <= 2,
    lambda triples: all({triple.subject, triple.object} == {"Oslo", "Norway"} for triple in triples),
)


@pytest.mark.parametrize(
    ("question", "near_misses", "is_valid"),
    list(zip((SCORES, BEST, TRIPLES), NEAR_MISSES, RULES, strict=True)),
    ids=["scores", "best", "triples"],
)
def test_any_reply_gives_a_valid_answer_or_a_value_error(question, near_misses, is_valid):
    outcomes = set()

    @given(st.text() | JSON.map(json.dumps) | near_misses.map(json.dumps))
    @settings(max_examples=300)
    def read(reply):
        try:
            answer = question.parse(reply)
        except ValueError:
            outcomes.add("refused")
        else:
            assert is_valid(answer)
            outcomes.add("answered" if answer else "empty")

    read()
    assert {"answered", "refused"} <= outcomes


# Hypothesis also draws strings from the source, where the verdicts' own words are.
@given(
    st.text().filter(lambda text: not re.search(r"(?i)this is (fake|real|unverified) news", text))
    | JSON.map(json.dumps)
)
def test_a_reply_that_states_no_verdict_gives_none(reply):
    with pytest.raises(ValueError, match="does not begin"):
        parse_verdict(reply)
