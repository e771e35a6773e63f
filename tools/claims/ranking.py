"""Which of an item's sentences is its news, and how much each of the others matters."""

import json
import math
from collections import Counter
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

from dkfnd.tools.claims.clauses import Clause
from dkfnd.tools.claims.pronouns import opening_pronoun
from dkfnd.tools.claims.sentences import Sentence
from dkfnd.tools.text.words import coverage, stems

# News is not kept for the end.
CANDIDATES = 12


def features(sentences: Sequence[Sentence]) -> list[dict[str, float]]:
    """For each of the first few sentences."""
    held = [stems(sentence.tidied.text) for sentence in sentences]
    spread = Counter(stem for found in held for stem in found)
    total = sum(math.log(count) for count in spread.values()) + 1
    rows, facts_before = [], 0.0
    for position, (sentence, own) in enumerate(zip(sentences[:CANDIDATES], held, strict=False)):
        doc, recurring = sentence.doc, sum(math.log(spread[stem]) for stem in own)
        length = math.log(1 + len(own))
        rows.append({
            "position": math.log(1 + position),
            "facts before": math.log(1 + facts_before),
            "checkable": sentence.kind.checkable,
            "chatter": sentence.kind.chatter,
            "length": length,
            "length squared": length**2,
            "share of the recurring words": math.sqrt(recurring / total),
            "density of recurring words": recurring / (2 + len(own)) / math.log(2 + len(sentences)),
            "names": math.log(1 + sum(token.pos_ == "PROPN" for token in doc)),
            "pronoun subject": float(opening_pronoun(Clause.whole(doc)) is not None),
            "no verb": float(not any(token.pos_ in ("VERB", "AUX") for token in doc)),
            "quotation": float(sentence.tidied.text[0] in "\"“"),
            "question": float(sentence.tidied.text.endswith("?")),
        })  # fmt: skip
        facts_before += sentence.kind.checkable
    return rows


def likeliest_news(sentences: Sequence[Sentence]) -> list[int]:
    """Positions, the best first. `dkfnd.evals.calibration` fits the weights to fact-checkers' own wordings."""
    scores = [sum(_weights()[name] * value for name, value in row.items()) for row in features(sentences)]
    return sorted(range(len(scores)), key=lambda position: -scores[position])


def weight_of(sentence: Sentence, central: str) -> float:
    """An accusation matters most, then what adds to the news, then what is only checkable."""
    return 3 * sentence.kind.accusation + sentence.kind.checkable + coverage(central, sentence.tidied.text)


@cache
def _weights() -> dict[str, float]:
    return dict(json.loads(files("dkfnd.tools.claims").joinpath("ranking.json").read_bytes()))
