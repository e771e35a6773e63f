"""What a text makes of a statement: it asserts it, only relays it, denies it, tells otherwise, or is beside the point.

The entailment model alone cannot tell "X died" from "X died, posts claim", nor a denial from a fact about someone
else. Its hidden states can, so a probe reads them.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from dkfnd.errors import ModelUnavailableError
from dkfnd.tools.models.probes import Classifier, Probe

STANCES = Probe(
    package="dkfnd.tools.claims",
    name="stances",
    examples_files=("stances.jsonl",),
    labels=("asserts", "relays", "denies", "contradicts", "other"),
    views=("opening 5/6", "opening 1/1", "first 1/2", "first 3/4", "second 3/4"),
    penalty=600,
)


class Stance(NamedTuple):
    """The entailment model's own two chances, then the probe's five. A denial answers the statement, while a text that
    only `contradicts` it shows no sign of having heard it."""

    entailment: float = 0.0
    contradiction: float = 0.0
    asserts: float = 0.0
    relays: float = 0.0
    denies: float = 0.0
    contradicts: float = 0.0
    other: float = 1.0


@dataclass(frozen=True)
class StanceReader:
    classifier: Classifier

    def __call__(self, pairs: Sequence[tuple[str, str]]) -> list[Stance]:
        """Each pair is a text and a statement."""
        encoded = self.classifier.encoder([(" ".join(text.split()), statement) for text, statement in pairs])
        if encoded and not {"entailment", "contradiction"} <= encoded[0].logits.keys():
            raise ModelUnavailableError("DKFND_ENTAILMENT must name a model that has the three labels of MNLI.")
        stances = []
        for one, chances in zip(encoded, self.classifier.read(encoded), strict=True):
            odds = {label: math.exp(logit) for label, logit in one.logits.items()}
            total = sum(odds.values())
            stances.append(Stance(odds["entailment"] / total, odds["contradiction"] / total, **chances))
        return stances
