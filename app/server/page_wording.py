"""The product's wording as a JavaScript module, so that the page keeps no copy of its own."""

import json
from itertools import groupby

from dkfnd.tools.presenting.wording import (
    ADVICE,
    BASES,
    FINDINGS,
    LEAST_SHOWN,
    MATCHES,
    REASONS,
    RIGHT_TO_LEFT,
    SIDES,
    STANCES,
    STANDINGS,
    VERDICTS,
    chance_in_words,
)

# Reports round a probability to four places.
_STEPS = 10_000


def wording_module() -> str:
    """`CHANCES` pairs each wording of a probability with the least probability that gets it, in rising order."""
    probabilities = (step / _STEPS for step in range(_STEPS + 1))
    chances = [(next(run), words) for words, run in groupby(probabilities, chance_in_words)]
    tables = {
        "ADVICE": ADVICE.pattern,
        "BASES": BASES,
        "CHANCES": chances,
        "FINDINGS": FINDINGS,
        "LEAST_SHOWN": LEAST_SHOWN,
        "MATCHES": MATCHES,
        "REASONS": REASONS,
        "RIGHT_TO_LEFT": RIGHT_TO_LEFT.pattern,
        "SIDES": SIDES,
        "STANCES": STANCES,
        "STANDINGS": STANDINGS,
        "VERDICTS": VERDICTS,
    }
    return "".join(f"export const {name} = {json.dumps(table)};\n" for name, table in tables.items())
