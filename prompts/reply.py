"""What a structured reply looks like, and how its JSON is found among a model's words."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from dkfnd.prompts.prompt import Prompt

T = TypeVar("T")

_MAX_REPLY_CHARACTERS = 20_000


@dataclass(frozen=True)
class Question(Generic[T]):
    """A prompt and the format of its reply.

    `schema` constrains models that can be constrained. `read` checks the JSON of any model, and raises
    `ValueError`, saying what is wrong. `nothing` is a bare word that may stand for an empty list.
    """

    prompt: Prompt
    schema: dict[str, Any]
    read: Callable[[Any], T]
    nothing: str | None = None

    def parse(self, reply: str) -> T:
        reply = without_thinking(reply)[:_MAX_REPLY_CHARACTERS]
        if self.nothing and re.match(rf"\W*{self.nothing}\b", reply, re.IGNORECASE) and "{" not in reply:
            return self.read([])
        start = re.search(r"[\[{]", reply)
        if start is None:
            raise ValueError("it holds no JSON")
        try:
            value, _ = json.JSONDecoder(strict=False).raw_decode(reply, start.start())
        except (ValueError, RecursionError):
            raise ValueError("its JSON is broken or cut short") from None
        # Servers constrain objects only, so they are given the schema inside {"reply": ...}.
        return self.read(value["reply"] if isinstance(value, dict) and "reply" in value else value)


def without_thinking(reply: str) -> str:
    """Reasoning models open with their working, which may try out every answer. Some send only its closing tag."""
    answer = reply.partition("</think>")[2] if "</think>" in reply else reply
    return "" if answer.lstrip().startswith("<think>") else answer.strip()


def object_schema(**properties: dict[str, Any]) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": properties,
        "required": [*properties],
        "additionalProperties": False,
    }
