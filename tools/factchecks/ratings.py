"""What a rating means. Fact-checkers write them as free text, in any language."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Literal, cast, get_args

from dkfnd.tools.models.probes import Classifier, Probe

Meaning = Literal["false", "true", "misleading", "mixed", "satire", "unproven", "other"]

RATINGS = Probe(
    package="dkfnd.tools.factchecks",
    name="ratings",
    examples_files=("ratings.jsonl",),
    labels=get_args(Meaning),
    views=("opening 1/1", "first 1/2", "first 3/4"),
    penalty=30,
)
# A rating that is read wrongly as one of these makes a wrong verdict.
_LEAST = {"true": 0.9, "false": 0.8, "satire": 0.8}
_USUAL_LEAST = 0.5
_OPENING = re.compile(r"(.+?)(?:[.:!;。]| [-–—] )", re.DOTALL)


def _plain(rating: str) -> str:
    return " ".join(re.sub(r"[-_#*.!¡]", " ", rating.casefold()).split())


@cache
def _examples() -> dict[str, Meaning]:
    return {_plain(one.texts[0]): cast(Meaning, next(iter(one.labels))) for one in RATINGS.examples()}


def usual_meaning(rating: str) -> Meaning | None:
    """Of one of the classifier's own examples, alone or before a comment. These need no model."""
    opening = _OPENING.match(rating)
    commented = _examples().get(_plain(opening[1])) if opening else None
    # "True. But it was in 2015" is not plainly true.
    return _examples().get(_plain(rating)) or (commented if commented != "true" else None)


@dataclass(frozen=True)
class RatingReader:
    classifier: Classifier

    def __call__(self, rating: str) -> Meaning:
        if meaning := usual_meaning(rating):
            return meaning
        # A scale's direction differs from one publisher to the next.
        if not any(map(str.isalpha, rating.replace(" of ", ""))):
            return "other"
        # Most ratings are written with a capital, and so are the examples.
        text = " ".join(rating.replace("_", " ").split())[:300]
        (chances,) = self.classifier([(text.capitalize() if text.isupper() else text[0].upper() + text[1:],)])
        likeliest = max(chances, key=lambda label: chances[label])
        return cast(Meaning, likeliest) if chances[likeliest] >= _LEAST.get(likeliest, _USUAL_LEAST) else "other"
