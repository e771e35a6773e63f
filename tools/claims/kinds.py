"""What kind of thing a sentence is. Only a fact, an accusation or a denial can be checked."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from dkfnd.tools.models.probes import Classifier, Probe

# On the entailment model, for the few sentences of a post.
KINDS = Probe(
    package="dkfnd.tools.claims",
    name="kinds",
    examples_files=("sentences.jsonl",),
    labels=("fact", "accusation", "denial", "opinion", "chatter", "vague"),
    views=("first 1/2", "first 3/4"),
    penalty=200,
)
# On the reranker, which is ten times as fast, for the many of an article or a page.
QUICK_KINDS = replace(KINDS, name="quick_kinds", views=("opening 2/3", "first 1/2", "first 3/4"))


class Kind(NamedTuple):
    """A `denial` calls something false or corrects it. `chatter` is a greeting, a plea to share, a byline.

    What is `vague` means something, but too little to check.
    """

    fact: float = 0.0
    accusation: float = 0.0
    denial: float = 0.0
    opinion: float = 0.0
    chatter: float = 0.0
    vague: float = 0.0

    @property
    def checkable(self) -> float:
        return self.fact + self.accusation + self.denial


Kinds = Callable[[Sequence[str]], list[Kind]]


@dataclass(frozen=True)
class KindReader:
    classifier: Classifier

    def __call__(self, sentences: Sequence[str]) -> list[Kind]:
        return [Kind(**chances) for chances in self.classifier([(" ".join(text.split()),) for text in sentences])]
