"""Appendices C.4 to C.6: a verdict in the first sentence, then its reason."""

import re
from collections.abc import Sequence
from typing import Any

from dkfnd.item import Example, Label, NewsItem
from dkfnd.prompts.prompt import Prompt
from dkfnd.prompts.reply import Question, object_schema, without_thinking
from dkfnd.report import Opinion

OPENINGS: dict[Label, str] = {"fake": "[This is fake news]", "real": "[This is real news]"}

# Only a plain first sentence counts. "This is fake news or real news" and "This is real news?" do not.
_OPENING = re.compile(
    r"""\W* (?: (?:verdict|decision|output|explanation|answer) [\w ]{0,15} \W* :\W* )?
    this\ is\ (fake|real)\ news (?: [*_]*[\].!,:;–—\n] | [*_]*\s*\Z | [*_]+ | (?=\ because\b|\ -) )
    (?! \W*\? | \W*(?:\bor\b|/) | \W*this\ is\ (?!\1)(?:fake|real)\ news )""",
    re.IGNORECASE | re.VERBOSE,
)


def from_examples(item: NewsItem, examples: Sequence[Example], item_tokens: int) -> Prompt:
    return Prompt("inside_determine", {"item": item, "examples": examples, "item_tokens": item_tokens})


def from_evidence(item: NewsItem, passages: Sequence[str], item_tokens: int) -> Prompt:
    return Prompt("outside_determine", {"item": item, "passages": passages, "item_tokens": item_tokens})


def from_opinions(item: NewsItem, inside: Opinion, outside: Opinion, item_tokens: int) -> Prompt:
    values = {"item": item, "inside": inside, "outside": outside, "item_tokens": item_tokens}
    return Prompt("integrated_determine", values)


def parse_verdict(reply: str) -> Opinion:
    """Raises `ValueError` unless the reply opens with one clear verdict."""
    reply = without_thinking(reply)
    match = _OPENING.match(reply[:300])
    if match is None:
        raise ValueError(f"it does not begin with {' or '.join(OPENINGS.values())}")
    return opinion("fake" if match[1].lower() == "fake" else "real", reply[match.end() :])


def opinion(label: Label, reason: str, p_fake: float | None = None) -> Opinion:
    reason = re.sub(r"\A[\s.,:;*\]–—-]*(reason\W*:[\s*]*)?", "", reason, flags=re.IGNORECASE)
    explanation = " ".join(reason.split()) or "The model gave no reason."
    return Opinion(verdict=label, p_fake=p_fake, explanation=explanation)


def verdict_as_json(prompt: Prompt) -> Question[Opinion]:
    """The same reply as an object, for servers that can constrain JSON and nothing else."""

    def read(value: Any) -> Opinion:
        match value:
            case {"verdict": str(verdict), "reason": str(reason)}:
                return parse_verdict(f"{verdict}\n{reason}")
        raise ValueError("it has no verdict and reason")

    reason = {"type": "string", "maxLength": 500}
    return Question(prompt, object_schema(verdict={"enum": [*OPENINGS.values()]}, reason=reason), read)
