"""Appendices C.4 to C.7: a verdict in the first sentence, then its reason."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from dkfnd.item import Example, NewsItem
from dkfnd.prompts.prompt import Prompt
from dkfnd.prompts.reply import Question, object_schema, without_thinking
from dkfnd.report import Opinion

Answer = Literal["fake", "real", "unverified"]

OPENINGS: dict[Answer, str] = {
    "fake": "[This is fake news]",
    "real": "[This is real news]",
    "unverified": "[This is unverified news]",
}

# The paper offers two verdicts. The third is only understood, from a model that declines.
OFFERED: dict[Answer, str] = {answer: words for answer, words in OPENINGS.items() if answer != "unverified"}

NO_REASON = "The model gave no reason."

# Only a whole first sentence counts: not "This is real news?", nor "[This is fake news] is what they say".
_OPENING = re.compile(
    r"""\W* (?: (?:verdict|decision|output|explanation|answer) [\w ]{0,15} \W* :\W* )?
    this\ is\ (fake|real|unverified)\ news
    (?= [\]*_]* (?: \s*\Z | [.!,:;\n] | \ ?[–—-] | \ (?:because|as|since)\b ) | [\]*_]+ \s* (?-i:[A-Z0-9"“(*]) )
    (?! \W*\bor\b )""",
    re.IGNORECASE | re.VERBOSE,
)
_ANY_OPENING = re.compile(r"(?:\[|^\W*)this is (fake|real|unverified) news", re.IGNORECASE | re.MULTILINE)


@dataclass(frozen=True)
class VerdictPrompts:
    item_tokens: int

    def from_examples(self, item: NewsItem, examples: Sequence[Example]) -> Prompt:
        return Prompt("inside_determine", {**vars(self), "item": item, "examples": examples})

    def from_evidence(self, item: NewsItem, passages: Sequence[str]) -> Prompt:
        return Prompt("outside_determine", {**vars(self), "item": item, "passages": passages})

    def from_opinions(self, item: NewsItem, inside: Opinion, outside: Opinion, *, simplified: bool = False) -> Prompt:
        values = {"item": item, "inside": inside, "outside": outside, "simplified": simplified}
        return Prompt("integrated_determine", {**vars(self), **values})


def parse_verdict(reply: str) -> Opinion:
    """Raises `ValueError` unless the reply opens with one clear verdict, and gives no other."""
    reply = without_thinking(reply)
    match = _OPENING.match(reply[:300])
    if match is None or {word.lower() for word in _ANY_OPENING.findall(reply)} - {match[1].lower()}:
        raise ValueError(f"it does not begin with just one of {OPENINGS['real']} and {OPENINGS['fake']}")
    return opinion(next(key for key in OPENINGS if key == match[1].lower()), reply[match.end() :])


def opinion(answer: Answer, reason: str, p_fake: float | None = None) -> Opinion:
    reason = re.sub(r"\A[\s.,:;*_\]–—-]*(reason\W*:[\s*]*)?", "", reason, flags=re.IGNORECASE)
    explanation = " ".join(reason.split()) or NO_REASON
    return Opinion(verdict=answer, p_fake=p_fake, explanation=explanation)


def verdict_as_json(prompt: Prompt) -> Question[Opinion]:
    """The same reply as an object, for servers that can constrain JSON and nothing else.

    "Unverified" is always allowed here, or a model that declined to answer would be made to pick a label.
    """

    def read(value: Any) -> Opinion:
        match value:
            case {"verdict": str(verdict), "reason": str(reason)}:
                return parse_verdict(f"{verdict}\n{reason}")
        raise ValueError("it has no verdict and reason")

    reason = {"type": "string", "maxLength": 500}
    return Question(prompt, object_schema(verdict={"enum": [*OPENINGS.values()]}, reason=reason), read)
