"""Appendix C.3: triples between the entities of a passage."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from dkfnd.prompts.prompt import Prompt
from dkfnd.prompts.reply import Question, object_schema

# About as many as the paper's 256 new tokens can hold.
_MOST_TRIPLES = 6


class Triple(NamedTuple):
    subject: str
    predicate: str
    object: str


def triples_in(passage: str, entities: Sequence[str], item_tokens: int) -> Question[list[Triple]]:
    """The answer leaves out repeats, and triples whose ends are not two different listed entities."""
    spelling = {entity.casefold(): entity for entity in entities}

    def read(value: Any) -> list[Triple]:
        triples = []
        for fact in value if isinstance(value, list) else [value]:
            match fact:
                case {"subject": str(subject), "predicate": str(predicate), "object": str(target)}:
                    head, tail = (spelling.get(end.strip().casefold()) for end in (subject, target))
                    if head and tail and head != tail and predicate.strip():
                        triples.append(Triple(head, predicate.strip(), tail))
                case _:
                    raise ValueError("it is not a list of objects with a subject, a predicate and an object")
        return list(dict.fromkeys(triples))

    entity = {"enum": list(entities)}
    predicate = {"type": "string", "pattern": "^[a-z][a-z -]{1,39}$"}
    fact = object_schema(subject=entity, predicate=predicate, object=entity)
    values = {"passage": passage, "entities": entities, "most": _MOST_TRIPLES, "item_tokens": item_tokens}
    schema = {"type": "array", "items": fact, "maxItems": min(_MOST_TRIPLES, len(entities))}
    return Question(Prompt("outside_judge", values), schema, read, nothing="None")
