"""One sentence as self-contained statements. The parse proposes each, and the entailment model must agree."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from dkfnd.report import Claim
from dkfnd.tools.claims import clauses
from dkfnd.tools.claims.clauses import Clause
from dkfnd.tools.claims.forms import Form
from dkfnd.tools.claims.kinds import Kinds
from dkfnd.tools.claims.pronouns import opening_pronoun, resolved
from dkfnd.tools.claims.sentences import Sentence
from dkfnd.tools.claims.stance import Stance, StanceReader
from dkfnd.tools.claims.timing import timing_of
from dkfnd.tools.text.languages import ENGLISH

_SURE = 0.8
# Fewer words than this are no statement once they are out of their sentence.
_FEWEST_WORDS = 3


@dataclass(frozen=True)
class Statements:
    """Of a `short` item nothing is left out. Of an article's sentence only the news is kept, without its background."""

    stances: StanceReader
    kinds: Kinds
    form_of: Callable[[str], Form]
    item_date: str
    short: bool

    def __call__(self, sentence: Sentence, earlier: Sequence[Sentence]) -> list[Claim]:
        """In "X said Y", the claim that X said it comes first, and the `said_in` of the others is 0."""
        about = sentence.tidied.excerpt.model_dump() | {"language": sentence.language}
        if (signed := sentence.signed) and sentence.language == ENGLISH:
            return [
                Claim(**about, statement=f"{signed['name'].strip()} said: {signed['words']}", subject=signed["name"])
            ]
        if not sentence.doc.has_annotation("DEP"):
            recent = sentence.language != ENGLISH and self.form_of(sentence.tidied.text).recent
            return self._under_its_label(sentence, [Claim(**about, statement=sentence.tidied.text, recent=recent)])
        whole = Clause.whole(sentence.doc)
        inner = clauses.embedded(whole)
        if inner and len(inner.tokens) >= _FEWEST_WORDS:
            return self._reported(sentence, earlier, whole, inner)
        if clauses.is_question(whole):
            asked = clauses.as_statement(whole)
            return [self._claim(sentence, earlier, asked)] if asked else []
        return self._under_its_label(sentence, self._parts(sentence, earlier, whole))

    def _under_its_label(self, sentence: Sentence, claims: list[Claim]) -> list[Claim]:
        if sentence.label and self._stance(sentence.whole.text, sentence.tidied.text).denies > _SURE:
            return [claim.model_copy(update={"denied": True}) for claim in claims]
        return claims

    def _reported(self, sentence: Sentence, earlier: Sequence[Sentence], whole: Clause, inner: Clause) -> list[Claim]:
        if clauses.is_question(whole):
            return self._parts(sentence, earlier, inner)
        speaker = clauses.speaker_of(whole)
        attribution = self._claim(sentence, earlier, whole if self.short else clauses.without_asides(whole))
        named = clauses.name_of(speaker) or (attribution.subject if speaker and speaker.pos_ == "PRON" else "")
        attribution = attribution.model_copy(update={"subject": named})
        stance = self._stance(sentence.tidied.text, inner.words({}))
        if stance.denies + stance.contradicts > 0.5:
            denied = self._claim(sentence, earlier, inner, denied=True)
            return [denied] if stance.denies > _SURE and not named else [attribution]
        if stance.other > 0.5:
            return [attribution]
        content = self._parts(sentence, earlier, inner)
        pronoun = opening_pronoun(inner)
        # What someone says of "we" or "I", or of what should be, is a claim only in that they said it.
        own_words = pronoun is not None and not content[0].subject
        if own_words or self.kinds([inner.words({})])[0].checkable < 0.5:
            return [attribution]
        trailing = speaker is not None and speaker.i > inner.head.i and not inner.is_quoted
        nobody = speaker is None or speaker.pos_ == "PRON" or stance.relays > 0.5 or not self.short
        if (nobody and not named) or (trailing and not self.short):
            return content
        importance = "minor" if not self.short else "major" if inner.is_quoted else "essential"
        return [attribution, *(claim.model_copy(update={"said_in": 0, "importance": importance}) for claim in content)]

    def _parts(self, sentence: Sentence, earlier: Sequence[Sentence], clause: Clause) -> list[Claim]:
        if not self.short and sentence.tidied.field == "text":
            core = clauses.without_asides(clause)
            return [self._claim(sentence, earlier, core if len(core.tokens) > 2 * _FEWEST_WORDS else clause)]
        parts = clauses.conjuncts(clause)
        if len(parts) > 1:
            texts = [part.words({}) for part in parts]
            if min(stance.entailment for stance in self.stances([(clause.words({}), text) for text in texts])) > _SURE:
                kept = [part for part, kind in zip(parts, self.kinds(texts), strict=True) if kind.chatter < _SURE]
                return [self._claim(sentence, earlier, part) for part in kept or [clause]]
        return [self._claim(sentence, earlier, clause)]

    def _claim(self, sentence: Sentence, earlier: Sequence[Sentence], clause: Clause, **marks: Any) -> Claim:
        names: Mapping[int, str] = resolved(clause, [one.doc for one in earlier], self._is_a_person)
        if any(token.dep_ == "intj" for token in (clause.tokens[0], clause.tokens[-1])):
            clause = clause.without(())
        whole = len(clause.tokens) >= len(sentence.doc) - 1
        excerpt = (sentence.tidied if whole else sentence.tidied.part(*clause.extent)).excerpt
        subject = next(iter(names.values()), clauses.name_of(clause.subject)).removesuffix("'s")
        timing = timing_of(clause, self.item_date)._asdict()
        return Claim(**excerpt.model_dump(), statement=clause.words(names), subject=subject, **timing, **marks)

    def _is_a_person(self, noun: str) -> bool:
        return self._stance(f"They spoke about a {noun}.", "They spoke about a person.").entailment > 0.5

    def _stance(self, text: str, statement: str) -> Stance:
        return self.stances([(text, statement)])[0]
