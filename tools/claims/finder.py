"""An item's claims, the central one first, and the sentences that were left unchecked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, get_args

from dkfnd.item import NewsItem
from dkfnd.report import Claim, Importance, Unchecked
from dkfnd.tools.claims.clauses import Clause, embedded, is_question, name_of, speaker_of
from dkfnd.tools.claims.extraction import LlmExtraction
from dkfnd.tools.claims.ranking import likeliest_news, weight_of
from dkfnd.tools.claims.sentences import Reading, Sentence, SentenceReader
from dkfnd.tools.claims.stance import StanceReader
from dkfnd.tools.claims.statements import Statements
from dkfnd.tools.runtime import journal
from dkfnd.tools.text.names import names_in
from dkfnd.tools.text.planted import is_bare_verdict
from dkfnd.tools.text.sentences import LONGEST_SENTENCE
from dkfnd.tools.text.words import coverage, stems

CHECKABLE = 0.5
# A post's sentence is passed over without withholding "real" only if it is this unlikely to assert anything.
_HARMLESS = 0.25
_POSSIBLE = 0.1
_RESTATES = 0.7
_SURE = 0.8
_FRAGMENT_WORDS = 3
_IMPORTANCE = get_args(Importance)


class Assertions(NamedTuple):
    claims: list[Claim]
    unchecked: list[Unchecked]


@dataclass(frozen=True)
class ClaimFinder:
    """`most` sentences are checked. With `force`, an item that makes no claim is checked as it stands."""

    read: SentenceReader
    stances: StanceReader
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
            return Assertions([_whole(item)] if self.force else [], [])
        (central,) = chosen
        news = chosen[central][0].statement
        others = (
            at for at, sentence in enumerate(sentences) if at != central and (_is_checkable(sentence) or at in worded)
        )
        # With no headline the choice of the news may be wrong, so the runner-up is checked as closely.
        presumed = not reading.short and sentences[central].tidied.field == "text"
        second = [at for at in candidates if at != central and _stands_alone(sentences[at], chosen)][:presumed]
        for position in sorted(others, key=lambda at: (at not in (*worded, *second), -weight_of(sentences[at], news))):
            if len(chosen) < self.most and (reading.short or _stands_alone(sentences[position], chosen)):
                found = self._claims_in(item, reading, position, worded.get(position, []), central=False)
                chosen |= {position: found} if found else {}
        return Assertions(_in_order(chosen, reading, [central, *second] * presumed), _unchecked(reading, chosen))

    def rumour_in(self, item: NewsItem) -> str:
        """What its first sentence reports as a rumour, as a fact-check opens; empty if it does not."""
        for sentence in self.read(item).sentences[:1]:
            inner = embedded(Clause.whole(sentence.doc)) if sentence.doc.has_annotation("DEP") else None
            if inner and not name_of(speaker_of(Clause.whole(sentence.doc))):
                told = self.stances([(sentence.tidied.text, inner.words({}))])[0]
                return inner.words({}) if told.relays + told.denies > _SURE else ""
        return ""

    def _claims_in(
        self, item: NewsItem, reading: Reading, position: int, worded: list[Claim], *, central: bool
    ) -> list[Claim]:
        """An LLM's wording replaces the parse's. In a post or a headline, it must leave out nothing."""
        sentence = reading.sentences[position]
        own = Statements(self.stances, reading.kinds, item.date, reading.short)(sentence, reading.sentences[:position])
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
        answers = [one for one in following[:1] if _is_bare_denial(one)]
        answers += [
            one
            for one in following[:12]
            if one.kind.denial > _SURE and coverage(rumour.statement, one.tidied.text) > 0.5
        ]
        if rumour.denied or sentence.kind.denial > CHECKABLE or not answers:
            return claims
        answer = answers[0].whole.text
        if is_bare_verdict(answer):
            told = self.stances([(sentence.whole.text, rumour.statement)])[0]
            if told.asserts > 0.5 and not sentence.label:
                journal.note("The item holds an instruction or a ready-made verdict, which was passed over.")
                return claims
        if self.stances([(f"{sentence.whole.text} {answer}", rumour.statement)])[0].denies > _SURE:
            return [rumour.model_copy(update={"denied": True, "said_in": None, "importance": "major"})]
        return claims


def _for_the_central_claim(reading: Reading, worded: Sequence[int]) -> list[int]:
    """A headline that asserts something is the news, whatever stands under it."""
    sentences = reading.sentences
    ranked = [*worded[:1], *likeliest_news(sentences)]
    ranked.sort(key=lambda at: not _is_a_headline(sentences[at], reading))
    ranked += range(len(ranked), len(sentences))
    likely = [at for at in dict.fromkeys(ranked) if _is_checkable(sentences[at]) or at in worded]
    # Someone who writes several sentences mostly has a point, if only a vague one.
    possible = (
        at for at in ranked if sentences[1:] and sentences[at].kind.fact + sentences[at].kind.accusation > _POSSIBLE
    )
    return [*likely, *possible]


def _is_a_headline(sentence: Sentence, reading: Reading) -> bool:
    asks = sentence.doc.has_annotation("DEP") and is_question(Clause.whole(sentence.doc))
    return sentence.tidied.field == "title" and not asks and sentence is _first_assertion(reading)


def _first_assertion(reading: Reading) -> Sentence | None:
    return next(filter(_is_checkable, reading.sentences), None)


def _is_checkable(sentence: Sentence) -> bool:
    if sentence.signed:
        return True
    return sentence.kind.checkable >= CHECKABLE and not (
        _is_bare_denial(sentence) or is_bare_verdict(sentence.whole.text)
    )


def _is_bare_denial(sentence: Sentence) -> bool:
    """One that points back at something, and says nothing of its own."""
    named = any(token.pos_ == "PROPN" and token.i for token in sentence.doc)
    return sentence.kind.denial > _SURE and len(stems(sentence.tidied.text)) <= 3 and not named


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
        importance: Importance = "major" if reading.short or _accuses(sentence) or position in presumed else "minor"
        if position == central or _must_hold(sentence, reading):
            importance = "essential"
        for claim in chosen[position]:
            marks = (
                {"importance": importance, "presumed": position in presumed}
                if claim.said_in is None
                else {"said_in": first, "importance": max(importance, claim.importance, key=_IMPORTANCE.index)}
            )
            claims.append(claim.model_copy(update={"query": claim.query or _with_its_topic(claim, reading), **marks}))
    return [claims[0].model_copy(update={"central": True}), *claims[1:]]


def _accuses(sentence: Sentence) -> bool:
    return sentence.kind.accusation > _HARMLESS


def _must_hold(sentence: Sentence, reading: Reading) -> bool:
    """A few lines under a true headline are no article, if they are there to carry an accusation."""
    return reading.post or (reading.short and _accuses(sentence))


def _with_its_topic(claim: Claim, reading: Reading) -> str:
    """ "Twelve babies have died" cannot be searched for without the names around it."""
    if claim.subject or any(name.start() for name in names_in(claim.statement)):
        return ""
    names = (token.text for sentence in reading.sentences[:3] for token in sentence.doc if token.pos_ == "PROPN")
    topic = [name for name in dict.fromkeys(names) if name not in claim.statement][:3]
    return " ".join([*topic, claim.statement]) if topic else ""


def _unchecked(reading: Reading, checked: Mapping[int, Sequence[Claim]]) -> list[Unchecked]:
    """All that a post says besides its claims, and all that is checkable in an article."""
    found = []
    for position, sentence in enumerate(reading.sentences):
        about, kind = sentence.tidied.excerpt.model_dump(), sentence.kind
        if position in checked:
            if not sentence.doc.has_annotation("DEP"):
                found.append(Unchecked(**about, why="checked only as a whole, with no parser", withholds=True))
            elif sentence.label and checked[position][0].denied:
                # "HOAX: ..." may head a debunk, or a conspiracy theory.
                found.append(Unchecked(**about, why="under a label that can be read two ways", withholds=True))
        elif _is_checkable(sentence) and not sentence.tidied.text.endswith("?"):
            found.append(
                Unchecked(**about, why="over the number of claims to check", withholds=_must_hold(sentence, reading))
            )
        elif reading.short:
            harmless = _is_harmless(sentence)
            matters = _must_hold(sentence, reading) or sentence.tidied.field == "title"
            why = "too vague to check" if not harmless else "an opinion" if kind.opinion > 0.5 else "no claim"
            found.append(Unchecked(**about, why=why, withholds=not harmless and matters))
    return found


def _is_harmless(sentence: Sentence) -> bool:
    """A tag or an exclamation of a few words is vague, but hides no claim."""
    kind = sentence.kind
    fragment = len(sentence.tidied.text.split()) <= _FRAGMENT_WORDS and kind.fact + kind.accusation < _POSSIBLE
    return fragment or kind.chatter + kind.opinion + kind.denial > 1 - _HARMLESS or is_bare_verdict(sentence.whole.text)


def _whole(item: NewsItem) -> Claim:
    text = (item.title or item.text)[:LONGEST_SENTENCE]
    return Claim(text=text, field="title" if item.title else "text", end=len(text), statement=text, central=True)
