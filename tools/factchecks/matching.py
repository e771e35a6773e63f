"""Which earlier checks cover an item, whether they are of the same claim, and whether the item asserts it."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from dkfnd.item import Evidence, NewsItem
from dkfnd.report import Claim, EarlierCheck, JudgedEvidence
from dkfnd.tools.claims.stance import Stance, StanceReader
from dkfnd.tools.factchecks.archive import wording_of
from dkfnd.tools.factchecks.ranking import (
    Features,
    Match,
    Ranker,
    chance,
    figures_in,
    language_of_a_check,
    log_odds,
    ranked,
)
from dkfnd.tools.factchecks.ratings import Meaning
from dkfnd.tools.factchecks.retrieval import as_told
from dkfnd.tools.search.sites import Sites
from dkfnd.tools.text.addresses import address_of
from dkfnd.tools.text.languages import ENGLISH, ByLanguage, language_of
from dkfnd.tools.text.names import names_in
from dkfnd.tools.text.quantities import in_terms_of
from dkfnd.tools.text.words import coverage, stems

SHOWN = 5
# Chosen on the dev files.
SAME_CLAIM = 0.6
_RANKED = 48
_COMPARED = 3
# Below these log odds a check is about something else: it is not compared unless it is the first, or not even shown.
_WORTH_COMPARING, _WORTH_SHOWING = -2.0, -5.0
_SURE = 0.8
_YEAR = re.compile(r"(?:19|20)\d\d")


@dataclass(frozen=True)
class Matcher:
    """A check that may not decide a claim has a `caveat`."""

    rankers: ByLanguage[Ranker]
    stances: ByLanguage[StanceReader]
    meaning_of: Callable[[str], Meaning]
    sites: Sites

    def __call__(self, item: NewsItem, claims: Sequence[Claim], checks: Sequence[Evidence]) -> list[JudgedEvidence]:
        by_text: dict[str, list[Evidence]] = {}
        for check in sorted(checks, key=lambda check: -(check.nearness or math.inf))[:_RANKED]:
            nearest = _nearest_claims(claims, check)[:1]
            by_text.setdefault(as_told(item, claims[nearest[0]].statement if nearest else ""), []).append(check)
        language = claims[0].language if claims else language_of(item.article)
        found = [(text, one) for text, some in by_text.items() for one in ranked(self.rankers, text, language, some)]
        found.sort(key=lambda pair: -pair[1].odds)
        return [
            self._judged(text, language, claims, match, rank)
            for rank, (text, match) in enumerate(found[:SHOWN], start=1)
            if match.odds > _WORTH_SHOWING
        ]

    def _judged(self, text: str, language: str, claims: Sequence[Claim], match: Match, rank: int) -> JudgedEvidence:
        check, nearest = match.check, _nearest_claims(claims, match.check)
        passage = JudgedEvidence(
            **check.model_dump(exclude={"text"}),
            quote=check.text,
            site=self.sites.of(check.url),
            rank=rank,
            relevance=match.odds,
            claim=next(iter(nearest), None),
            stance="neutral",
            caveat="rates another claim",
            language=language_of_a_check(check),
        )
        if rank > (_COMPARED if match.odds > _WORTH_COMPARING else 1):
            return passage
        told = self.told(text, check, language)
        if (
            chance(log_odds(self.rankers(language, passage.language).weights.same_claim, sameness(text, match, told)))
            < SAME_CLAIM
        ):
            return passage
        passage = passage.model_copy(update={"same_claim": True, "caveat": "rates more or less than the item asserts"})
        for number in nearest[:2]:
            if (told.denies + told.contradicts > 1 - _SURE) != claims[number].denied:
                return passage.model_copy(update={"caveat": "rates a claim that the item may be denying"})
            if self._carries_over(check, claims[number]):
                return passage.model_copy(update={"claim": number, "caveat": ""})
        return passage

    def told(self, text: str, check: Evidence, language: str) -> Stance:
        """What a text makes of the claim that was checked."""
        return self._stance(text, check.text, language, language_of_a_check(check))

    def _stance(self, text: str, statement: str, *languages: str) -> Stance:
        english = {*languages} == {ENGLISH}
        return self.stances(*languages)([(in_terms_of(statement, text) if english else text, statement)])[0]

    def _carries_over(self, check: Evidence, claim: Claim) -> bool:
        """A claim is true if it follows from a true one, and faulty if it asserts a faulty one."""
        languages = claim.language, language_of_a_check(check)
        if self.meaning_of(check.rating) == "true":
            return self._stance(check.text, claim.statement, *languages).entailment > _SURE
        stance = self.told(claim.statement, check, claim.language)
        # A post seldom has each detail of the fact-checker's wording.
        tells_it = stance.asserts > 0.5 and stance.asserts + stance.relays > _SURE and stance.contradiction < 1 - _SURE
        # Only in English do capitals show that a name was swapped.
        return stance.entailment > 0.5 or (
            tells_it and {*languages} == {ENGLISH} and not _swaps(claim.statement, check)
        )


def sameness(text: str, match: Match, told: Stance) -> Features:
    return {
        "covers": match.odds,
        "follows": told.entailment,
        "asserts": told.asserts,
        "speaks of it": told.relays + told.denies,
        "tells it otherwise": told.contradicts,
        "contradiction": told.contradiction * (1 - told.denies),
        "another name or figure": float(_swaps(text, match.check)),
    }


def _swaps(text: str, check: Evidence) -> bool:
    """Whether it has much the same words, but another person, place or year."""
    whole = wording_of(check.text, check.title, check.summary)
    ours, theirs = (set(filter(_YEAR.fullmatch, figures_in(words))) for words in (text, check.text))
    added, dropped = _names(text) - stems(whole), _names(check.text) - stems(text)
    rest = stems(text) - added - ours
    alike = len(rest & stems(check.text)) >= 0.75 * len(rest)
    return alike and bool((added and dropped) or (ours and theirs and ours.isdisjoint(theirs)))


def _names(text: str) -> set[str]:
    return stems(" ".join(name[0] for name in names_in(text)))


def _nearest_claims(claims: Sequence[Claim], check: Evidence) -> list[int]:
    def nearness(number: int) -> float:
        return coverage(check.text, claims[number].statement) + coverage(claims[number].statement, check.text) / 2

    return sorted(range(len(claims)), key=nearness, reverse=True)


def earlier_checks(passages: Iterable[JudgedEvidence]) -> list[EarlierCheck]:
    rated = sorted((passage for passage in passages if passage.rating), key=lambda one: -(one.relevance or 0))
    return [
        EarlierCheck(
            claim=passage.quote,
            publisher=passage.publisher or address_of(passage.url).host,
            score=0 if passage.relevance is None else round(chance(passage.relevance), 4),
            **passage.model_dump(include={"rating", "url", "date", "same_claim", "summary"}),
        )
        for passage in rated[:SHOWN]
    ]
