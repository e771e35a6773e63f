"""A follow-up on a report: routed by its meaning, and answered from that report alone."""

import re
from dataclasses import dataclass
from functools import partial

from dkfnd.errors import ModelUnavailableError, ReplyError
from dkfnd.prompts.prompt import Prompt
from dkfnd.report import Report
from dkfnd.tools.conversation.answers import answer_on
from dkfnd.tools.conversation.topics import Topic, TopicReader
from dkfnd.tools.llm.chat import ChatModel
from dkfnd.tools.text.words import words

_QUOTATION = re.compile(r"[\"“]([^\"“”]*)[\"”]|https?://[^\s\"“”<>)]*[^\s\"“”<>).,]")
_BACKGROUND: tuple[Topic, ...] = ("summary", "claims", "sources", "standing")


@dataclass(frozen=True)
class FollowUp:
    """A served `llm` words the answer, and streams it. If it fails or misquotes, the plain answer stands."""

    topic_of: TopicReader
    llm: ChatModel | None = None

    def __call__(self, report: Report, message: str, *, about_the_report: bool = False) -> str | None:
        """`None` if the message is a new item."""
        if (topic := self.topic_of(message, about_the_report=about_the_report)) == "new":
            return None
        plain = answer_on(topic, report)
        if self.llm is None or topic == "thanks":
            return plain
        facts = "\n\n".join([plain, *(answer_on(other, report) for other in _BACKGROUND if other != topic)])
        prompt = Prompt("follow_up", {"headline": report.headline, "facts": facts, "question": message})
        try:
            return self.llm.write(prompt, partial(checked_part, f"{report.headline} {facts}"))
        except (ReplyError, ModelUnavailableError):
            return plain


def checked_part(facts: str, answer: str, whole: bool) -> str:
    """As much of an answer as may be shown: up to an open quotation or an unfinished word, unless it is `whole`.

    Raises `ValueError` if it quotes words, or gives a link, that the facts do not hold.
    """
    shown = answer if whole else answer[: answer.rfind(" ") + 1]
    known, end = f" {' '.join(words(facts))} ", 0
    for quoted in _QUOTATION.finditer(shown):
        if not (quoted[0] in facts if quoted[1] is None else f" {' '.join(words(quoted[1]))} " in known):
            raise ValueError("it quotes something that the report does not hold")
        end = quoted.end()
    unclosed = re.search(r"[\"“]", shown[end:])
    if whole and (unclosed or not shown):
        raise ValueError("it is empty, or ends inside a quotation")
    return shown[: end + unclosed.start()] if unclosed else shown
