"""What a parse would tell of a sentence, for the languages that have no parser."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from dkfnd.tools.models.probes import Classifier, Probe

FORMS = Probe(
    package="dkfnd.tools.claims",
    name="forms",
    examples_files=("forms.jsonl",),
    labels=("plain", "reported", "question"),
    views=("first 1/2", "first 3/4"),
    penalty=100,
)
TIMES = replace(FORMS, name="times", examples_files=("times.jsonl",), labels=("news", "record"))


class Form(NamedTuple):
    """A `reported` sentence gives someone's word for something. A `recent` one tells of something new."""

    reported: bool
    recent: bool


@dataclass(frozen=True)
class FormReader:
    forms: Classifier
    times: Classifier

    def __call__(self, sentence: str) -> Form:
        encoded = self.forms.encoder([(" ".join(sentence.split()),)])
        return Form(self.forms.read(encoded)[0]["reported"] > 0.5, self.times.read(encoded)[0]["news"] > 0.5)
