"""A small model favours one verdict whatever it is shown. This is by how much, in log odds of "fake".

It is midway between the model's odds on a few fake and a few real examples. A prompt with no content would need no
examples, but SmolLM2-360M's odds on one were over a unit away from its median odds on real items.
"""

from collections.abc import Callable, Sequence
from functools import partial
from statistics import fmean

from dkfnd.item import Example
from dkfnd.prompts.determine import NO_REASON, VerdictPrompts
from dkfnd.prompts.prompt import Prompt
from dkfnd.report import Opinion
from dkfnd.tools.examples.given import Examples, Fitted
from dkfnd.tools.examples.neighbours import CLASSES
from dkfnd.tools.llm.base import LanguageModel

# From an example, its place in its class, and the others of each class.
Ask = Callable[[Example, int, list[list[Example]]], Prompt]


class Bias:
    """Each of the three is measured when it is first called. The inside is shown `shown` examples of each class."""

    def __init__(self, llm: LanguageModel, prompts: VerdictPrompts, examples: Examples, shown: int) -> None:
        def by_examples(example: Example, place: int, others: list[list[Example]]) -> Prompt:
            return prompts.from_examples(example.item, [one for group in others for one in group[:shown]])

        def by_documents(example: Example, place: int, others: list[list[Example]]) -> Prompt:
            return prompts.from_evidence(example.item, [one.item.article for group in others for one in group[:1]])

        def by_opinions(example: Example, place: int, others: list[list[Example]]) -> Prompt:
            sides = [Opinion(verdict=label, explanation=NO_REASON) for label in CLASSES]
            return prompts.from_opinions(example.item, sides[place % 2], sides[1 - place % 2])

        self.inside, self.outside, self.arbiter = (
            Fitted(examples, partial(_midway, llm, ask, tried))
            for ask, tried in ((by_examples, 8), (by_documents, 4), (by_opinions, 4))
        )


def _midway(llm: LanguageModel, ask: Ask, tried: int, examples: Sequence[Example]) -> float:
    ordered = sorted(examples, key=lambda example: example.item.fingerprint)
    groups = [[example for example in ordered if example.label == label][:tried] for label in CLASSES]
    means = []
    for group in filter(None, groups):
        found = []
        for place, example in enumerate(group):
            others = [[one for one in (*g[place + 1 :], *g[: place + 1]) if one is not example] for g in groups]
            if (odds := llm.odds(ask(example, place, others))) is None:
                return 0.0
            found.append(odds)
        means.append(fmean(found))
    return fmean(means) if means else 0.0
