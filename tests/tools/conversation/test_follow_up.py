from typing import get_args

import pytest

from dkfnd import Detector, NewsItem, Report
from dkfnd.report import Run
from dkfnd.tools.conversation.answers import answer_on
from dkfnd.tools.conversation.follow_up import FollowUp, checked_part
from dkfnd.tools.conversation.topics import Topic
from dkfnd.tools.readers.pasted import with_its_headline
from dkfnd.tools.runtime import journal
from support.reports import report_on
from support.scripted import scripted_llm


@pytest.mark.models
@pytest.mark.parametrize(
    ("message", "answer"),
    [
        ("Why do you call that fake", "It stands."),
        ("Which part of it is false?", "Refuted: “The dam burst”"),
        ("What does 90% mean?", "about 90 would be fake"),
        ("Is that source any good?", "no date"),
        ("summarize this report", "Fake: "),
        ("write something I can send to my sister", "does not seem to be true"),
        ("thanks a lot", "another story"),
        ("Did the mill burn down?", None),
        ("The source of the Rhine is in Spain.", None),
        ("Why the bishop sold the cathedral to a casino", None),
        ("https://a.example/why?", None),
    ],
)
def test_a_question_is_answered_from_the_report_and_a_story_is_not(message, answer):
    found = Detector(search="none").parts.follow_up(report_on(), message)
    assert answer in found if answer else found is None


@pytest.mark.parametrize("topic", get_args(Topic)[1:])
def test_every_topic_has_an_answer_even_for_a_report_with_nothing_in_it(topic):
    assert answer_on(topic, Report.of_unreadable("1", "It is dead.", Run(preset="default", models={}))).strip()


def test_resemblance_alone_earns_no_firm_reply():
    assert "could not settle" in answer_on("reply", report_on(basis="examples"))


@pytest.mark.parametrize(
    ("written", "stands"),
    [
        ("Engineers say “the dam stands”, at https://a.example/dam. So it is false.", True),
        ('Engineers say "the dam is perfectly safe", so it is false.', False),
        ("See https://made-up.example/dam for the rest of it.", False),
    ],
)
def test_an_llms_answer_is_streamed_only_as_far_as_its_quotations_hold(written, stands):
    told = []
    follow_up = FollowUp(lambda message, about_the_report: "sources", scripted_llm([written])[0])
    with journal.keeping(journal.Journal(lambda kind, text: told.append(text), watched=True)):
        answer = follow_up(report_on(), "source?")
    assert answer == (written if stands else answer_on("sources", report_on()))
    assert (bool(told), written.startswith("".join(told))) == (stands, True)


def test_an_open_quotation_is_held_back():
    assert checked_part("The dam stands.", "They say “the dam is ", False) == "They say "


BODY = (
    "The dam at Lake Orrin came through the storm unharmed, the water authority said on Wednesday after an inspection."
)


@pytest.mark.parametrize(
    ("text", "title"),
    [
        (f"The dam holds\n{BODY}", "The dam holds"),
        (
            f"Dam holds through the worst storm in years\r\n\r\n{BODY[:50]}\r\n{BODY[50:]}",
            "Dam holds through the worst",
        ),
        (f"Marie Curie was a physicist born in Warsaw\nPoland, who invented the telephone in 1876\n{BODY}", ""),
        (f"Marie Curie was born in\n\nwarsaw. {BODY}", ""),
    ],
)
def test_only_a_line_that_stands_apart_is_a_headline(text, title):
    assert with_its_headline(NewsItem(text=text)).title[:27] == title
