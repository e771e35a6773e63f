"""Claims as a served LLM words them. Each must stand on a sentence of the item, and follow from it."""

from dataclasses import dataclass

from dkfnd.errors import ReplyError
from dkfnd.item import NewsItem
from dkfnd.prompts.extraction import Extracted, claims_of
from dkfnd.report import Claim
from dkfnd.tools.claims.sentences import Reading
from dkfnd.tools.claims.stance import StanceReader
from dkfnd.tools.llm.base import LanguageModel
from dkfnd.tools.presenting.wording import counted
from dkfnd.tools.runtime import journal
from dkfnd.tools.text.languages import ByLanguage
from dkfnd.tools.text.words import words

_FOLLOWS = 0.7
# Enough for a pronoun to find its name.
_SENTENCES_BEFORE = 2


@dataclass(frozen=True)
class LlmExtraction:
    llm: LanguageModel
    stances: ByLanguage[StanceReader]
    item_tokens: int

    def __call__(self, item: NewsItem, reading: Reading, most: int) -> dict[int, list[Claim]]:
        """By the position of their sentence, the main one first. None if the LLM fails: the parse will do."""
        (answer,) = self.llm.answer([claims_of(item, most, self.item_tokens)])
        if isinstance(answer, ReplyError):
            journal.note_failure(f"Claims come from the parse alone. {answer}")
            return {}
        found: dict[int, list[Claim]] = {}
        for extracted in answer:
            if (position := self._anchor(extracted, reading)) is not None:
                sentence = reading.sentences[position]
                about = sentence.tidied.excerpt.model_dump() | {"language": sentence.language}
                found.setdefault(position, []).append(
                    Claim(**about, statement=extracted.statement, query=extracted.query)
                )
        if refused := len(answer) - sum(map(len, found.values())):
            journal.note(f"Left out {counted(refused, 'claim')} of the LLM's that the item does not make.")
        return found

    def cover(self, claims: list[Claim], own: list[Claim]) -> bool:
        """Whether the LLM's claims say all that the parse finds in their sentence."""
        told = " ".join(claim.statement for claim in claims)
        plain = not any(claim.denied or claim.said_in is not None for claim in own)
        stances = self.stances(own[0].language)
        return plain and all(s.entailment > _FOLLOWS for s in stances([(told, claim.statement) for claim in own]))

    def _anchor(self, extracted: Extracted, reading: Reading) -> int | None:
        opening = " ".join(words(extracted.opening)[:5])
        texts = [sentence.whole.text for sentence in reading.sentences]
        position = next((at for at, text in enumerate(texts) if opening in " ".join(words(text))), None)
        if position is None or not (opening and extracted.statement):
            return None
        premise = " ".join(texts[max(0, position - _SENTENCES_BEFORE) : position + 1])
        stances = self.stances(reading.sentences[position].language)
        return position if stances([(premise, extracted.statement)])[0].entailment > _FOLLOWS else None
