"""An item's claims, as an LLM words them."""

from typing import Any, NamedTuple

from dkfnd.item import NewsItem
from dkfnd.prompts.prompt import Prompt
from dkfnd.prompts.reply import Question, object_schema


class Extracted(NamedTuple):
    """`opening` is the first words of the item's sentence that makes the claim."""

    opening: str
    statement: str
    query: str


def claims_of(item: NewsItem, most: int, tokens: int) -> Question[list[Extracted]]:
    def read(value: Any) -> list[Extracted]:
        if not isinstance(value, list):
            raise ValueError("it is not a list of claims")
        return [_extracted(entry) for entry in value[:most]]

    entry = object_schema(
        opening={"type": "string", "maxLength": 60},
        statement={"type": "string", "maxLength": 200},
        query={"type": "string", "maxLength": 80},
    )
    prompt = Prompt("extraction", {"item": item, "most": most, "tokens": tokens})
    return Question(prompt, {"type": "array", "items": entry, "maxItems": most}, read, nothing="none")


def _extracted(entry: Any) -> Extracted:
    match entry:
        case {"opening": str(opening), "statement": str(statement), "query": str(query)}:
            return Extracted(*(" ".join(text.split())[:400] for text in (opening, statement, query)))
    raise ValueError("a claim is not an object with an opening, a statement and a query")
