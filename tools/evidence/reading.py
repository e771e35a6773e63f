"""What each of a claim's passages makes of it, and what they say together."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from dkfnd.item import NewsItem
from dkfnd.report import Claim, JudgedEvidence
from dkfnd.tools.claims.kinds import KindReader
from dkfnd.tools.claims.stance import Stance, StanceReader
from dkfnd.tools.evidence import comparison
from dkfnd.tools.evidence.witness import SAYS_SO, Witness
from dkfnd.tools.runtime import journal
from dkfnd.tools.search.gather import SUPPLIED
from dkfnd.tools.search.screen import copies_of
from dkfnd.tools.text.languages import ENGLISH, ByLanguage
from dkfnd.tools.text.passages import with_title
from dkfnd.tools.text.planted import is_bare_verdict
from dkfnd.tools.text.quantities import in_terms_of, lacks_a_figure
from dkfnd.tools.text.sentences import sentence_spans
from dkfnd.tools.text.words import coverage

_PLAINLY, _CLEARLY, _RELAYS = 0.95, 0.85, 0.3
# The relevance, in the reranker's logits, at which a passage counts for half. A person's choice counts as relevance.
_NEAR, NEAR_TO_DENY, _CHOSEN = 0.0, -3.0, 5.0
_READ_TOGETHER, _CHARACTERS_TOGETHER = 4, 900
_ON_THE_STORY, _ITS_OWN, _DENIALS_ASKED = -2.0, 0.7, 4
_A_HOAX, _DENIED = "The story is a hoax or untrue.", "A story or a claim is said to be false."
A_COPY = "is a copy of the item"


@dataclass(frozen=True)
class Reading:
    """`together` is the stance of those `read_together` as one text, where none of them settles the claim alone."""

    claim: Claim
    witnesses: Sequence[Witness]
    together: Witness | None = None
    read_together: Sequence[Witness] = ()

    @property
    def languages(self) -> list[str]:
        """Of the claim, and of the passages that take a side."""
        speaking = (one for one in self.witnesses if max(one.tells, one.against) > SAYS_SO)
        return [self.claim.language, *(one.passage.language for one in speaking)]


@dataclass(frozen=True)
class Reader:
    """A passage too far from the claim to count for half is not read, unless the reader is `thorough`.

    All the others are, however many agree: a rumour's repeats rank above its correction.
    """

    stances: ByLanguage[StanceReader]
    kinds: ByLanguage[KindReader]
    thorough: bool = False

    def __call__(self, item: NewsItem, claim: Claim, passages: Sequence[JudgedEvidence]) -> Reading:
        aside = [comparison.why_beside_the_point(passage, claim, item) for passage in passages]
        plain = (passage for passage, reason in zip(passages, aside, strict=True) if not reason)
        near = [passage for passage in plain if self.thorough or _nearness(passage, NEAR_TO_DENY) >= SAYS_SO]
        read = {id(one): witness_of(one, stance) for one, stance in zip(near, self._stances(claim, near), strict=True)}
        is_copy, witnesses = copies_of(item), []
        for passage, reason in zip(passages, aside, strict=True):
            witness = read.get(id(passage)) or Witness(passage, unread=True)
            witnesses.append(Witness(passage, caveat=reason) if reason else _guarded(witness, claim, item, is_copy))
        witnesses = _newest_first(_each_page_as_a_whole(witnesses))
        return Reading(claim, witnesses, *self._together(claim, witnesses))

    def deciding_sentence(self, claim: Claim, witness: Witness, *, against: bool) -> JudgedEvidence:
        """The passage, cut to one sentence if that says as much alone."""
        passage = witness.passage
        sentences = [passage.quote[slice(*span)] for span in sentence_spans(passage.quote)]
        if len(sentences) < 2:
            return passage
        nearest = sorted(sentences, key=lambda sentence: -coverage(claim.statement, sentence))[:3]
        for narrowed in (passage.model_copy(update={"quote": sentence}) for sentence in nearest):
            alone = witness_of(narrowed, self._stances(claim, [narrowed])[0])
            if (alone.against if against else alone.entails) > _CLEARLY * (
                witness.against if against else witness.entails
            ):
                return narrowed
        return passage

    def debunk_nearby(self, item: NewsItem, reading: Reading) -> JudgedEvidence | None:
        """A sentence, on a page about the claim, that calls some story untrue and is no part of the item's own.

        A debunk seldom words a hoax as the hoax's own article does, so it may not read as a denial of the claim.
        """
        near = (
            one.passage
            for one in reading.witnesses
            if not (one.is_bad or one.caveat) and (one.passage.relevance or 0) >= _ON_THE_STORY
        )
        pages = {page.quote[slice(*span)]: page for page in near for span in sentence_spans(page.quote)}
        kinds = self.kinds.each([*pages], [[page.language] for page in pages.values()])
        tones = sorted(zip((kind.denial for kind in kinds), pages, strict=True), reverse=True)
        denials = [(tone, text) for tone, text in tones if tone > SAYS_SO and coverage(text, item.article) < _ITS_OWN]
        confirming = [one.passage for one in reading.witnesses if one.entails > SAYS_SO]
        for tone, sentence in denials[:_DENIALS_ASKED]:
            # A passage that bears the claim out and then plainly corrects something may be correcting just that.
            corrects_itself = tone > _PLAINLY and confirming == [pages[sentence]]
            hypothesis = _DENIED if tone > _CLEARLY else _A_HOAX
            ask = self.stances(pages[sentence].language)
            if corrects_itself or ask([(sentence, hypothesis)])[0].entailment > _CLEARLY:
                return pages[sentence].model_copy(update={"quote": sentence})
        return None

    def _stances(self, claim: Claim, passages: Sequence[JudgedEvidence]) -> list[Stance]:
        pairs = [(as_read(passage, claim), claim.statement) for passage in passages]
        return self.stances.each(pairs, [(claim.language, passage.language) for passage in passages])

    def _together(self, claim: Claim, witnesses: Sequence[Witness]) -> tuple[Witness | None, list[Witness]]:
        """A claim of several facts may need a passage for each."""
        usable = [one for one in witnesses if not (one.caveat or one.is_bad or one.passage.context)]
        if not claim.must_hold or any(max(one.entails, one.against) > _CLEARLY for one in usable):
            return None, []
        nearest, room = [], _CHARACTERS_TOGETHER
        for one in [one for one in usable if one.is_trusted][:_READ_TOGETHER]:
            if (room := room - len(one.passage.quote)) >= 0:
                nearest.append(one)
        if len(nearest) < 2:
            return None, []
        in_order = sorted((one.passage for one in nearest), key=lambda passage: passage.rank)
        stances = self.stances(claim.language, *(passage.language for passage in in_order))
        (stance,) = stances([(" ".join(as_read(passage, claim) for passage in in_order), claim.statement)])
        return _held_to_its_figures(witness_of(nearest[0].passage, stance), claim, *in_order), nearest


def as_read(passage: JudgedEvidence, claim: Claim) -> str:
    joined = passage.model_copy(update={"quote": f"{passage.context} {passage.quote}".strip()})
    # "1.500" is another number in other languages.
    text = in_terms_of(claim.statement, with_title(joined)) if _in_english(claim, passage) else with_title(joined)
    return " ".join(text.split())


def _in_english(claim: Claim, *passages: JudgedEvidence) -> bool:
    return {claim.language, *(passage.language for passage in passages)} == {ENGLISH}


def witness_of(passage: JudgedEvidence, stance: Stance) -> Witness:
    """The entailment model knows whether all of a claim follows, and the probe in what voice it is said."""
    denies = stance.denies * _nearness(passage, NEAR_TO_DENY)
    if passage.context:
        # It was kept as a possible denial. Its context has been read already.
        return Witness(passage, denies=denies)
    own_voice, near = 1 - stance.relays - stance.denies, _nearness(passage, _NEAR)
    contradicts = (stance.contradicts * stance.contradiction) ** 0.5
    entails = stance.entailment * own_voice * _nearness(passage, NEAR_TO_DENY)
    return Witness(passage, entails, stance.asserts * near, stance.relays * near, denies, contradicts * near)


def _nearness(passage: JudgedEvidence, half: float) -> float:
    """From 0 to 1. To a model, much that is merely about something else looks like a contradiction."""
    if passage.relevance is None:
        return 1.0
    return (1 + math.tanh((passage.relevance - half + _CHOSEN * (passage.source == SUPPLIED)) / 2)) / 2


def _guarded(witness: Witness, claim: Claim, item: NewsItem, is_copy: Callable[[str, str], bool]) -> Witness:
    passage = witness.passage
    if witness.against < SAYS_SO and passage.source != SUPPLIED and is_copy(passage.title, passage.quote):
        journal.note("A search result is the item itself, or a copy, and does not count for it.")
        return Witness(passage, caveat=A_COPY)
    guarded = _held_to_its_figures(witness, claim, passage)
    if no_contradiction := comparison.why_no_contradiction(passage, claim, item):
        guarded = replace(guarded, contradicts=0.0)
    if comparison.why_no_denial(passage, claim, item):
        guarded = replace(guarded, denies=0.0)
    return replace(guarded, caveat=no_contradiction) if witness.against > SAYS_SO > guarded.against else guarded


def _held_to_its_figures(witness: Witness, claim: Claim, *passages: JudgedEvidence) -> Witness:
    """The multilingual model takes passages that share many words with a claim for ones that bear it out."""
    told = " ; ".join(f"{with_title(passage)} ; {passage.date}" for passage in passages)
    unfounded = not _in_english(claim, *passages) and lacks_a_figure(claim.statement, told)
    return replace(witness, entails=0.0) if unfounded else witness


def _each_page_as_a_whole(witnesses: Sequence[Witness]) -> list[Witness]:
    """A page that denies a claim does not also vouch for it, where it quotes it or where it first told it wrongly."""
    denying = {one.passage.url or one.passage.rank for one in witnesses if one.denies > SAYS_SO}
    asserting = {one.passage.url or one.passage.rank for one in witnesses if one.entails > SAYS_SO}
    relaying = {one.passage.url or one.passage.rank for one in witnesses if one.relays > _RELAYS}
    whole = []
    for one in witnesses:
        page = one.passage.url or one.passage.rank
        if _is_unreasoned(one) and (page in asserting or page not in relaying):
            whole.append(Witness(one.passage, caveat="is a verdict with no reason, and on no rumour that it quotes"))
        elif page in denying and one.denies <= SAYS_SO:
            whole.append(replace(one, entails=0.0, asserts=0.0, relays=min(1.0, one.relays + one.asserts)))
        else:
            whole.append(one)
    return whole


def _is_unreasoned(witness: Witness) -> bool:
    """Anyone can plant "This is fake" on a page. It counts from a fact-checker, or after a rumour told as one."""
    return is_bare_verdict(witness.passage.quote) and witness.passage.site.standing != "fact_checker"


def _newest_first(witnesses: Sequence[Witness]) -> list[Witness]:
    """Where a trusted source disagrees with a much older one, the older one is out of date."""

    def superseded(one: Witness) -> bool:
        newer = [new for new in witnesses if new.is_trusted and comparison.is_newer(new.passage, one.passage)]
        if one.entails > SAYS_SO:
            return any(new.against > _CLEARLY for new in newer)
        # An old debunk still answers a hoax that comes round again, unless a known source now reports it.
        known = [new for new in newer if one.denies < SAYS_SO or new.passage.site.standing != "unknown"]
        return one.against > SAYS_SO and any(new.entails > SAYS_SO for new in known)

    return [Witness(one.passage, caveat=comparison.SUPERSEDED) if superseded(one) else one for one in witnesses]
