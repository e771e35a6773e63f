"""Appendix C.2: the most relevant of the retrieved examples."""

import math
from collections.abc import Sequence
from itertools import permutations
from typing import Any

from dkfnd.item import Example
from dkfnd.prompts.prompt import Prompt
from dkfnd.prompts.reply import Question, object_schema

_MOST_ORDERINGS = 400


def best_examples(
    examples: Sequence[Example], concepts: Sequence[str], keep: int, item_tokens: int
) -> Question[list[int]]:
    """The answer is up to `keep` different positions in `examples`, best first."""
    numbers = range(1, len(examples) + 1)

    def read(value: Any) -> list[int]:
        given = value.get("index") if isinstance(value, dict) else None
        if not isinstance(given, list) or not given or any(str(n) not in map(str, numbers) for n in given):
            raise ValueError(f'its "index" is not a list of numbers from 1 to {len(examples)}')
        return list(dict.fromkeys(int(number) - 1 for number in given))[:keep]

    index: dict[str, Any]
    if math.perm(len(examples), keep) <= _MOST_ORDERINGS:
        # Grammars cannot say "all different", but they can list the orderings that are.
        index = {"enum": [list(ordering) for ordering in permutations(numbers, keep)]}
    else:
        index = {"type": "array", "items": {"enum": list(numbers)}, "minItems": keep, "maxItems": keep}
    values = {"examples": examples, "concepts": concepts, "keep": keep, "item_tokens": item_tokens}
    schema = object_schema(reason={"type": "string", "maxLength": 160}, index=index)
    return Question(Prompt("inside_judge", values), schema, read)
