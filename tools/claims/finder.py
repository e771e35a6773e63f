"""An item's claims, the central one first, and the sentences that were left unchecked."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, get_args

from dkfnd.item import NewsItem
from dkfnd.report import Claim, Importance, Unchecked
from dkfnd.tools.claims.clauses import Clause, embedded, is_question, name_of, speaker_of
from dkfnd.tools.claims.extraction import LlmExtraction
from dkfnd.tools.claims.forms import FormReader
from dkfnd.tools.claims.ranking import likeliest_news, weight_of
from dkfnd.tools.claims.sentences import Reading, Sentence, SentenceReader
from dkfnd.tools.claims.stance import StanceReader
from dkfnd.tools.claims.statements import Statements
from dkfnd.tools.claims.tidying import Field
from dkfnd.tools.claims.unchecked import (
    CHECKABLE,
    POSSIBLE,
    SURE,
    accuses,
    is_bare_denial,
    is_checkable,
    must_hold,
    unchecked_in,
    unreadable_in,
)
from dkfnd.tools.runtime import journal
from dkfnd.tools.text.languages import READABLE, ByLanguage, language_of
from dkfnd.tools.text.names import names_in
from dkfnd.tools.text.planted import is_bare_verdict
from dkfnd.tools.text.sentences import LONGEST_SENTENCE
from dkfnd.tools.text.words import coverage, stems

_RESTATES = 0.7
_IMPORTANCE = get_args(Importance)


class Assertions(NamedTuple):
    claims: list[Claim]
    unchecked: list[Unchecked]


@dataclass(frozen=True)
class ClaimFinder:
    """`most` sentences are checked. With `force`, an item that makes no claim is checked as it stands."""

    read: SentenceReader
    stances: ByLanguage[StanceReader]
    forms: FormReader
    most: int
    force: bool = False
    extraction: LlmExtraction | None = None

    def __call__(self, item: NewsItem) -> Assertions:
        reading = self.read(item)
        sentences = reading.sentences
        worded = self.extraction(item, reading, self.most) if self.extraction and sentences else {}
        chosen: dict[int, list[Claim]] = {}
        candidates = _for_the_central_claim(reading, [*worded])
        for position in candidates:
            if found := self._claims_in(item, reading, position, worded.get(position, []), central=True):
                chosen[position] = found
                break
        if not chosen:
            forced = self.force and language_of(item.article) in READABLE
            return Assertions([_whole(item)] if forced else [], unreadable_in(reading))
        (central,) = chosen
        news = chosen[central][0].statement
        others = (
            at for at, sentence in enumerate(sentences) if at != central and (is_checkable(sentence) or at in worded)
        )
        # With no headline the choice of the news may be wrong, so the runner-up is checked as closely.
        presumed = not reading.short and sentences[central].tidied.field == "text"
        second = [at for at in candidates if at != central and _stands_alone(sentences[at], chosen)][:presumed]
        for position in sorted(others, key=lambda at: (at not in (*worded, *second), -weight_of(sentences[at], news))):
            if len(chosen) < self.most and (reading.short or _stands_alone(sentences[position], chosen)):
                found = self._claims_in(item, reading, position, worded.get(position, []), central=False)
                chosen |= {position: found} if found else {}
        claims = _in_order(chosen, reading, [central, *second] * presumed)
        return Assertions(claims, unchecked_in(reading, chosen, self.forms))

    def rumour_in(self, item: NewsItem) -> str:
        """What its first sentence reports as a rumour, as a fact-check opens; empty if it does not."""
        for sentence in self.read(item).sentences[:1]:
            inner = embedded(Clause.whole(sentence.doc)) if sentence.doc.has_annotation("DEP") else None
            if inner and not name_of(speaker_of(Clause.whole(sentence.doc))):
                told = self.stances.english([(sentence.tidied.text, inner.words({}))])[0]
                return inner.words({}) if told.relays + told.denies > SURE else ""
        return ""

    def _claims_in(
        self, item: NewsItem, reading: Reading, position: int, worded: list[Claim], *, central: bool
    ) -> list[Claim]:
        """An LLM's wording replaces the parse's. In a post or a headline, it must leave out nothing."""
        sentence = reading.sentences[position]
        stances, kinds = self.stances(sentence.language), reading.kinds(sentence.language)
        own = Statements(stances, kinds, self.forms, item.date, reading.short)(sentence, reading.sentences[:position])
        if own and (central or reading.short):
            own = self._as_the_item_means_them(own, reading, position)
        if not (worded and own and self.extraction):
            return own or worded
        whole = reading.short or sentence.tidied.field == "title" or own[0].denied
        if whole and not self.extraction.cover(worded, own):
            return [own[0].model_copy(update={"query": worded[0].query}), *own[1:]]
        timing = own[0].model_dump(include={"recent", "day"})
        subjects = (own[0].subject * (own[0].subject in claim.statement) for claim in worded)
        return [
            claim.model_copy(update={**timing, "subject": subject})
            for claim, subject in zip(worded, subjects, strict=True)
        ]

    def _as_the_item_means_them(self, claims: list[Claim], reading: Reading, position: int) -> list[Claim]:
        """A debunk tells the rumour first. If the item goes on to deny it, the item's claim is that it is false."""
        sentence, following = reading.sentences[position], reading.sentences[position + 1 :]
        rumour = next((claim for claim in claims if claim.said_in is not None), claims[0])
        answers = [one for one in following[:1] if is_bare_denial(one)]
        answers += [
            one
            for one in following[:12]
            if one.kind.denial > SURE and coverage(rumour.statement, one.tidied.text) > 0.5
        ]
        if rumour.denied or sentence.kind.denial > CHECKABLE or not answers:
            return claims
        answer, stances = answers[0].whole.text, self.stances(sentence.language, answers[0].language)
        if is_bare_verdict(answer):
            told = stances([(sentence.whole.text, rumour.statement)])[0]
            if told.asserts > 0.5 and not sentence.label:
                journal.note("The item holds an instruction or a ready-made verdict, which was passed over.")
                return claims
        if stances([(f"{sentence.whole.text} {answer}", rumour.statement)])[0].denies > SURE:
            return [rumour.model_copy(update={"denied": True, "said_in": None, "importance": "major"})]
        return claims


