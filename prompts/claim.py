"""A claim against its passages: a finding, the passage that decides it, and perhaps something more to search for."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, get_args

from dkfnd.prompts.prompt import Prompt
from dkfnd.prompts.reply import Question, object_schema
from dkfnd.report import Finding

_TOKENS = 160


class Ruling(NamedTuple):
    """`passage` counts from 0."""

    finding: Finding
    passage: int | None
    reason: str
    search: str = ""


def ruling_on(
    statement: str, passages: Sequence[Mapping[str, str]], date: str, *, may_search: bool
) -> Question[Ruling]:
    """Each passage has a `text`, a `site`, its `standing` and a `date`."""

    def read(value: Any) -> Ruling:
        match value:
            case {"finding": "not_enough", "reason": str(reason)}:
                search = value.get("search")
                return Ruling(
                    "not_enough", None, reason, " ".join(search.split())[:200] if isinstance(search, str) else ""
                )
            case {"finding": "supported" | "refuted" as finding, "passage": int(number), "reason": str(reason)}:
                if 1 <= number <= len(passages):
                    return Ruling(finding, number - 1, reason)
                raise ValueError("it does not give the number of a passage")
        raise ValueError("it is not an object with a reason, a finding and a passage")

    schema = object_schema(
        reason={"type": "string", "maxLength": 400},
        finding={"enum": [*get_args(Finding)]},
        passage={"type": "integer"},
        **({"search": {"type": "string", "maxLength": 120}} if may_search else {}),
    )
    values = {
        "statement": statement,
        "passages": passages,
        "date": date[:40],
        "tokens": _TOKENS,
        "may_search": may_search,
    }
    return Question(Prompt("claim_ruling", values), schema, read)
