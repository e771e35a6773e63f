"""A claim against its passages: a Yes or No to be scored, or a finding with its ground."""

from collections.abc import Sequence
from typing import Any, NamedTuple, get_args

from dkfnd.prompts.prompt import Prompt
from dkfnd.prompts.reply import Question, object_schema
from dkfnd.report import Finding

_TOKENS = 320


class Ruling(NamedTuple):
    """`passage` counts from 0."""

    finding: Finding
    passage: int | None
    reason: str


def is_it_true(statement: str, passages: Sequence[str]) -> Prompt:
    return Prompt("claim_score", {"statement": statement, "passages": passages, "tokens": _TOKENS})


def ruling_on(statement: str, passages: Sequence[str], date: str) -> Question[Ruling]:
    def read(value: Any) -> Ruling:
        match value:
            case {"finding": "not_enough", "reason": str(reason)}:
                return Ruling("not_enough", None, reason)
            case {"finding": "supported" | "refuted" as finding, "passage": int(number), "reason": str(reason)}:
                if 1 <= number <= len(passages):
                    return Ruling(finding, number - 1, reason)
                raise ValueError("it does not give the number of a passage")
        raise ValueError("it is not an object with a reason, a finding and a passage")

    schema = object_schema(
        reason={"type": "string", "maxLength": 400}, finding={"enum": [*get_args(Finding)]}, passage={"type": "integer"}
    )
    values = {"statement": statement, "passages": passages, "date": date[:40], "tokens": _TOKENS}
    return Question(Prompt("claim_ruling", values), schema, read)
