"""Whether a message is a new item or asks about the last report, and if so, about what."""

from dataclasses import dataclass
from typing import Literal, cast, get_args

from dkfnd.item import LINK
from dkfnd.tools.models.probes import Classifier, Probe
from dkfnd.tools.text.languages import READABLE, ByLanguage, language_of

Topic = Literal[
    "new", "why", "claims", "sources", "standing", "other_side", "confidence", "summary", "reply", "examples",
    "earlier", "unchecked", "thanks",
]  # fmt: skip

TOPICS = Probe(
    package="dkfnd.tools.conversation",
    name="topics",
    examples_files=("messages.jsonl",),
    labels=get_args(Topic),
    views=("first 1/2", "first 3/4"),
    penalty=30,
)
LONGEST_QUESTION = 400


@dataclass(frozen=True)
class TopicReader:
    classifiers: ByLanguage[Classifier]

    def __call__(self, message: str, *, about_the_report: bool = False) -> Topic:
        """`about_the_report` is the person's own word for it."""
        language = language_of(message)
        if not about_the_report and (len(message) > LONGEST_QUESTION or LINK.search(message) or not message.strip()):
            return "new"
        if language not in READABLE:
            return "summary" if about_the_report else "new"
        (chances,) = self.classifiers(language)([(" ".join(message[:LONGEST_QUESTION].split()),)])
        if chances.pop("new") > 0.5 and not about_the_report:
            return "new"
        return cast(Topic, max(chances, key=lambda topic: chances[topic]))
