"""The inside branch of the default preset: a verdict from how an item resembles the examples."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from dkfnd.item import Example, Label, Neighbour, NewsItem
from dkfnd.report import Inside, Opinion
from dkfnd.tools.examples.given import Examples, Fitted
from dkfnd.tools.examples.neighbours import CLASSES, NeighbourIndex
from dkfnd.tools.presenting.wording import chance_in_words
from dkfnd.tools.resemblance.background import Background
from dkfnd.tools.resemblance.features import FeatureReader
from dkfnd.tools.resemblance.probe import Probe
from dkfnd.tools.runtime import journal

# Between this and its mirror image, a probability is too near even to call.
LEAST_CHANCE = 0.6


class _Fit(NamedTuple):
    neighbours: NeighbourIndex
    probe: Probe
    size: int


class Resemblance:
    def __init__(
        self,
        examples: Examples,
        reader: FeatureReader,
        background: Callable[[], Background],
        *,
        neighbours: int,
        kept: int,
        fake_rate: float,
        force: bool,
    ) -> None:
        self._reader, self._background = reader, background
        self._neighbours, self._kept, self._fake_rate, self._force = neighbours, kept, fake_rate, force
        self._fitted = Fitted(examples, self._fit)

    def find(self, item: NewsItem, concepts: Sequence[str]) -> list[Neighbour]:
        """Nearest in topic, which is what a reader can see for themselves."""
        return self._fitted().neighbours.nearest(self._reader.of_item(item).topic[0], self._neighbours)

    def judge(self, concepts: Sequence[str], found: Sequence[Neighbour]) -> list[Neighbour]:
        """Of each class, those that mention the most of the item's concepts; then the nearest."""

        def relevance(example: Neighbour) -> tuple[int, float]:
            text = example.item.article.casefold()
            return -sum(concept.casefold() in text for concept in concepts), example.distance

        ranked = sorted(found, key=relevance)
        return [example for label in CLASSES for example in [e for e in ranked if e.label == label][: self._kept]]

    def determine(self, item: NewsItem, kept: Sequence[Neighbour]) -> Opinion:
        """The classifier is fitted on every example. Those kept are only shown."""
        _, probe, count = self._fitted()
        assessment = probe.assess(self._reader.of_item(item), self._fake_rate)
        p_fake = round(float(assessment.p_fake[0]), 4)
        label: Label = "fake" if p_fake > 0.5 else "real"
        if doubt := _doubt(probe, count, bool(assessment.familiar[0])):
            if not self._force:
                # No probability either: it was calibrated on the examples, and means nothing away from them.
                return Opinion(verdict="unverified", explanation=doubt)
            journal.note(f"The inside verdict was forced. {doubt}")
        elif max(p_fake, 1 - p_fake) < LEAST_CHANCE and not self._force:
            explanation = f"It resembles the fake and the real examples about equally ({chance_in_words(p_fake)})."
            return Opinion(verdict="unverified", p_fake=p_fake, explanation=explanation)
        explanation = (
            f"Going by how it resembles your {count} examples in style and wording, it is more likely {label} "
            f"(if {self._fake_rate:.0%} of such items are fake). That is resemblance only: no fact in it was checked."
        )
        return Inside(verdict=label, p_fake=p_fake, explanation=explanation, guess=bool(doubt))

    def _fit(self, examples: Sequence[Example]) -> _Fit:
        features = self._reader.of_examples([example.item for example in examples])
        fake = np.array([example.label == "fake" for example in examples])
        return _Fit(NeighbourIndex(examples, features.topic), Probe(features, fake, self._background()), len(examples))


def _doubt(probe: Probe, count: int, familiar: bool) -> str | None:
    if probe.auc is None:
        return f"Your {count} examples are too few to learn from; give at least 8 of each class."
    if not probe.separates:
        return (
            f"Cross-validation does not show that your {count} examples can tell fake from real "
            f"(AUC {probe.auc:.2f}); add more, or look for wrong labels."
        )
    if not familiar:
        return "This item is too unlike your examples for them to apply; add fake and real ones on its topic."
    return None
