"""Appendix C.1: a relevance score for each concept."""

from collections.abc import Sequence
from typing import Any

from dkfnd.item import NewsItem
from dkfnd.prompts.prompt import Prompt
from dkfnd.prompts.reply import Question


def concept_scores(item: NewsItem, candidates: Sequence[str], item_tokens: int) -> Question[dict[str, float]]:
    spelling = {candidate.casefold(): candidate for candidate in candidates}

    def read(value: Any) -> dict[str, float]:
        scores = {}
        for pair in value if isinstance(value, list) else ():
            match pair:
                case [str(concept), int(score) | float(score)] if 0 <= score <= 1:
                    if (known := spelling.get(concept.strip().casefold())) is not None:
                        scores[known] = float(score)
        if not scores:
            raise ValueError("it scores none of the listed concepts between 0 and 1")
        return scores

    score = {"enum": [tenths / 10 for tenths in range(11)]}
    pairs = [_tuple_schema([{"const": candidate}, score]) for candidate in candidates]
    prompt = Prompt("detect", {"item": item, "candidates": candidates, "item_tokens": item_tokens})
    return Question(prompt, _tuple_schema(pairs), read)


def _tuple_schema(parts: Sequence[dict[str, Any]]) -> dict[str, Any]:
    return {"type": "array", "prefixItems": parts, "minItems": len(parts), "maxItems": len(parts)}
