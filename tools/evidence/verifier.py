"""One claim against its sources: supported, refuted or not enough, and why."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from dkfnd.item import NewsItem
from dkfnd.report import Claim, Finding, JudgedClaim, JudgedEvidence, Reason, Stance
from dkfnd.tools.evidence.comparison import OUTDATED, SUPERSEDED, is_newer
from dkfnd.tools.evidence.pooling import Chances, Weights
from dkfnd.tools.evidence.reading import A_COPY, Reader, Reading
from dkfnd.tools.evidence.witness import SAYS_SO, Witness, independent
from dkfnd.tools.presenting.wording import cited, counted
from dkfnd.tools.search.gather import SUPPLIED
from dkfnd.tools.search.sites import GOOD
from dkfnd.tools.text.languages import READABLE, ByLanguage

# Chosen on the dev files. Sites of which nothing is known echo one another, so their word alone must weigh more.
LEAST_TRUE = 0.6
LEAST_TRUE_OF_UNKNOWN_SITES = 0.65
LEAST_FALSE = 0.55
_CLEARLY = 0.85
_AUTHORITIES = frozenset({"official", "reference", "trusted"})


class Weighed(NamedTuple):
    """What is proposed, before the guards. `witness` is the passage that is said to decide it."""

    finding: Finding
    chances: Chances
    remark: str = ""
    witness: Witness | None = None


Weigh = Callable[[NewsItem, Reading], tuple[Weighed, Reading]]


@dataclass(frozen=True)
class ByPooling:
    weights: ByLanguage[Weights]

    def __call__(self, item: NewsItem, reading: Reading) -> tuple[Weighed, Reading]:
        chances = self.weights(*reading.languages).chances(reading)
        supporting = Sides.of(reading).supporting
        unknown = supporting and not any(one.is_trusted for one in supporting)
        if chances.true >= (LEAST_TRUE_OF_UNKNOWN_SITES if unknown else LEAST_TRUE):
            return Weighed("supported", chances), reading
        return Weighed("refuted" if chances.false >= LEAST_FALSE else "not_enough", chances), reading


class Sides(NamedTuple):
    """The strongest passage of each independent source that is for the claim, and of each that is against it."""

    supporting: list[Witness]
    opposing: list[Witness]
    # Those that tell the same story as fact, if not every detail of the claim.
    telling: list[Witness]

    @classmethod
    def of(cls, reading: Reading) -> "Sides":
        sources = independent([one for one in reading.witnesses if not (one.caveat or one.is_bad)])

        def side(strength: Callable[[Witness], float], rank: Callable[[Witness], tuple[float, ...]]) -> list[Witness]:
            speaking = ([one for one in source if strength(one) > SAYS_SO] for source in sources)
            return sorted((max(source, key=rank) for source in speaking if source), key=rank, reverse=True)

        def plainest(one: Witness) -> tuple[float, ...]:
            """Of those that clearly bear it out, the nearest to the claim shows that best."""
            return min(one.entails, _CLEARLY) + one.is_trusted / 4, one.passage.relevance or 0

        return cls(
            side(lambda one: one.entails, plainest),
            side(lambda one: one.against, lambda one: (one.against + one.is_trusted / 4 + one.denies / 4,)),
            side(lambda one: one.tells, lambda one: (one.tells + one.is_trusted / 4,)),
        )

    @property
    def well_known(self) -> bool:
        """Several sites of good standing tell it, or one that is in a position to know."""
        standings = [one.passage.site.standing for one in self.telling]
        return sum(standing in GOOD for standing in standings) > 1 or not _AUTHORITIES.isdisjoint(standings)

    @property
    def vouched_for(self) -> bool:
        """One unknown site never confirms a claim alone, and tabloids never do."""
        supporting, telling = (
            [one for one in side if one.passage.site.standing != "tabloid"] for side in (self.supporting, self.telling)
        )
        return any(one.is_trusted for one in supporting) or (bool(supporting) and len(telling) > 1)


@dataclass(frozen=True)
class ClaimVerifier:
    """Whatever proposes a finding, it stands only if a source that may count does say so.

    A claim that is not settled has a probability only with `force`, as its best guess.
    """

    read: Reader
    weigh: Weigh
    force: bool = False

    def __call__(
        self, item: NewsItem, claim: Claim, passages: Sequence[JudgedEvidence]
    ) -> tuple[JudgedClaim, list[JudgedEvidence]]:
        """With the passages that were read, each marked with its stance."""
        if not passages:
            return unsettled(claim, "no_evidence", "Nothing that was found bears on it."), []
        weighed, reading = self.weigh(item, self.read(item, claim, passages))
        sides, marked = Sides.of(reading), [_marked(witness) for witness in reading.witnesses]
        deciding = _deciding(weighed, reading, sides)
        unsure = deciding and weighed.finding == "supported" and not sides.well_known
        debunk = self.read.debunk_nearby(item, reading) if unsure and (claim.must_hold or claim.presumed) else None
        if deciding and not debunk:
            return self._settled(claim, weighed, deciding, sides), marked
        reason, explanation, shown = _why_open(reading, sides)
        if debunk:
            reason, shown = "disputed", [Witness(debunk), *deciding]
            explanation = f"Sources tell it, but a page on the same story calls something in it false: {cited(debunk)}"
        guess = weighed.chances.p_fake if self.force else None
        found = unsettled(claim, reason, f"{explanation} {weighed.remark}".strip())
        return found.model_copy(update={"p_fake": guess, "evidence": tuple(map(_marked, shown))}), marked

    def _settled(self, claim: Claim, weighed: Weighed, deciding: Sequence[Witness], sides: Sides) -> JudgedClaim:
        refuted = weighed.finding == "refuted"
        if deciding[0].is_bad:
            explanation = f"It comes from a satire site, and no reliable source tells it: {cited(deciding[0].passage)}"
            found = {"reason": "satire", "p_fake": weighed.chances.p_fake, "evidence": (_marked(deciding[0]),)}
            return JudgedClaim(**claim.model_dump() | found, stance="refuted", explanation=explanation)
        stance: Stance = "refutes" if refuted else "supports"
        quoted = [one.passage for one in deciding]
        if len(deciding) == 1:
            quoted = [self.read.deciding_sentence(claim, deciding[0], against=refuted)]
        agreeing, others = (sides.opposing, sides.supporting) if refuted else (sides.supporting, sides.opposing)
        more = [one for one in agreeing if one not in deciding]
        verb = "denies it" if deciding[0].denies > SAYS_SO else "contradicts it" if refuted else "bears it out"
        parts = [
            f"A source {verb}:" if len(quoted) == 1 else "Taken together, the passages settle it:",
            *map(cited, quoted),
        ]
        if more:
            parts.append(f"{counted(len(more), 'more independent source')} {'agrees' if len(more) == 1 else 'agree'}.")
        if others:
            parts.append(f"On the other side, and outweighed: {cited(others[0].passage)}")
        p_fake = weighed.chances.p_fake
        return JudgedClaim(
            **claim.model_dump(),
            stance=weighed.finding,
            reason="refuted" if refuted else "confirmed",
            p_fake=p_fake if (p_fake > 0.5) == refuted else None,
            explanation=" ".join([*parts, weighed.remark]).strip(),
            evidence=(*(one.model_copy(update={"stance": stance}) for one in quoted), *map(_marked, [*more, *others])),
        )


def _deciding(weighed: Weighed, reading: Reading, sides: Sides) -> list[Witness]:
    """The passages to quote; none if the finding may not stand."""
    if weighed.finding == "not_enough" or _in_conflict(sides):
        return []
    refuted, together = weighed.finding == "refuted", reading.together
    if _one_voice_against_an_authority(sides) if refuted else _is_answered(sides):
        return []
    if refuted and _only_its_own_entry_differs(reading, sides):
        return []
    if named := weighed.witness:
        return [named] if refuted or named.is_trusted or sides.vouched_for else []
    if sides.opposing if refuted else sides.vouched_for:
        return (sides.opposing if refuted else sides.supporting)[:1]
    may_be_joined = refuted or _were_chosen(reading.read_together)
    if together and may_be_joined and (together.against if refuted else together.entails) > SAYS_SO:
        return list(reading.read_together)
    # A story that a satire site tells, and no source of standing does, is that site's joke.
    jokes = [one for one in reading.witnesses if one.passage.site.standing == "satire" and one.tells > _CLEARLY]
    return jokes[:1] if refuted and not any(one.is_trusted for one in sides.telling) else []


def _only_its_own_entry_differs(reading: Reading, sides: Sides) -> bool:
    """An item that is copied from a reference work is not refuted by what may be a misreading of the same entry."""
    copies = (one.passage for one in reading.witnesses if one.caveat == A_COPY)
    entries = {copy.url for copy in copies if copy.site.standing == "reference"}
    return bool(sides.opposing) and all(one.passage.url in entries and one.denies <= SAYS_SO for one in sides.opposing)


def _were_chosen(witnesses: Sequence[Witness]) -> bool:
    """Whether a person put these passages side by side, and not a search or the ranking of one page's excerpts.

    Those seem linked where they are not: "She acted in Orrin." and, of another film, "For that part she won a prize."
    """
    return len({one.passage.rank for one in witnesses if one.passage.source == SUPPLIED}) == len(witnesses)


def _is_answered(sides: Sides) -> bool:
    """Whether what speaks against a claim is too much to pass over: as many sources, a good denial, or later news."""
    supporting, opposing, _ = sides
    if any(one.denies > _CLEARLY and one.is_trusted for one in opposing):
        return True
    later = (all(is_newer(one.passage, other.passage) for other in supporting) for one in opposing)
    return bool(supporting) and (len(opposing) >= len(supporting) or any(later))


def _one_voice_against_an_authority(sides: Sides) -> bool:
    unknown = len(sides.opposing) == 1 and not sides.opposing[0].is_trusted
    return unknown and any(one.passage.site.standing in _AUTHORITIES for one in sides.supporting)


def _in_conflict(sides: Sides) -> bool:
    """As many trusted sources tell it one way as the other, and neither side answers the other."""
    supporting = sum(one.is_trusted and one.entails > _CLEARLY for one in sides.supporting)
    opposing = sum(one.is_trusted and one.against > _CLEARLY for one in sides.opposing)
    return supporting == opposing > 0 and not any(one.denies > SAYS_SO for one in sides.opposing)


def _why_open(reading: Reading, sides: Sides) -> tuple[Reason, str, list[Witness]]:
    supporting, opposing, _ = sides
    if supporting and opposing:
        explanation = (
            f"Sources conflict. For it: {cited(supporting[0].passage)} Against it: {cited(opposing[0].passage)}"
        )
        return "disputed", explanation, [*supporting, *opposing]
    if opposing:
        return "disputed", f"A source speaks against it, but not conclusively: {cited(opposing[0].passage)}", opposing
    if supporting:
        doubt = "too few stand behind it" if sides.vouched_for else "none that is known to be reliable"
        return "weak_sources", f"Some sources tell it, but {doubt}: {cited(supporting[0].passage)}", supporting
    telling = [one for one in reading.witnesses if max(one.entails, one.relays) > SAYS_SO]
    if satire := [one for one in telling if one.passage.site.standing == "satire"]:
        return "satire", f"A satire site tells it, and no source confirms it: {cited(satire[0].passage)}", satire[:1]
    if telling:
        how = (
            "only pass it on" if telling[0].relays > SAYS_SO else "are sites that anyone can write, or known for hoaxes"
        )
        return "weak_sources", f"The sources that tell it {how}: {cited(telling[0].passage)}", telling[:1]
    aside = next((one for one in reading.witnesses[:3] if one.caveat), None)
    if aside:
        reason: Reason = "outdated" if aside.caveat in (OUTDATED, SUPERSEDED) else "no_evidence"
        reason = reason if aside.passage.language in READABLE else "language"
        return reason, f"The nearest passage {aside.caveat}.", []
    return "no_evidence", "The nearest passages neither bear it out nor contradict it.", []


def unsettled(claim: Claim, reason: Reason, explanation: str) -> JudgedClaim:
    return JudgedClaim(**claim.model_dump(), stance="not_enough", reason=reason, explanation=explanation)


def _marked(witness: Witness) -> JudgedEvidence:
    if witness.unread:
        return witness.passage
    stance: Stance = "refutes" if witness.against > SAYS_SO else "supports" if witness.entails > SAYS_SO else "neutral"
    caveat = witness.caveat or ("is from a site whose word does not count" if witness.is_bad else "")
    return witness.passage.model_copy(update={"stance": stance, "hearsay": witness.relays > SAYS_SO, "caveat": caveat})