def _for_the_central_claim(reading: Reading, worded: Sequence[int]) -> list[int]:
    """A headline that asserts something is the news, whatever stands under it."""
    sentences = reading.sentences
    ranked = [*worded[:1], *likeliest_news(sentences)]
    ranked.sort(key=lambda at: not _is_a_headline(sentences[at], reading))
    ranked += range(len(ranked), len(sentences))
    likely = [at for at in dict.fromkeys(ranked) if is_checkable(sentences[at]) or at in worded]
    # Someone who writes several sentences mostly has a point, if only a vague one.
    possible = (
        at for at in ranked if sentences[1:] and sentences[at].kind.fact + sentences[at].kind.accusation > POSSIBLE
    )
    return [*likely, *possible]


def _is_a_headline(sentence: Sentence, reading: Reading) -> bool:
    asks = sentence.doc.has_annotation("DEP") and is_question(Clause.whole(sentence.doc))
    return sentence.tidied.field == "title" and not asks and sentence is _first_assertion(reading)


def _first_assertion(reading: Reading) -> Sentence | None:
    return next(filter(is_checkable, reading.sentences), None)


def _stands_alone(sentence: Sentence, chosen: dict[int, list[Claim]]) -> bool:
    """Away from their page, a caption or a table's row could be about anything."""
    text = sentence.tidied.text
    repeats = any(coverage(text, claims[0].statement) > _RESTATES for claims in chosen.values())
    return len(stems(text)) >= 4 and not repeats


def _in_order(chosen: dict[int, list[Claim]], reading: Reading, presumed: Sequence[int]) -> list[Claim]:
    """The central sentence's claims, then the others' as the item has them."""
    central, *others = chosen
    claims: list[Claim] = []
    for position in (central, *sorted(others)):
        sentence, first = reading.sentences[position], len(claims)
        importance: Importance = "major" if reading.short or accuses(sentence) or position in presumed else "minor"
        if position == central or must_hold(sentence, reading):
            importance = "essential"
        for claim in chosen[position]:
            marks = (
                {"importance": importance, "presumed": position in presumed}
                if claim.said_in is None
                else {"said_in": first, "importance": max(importance, claim.importance, key=_IMPORTANCE.index)}
            )
            claims.append(claim.model_copy(update={"query": claim.query or _with_its_topic(claim, reading), **marks}))
    return [claims[0].model_copy(update={"central": True}), *claims[1:]]


def _with_its_topic(claim: Claim, reading: Reading) -> str:
    """ "Twelve babies have died" cannot be searched for without the names around it."""
    if claim.subject or any(name.start() for name in names_in(claim.statement)):
        return ""
    names = (token.text for sentence in reading.sentences[:3] for token in sentence.doc if token.pos_ == "PROPN")
    topic = [name for name in dict.fromkeys(names) if name not in claim.statement][:3]
    return " ".join([*topic, claim.statement]) if topic else ""


def _whole(item: NewsItem) -> Claim:
    text = (item.title or item.text)[:LONGEST_SENTENCE]
    field: Field = "title" if item.title else "text"
    return Claim(
        text=text, field=field, end=len(text), statement=text, central=True, language=language_of(item.article)
    )
