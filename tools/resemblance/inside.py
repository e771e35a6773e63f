"""The inside branch of the default preset: a verdict from how an item resembles the examples."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from dkfnd.item import Example, Label, Neighbour, NewsItem
from dkfnd.report import Inside, Opinion
from dkfnd.tools.examples.given import BATCH_SAMPLE, Examples, Fitted
from dkfnd.tools.examples.neighbours import CLASSES, NeighbourIndex
from dkfnd.tools.presenting.wording import chance_in_words
from dkfnd.tools.resemblance.background import Background
from dkfnd.tools.resemblance.features import FeatureReader
from dkfnd.tools.resemblance.odds import MOST_WRONG
from dkfnd.tools.resemblance.probe import Probe
from dkfnd.tools.resemblance.weights import Weighed, weighed_most
from dkfnd.tools.runtime import journal
from dkfnd.tools.text.languages import ENGLISH, ByLanguage, language_of, name_of

_SMALLEST_BATCH = 20
_MOSTLY = 0.8


class Fit(NamedTuple):
    reader: FeatureReader
    neighbours: NeighbourIndex
    probe: Probe
    size: int
    estimated: bool


def reader_for(examples: Sequence[Example], readers: ByLanguage[FeatureReader]) -> FeatureReader:
    english = sum(language_of(example.item.article) == ENGLISH for example in examples)
    return readers.english if english >= _MOSTLY * len(examples) else readers.other


class Resemblance:
    """With no `fake_rate`, that is estimated from the `batch`, which is learnt from too."""

    def __init__(
        self,
        examples: Examples,
        readers: ByLanguage[FeatureReader],
        background: Callable[[FeatureReader], Background],
        *,
        neighbours: int,
        kept: int,
        fake_rate: float | None,
        batch: Sequence[NewsItem],
        force: bool,
    ) -> None:
        self._readers, self._background, self._batch = readers, background, batch if fake_rate is None else ()
        self._neighbours, self._kept, self._fake_rate, self._force = neighbours, kept, fake_rate, force
        self.fitted = Fitted(examples, self._fit)

    def find(self, item: NewsItem, concepts: Sequence[str]) -> list[Neighbour]:
        """Nearest in topic, which is what a reader can see for themselves."""
        fit = self.fitted()
        return fit.neighbours.nearest(fit.reader.of_item(item).features.topic[0], self._neighbours)

    def judge(self, concepts: Sequence[str], found: Sequence[Neighbour]) -> list[Neighbour]:
        """Of each class, those that mention the most of the item's concepts; then the nearest."""

        def relevance(example: Neighbour) -> tuple[int, float]:
            text = example.item.article.casefold()
            return -sum(concept.casefold() in text for concept in concepts), example.distance

        ranked = sorted(found, key=relevance)
        return [example for label in CLASSES for example in [e for e in ranked if e.label == label][: self._kept]]

    def determine(self, item: NewsItem, kept: Sequence[Neighbour]) -> Opinion:
        """The classifier is fitted on every example. Those kept are only shown."""
        fit = self.fitted()
        probe, read, language = fit.probe, fit.reader.of_item(item), language_of(item.article)
        if self._fake_rate is None and not fit.estimated:
            journal.note(f"Estimating the share of fakes takes a batch of {_SMALLEST_BATCH} texts, so 50% was assumed.")
        assessment = probe.assess(read.features)
        p_fake = round(float(assessment.p_fake[0]), 4)
        label: Label = "fake" if p_fake > 0.5 else "real"
        if doubt := _doubt(fit, language, bool(assessment.familiar[0])):
            if not self._force:
                # No probability either: it was calibrated on the examples, and means nothing away from them.
                return Inside(verdict="unverified", explanation=doubt, fake_rate=probe.fake_rate)
            journal.note(f"The inside verdict was forced. {doubt}")
        elif not (assessment.sure[0] or self._force):
            explanation = (
                f"By your examples it is {chance_in_words(p_fake)}. That is not sure enough for "
                f"{1 - MOST_WRONG:.0%} of their answers to be right."
            )
            return Inside(verdict="unverified", p_fake=p_fake, explanation=explanation, fake_rate=probe.fake_rate)
        weighed = weighed_most(probe, read, language, fake=label == "fake")
        share = f"{probe.fake_rate:.0%} of such items are fake" + ", as estimated from the batch" * fit.estimated
        explanation = (
            f"Going by how it resembles your {fit.size} examples in style and wording, it looks {label} (if {share}). "
            f"{_in_words(weighed)}That is resemblance only: no fact in it was checked."
        )
        about = {"guess": bool(doubt), "fake_rate": probe.fake_rate, **weighed._asdict()}
        return Inside(verdict=label, p_fake=p_fake, explanation=explanation, **about)

    def _fit(self, examples: Sequence[Example]) -> Fit:
        reader = reader_for(examples, self._readers)
        features = reader.of_examples([example.item for example in examples])
        fake = np.array([example.label == "fake" for example in examples])
        # Chosen by content, so that the order of a file changes nothing.
        texts = {item.fingerprint: item for item in self._batch if not item.is_link}
        sample = [texts[key] for key in sorted(texts)[:BATCH_SAMPLE]]
        batch = reader.of_examples(sample, "the batch") if len(sample) >= _SMALLEST_BATCH else None
        probe = Probe(features, fake, self._background(reader), self._fake_rate or 0.5, batch)
        return Fit(reader, NeighbourIndex(examples, features.topic), probe, len(examples), bool(batch and probe.auc))


def _in_words(weighed: Weighed) -> str:
    words = ", ".join(f"“{word}”" for word in weighed.words)
    sentences = " and ".join(f"“{' '.join(sentence.split())[:200]}”" for sentence in weighed.sentences)
    parts = filter(None, [words and f"the word{'s' * (len(weighed.words) > 1)} {words}", sentences])
    return f"What weighed most: {told}. " if (told := "; ".join(parts)) else ""


def _doubt(fit: Fit, language: str, familiar: bool) -> str | None:
    probe, count = fit.probe, fit.size
    if language not in fit.reader.languages:
        return f"The encoder of your examples cannot read {name_of(language)}; give examples in that language."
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
