"""A passage that has been read, and passages grouped into independent sources."""

from collections.abc import Sequence
from dataclasses import dataclass

from dkfnd.report import JudgedEvidence
from dkfnd.tools.search.gather import SUPPLIED
from dkfnd.tools.search.sites import BAD, GOOD
from dkfnd.tools.text.words import shingles

SAYS_SO = 0.5
_COPIED = 0.7


@dataclass(frozen=True)
class Witness:
    """How likely it is that the passage does each thing. What may not count has been set to 0, with a `caveat`.

    It `entails` the claim if it vouches for all of it, and `asserts` it if it tells the same story as fact.
    """

    passage: JudgedEvidence
    entails: float = 0.0
    asserts: float = 0.0
    relays: float = 0.0
    denies: float = 0.0
    contradicts: float = 0.0
    caveat: str = ""
    unread: bool = False

    @property
    def against(self) -> float:
        return min(1.0, self.denies + self.contradicts)

    @property
    def tells(self) -> float:
        return max(self.entails, self.asserts)

    @property
    def is_made_up(self) -> bool:
        return self.passage.site.standing in ("satire", "unreliable")

    @property
    def is_bad(self) -> bool:
        return self.passage.site.standing in BAD

    @property
    def is_trusted(self) -> bool:
        """What the user chose, and what has no link to judge it by, is trusted unless its site is known to be poor."""
        passage = self.passage
        own = passage.source == SUPPLIED or passage.source.startswith("corpus:") or not passage.site.name
        return passage.site.standing in GOOD or (own and passage.site.standing == "unknown")


Source = list[Witness]


def independent(witnesses: Sequence[Witness]) -> list[Source]:
    """One site counts once, and so do copies of one text, such as a wire story."""
    texts = {id(witness): shingles(witness.passage.quote) for witness in witnesses}

    def same(one: Witness, other: Witness) -> bool:
        ours, theirs = texts[id(one)], texts[id(other)]
        # Two sources that differ in one word may be in conflict.
        copied = len(ours & theirs) > _COPIED * min(len(ours), len(theirs)) and (one.against > SAYS_SO) == (
            other.against > SAYS_SO
        )
        return _origin(one.passage) == _origin(other.passage) or (copied and one.is_bad == other.is_bad)

    sources: list[Source] = []
    for witness in witnesses:
        joined = [source for source in sources if any(same(witness, other) for other in source)]
        sources = [source for source in sources if not any(source is one for one in joined)]
        sources.append([*(other for source in joined for other in source), witness])
    return sources


def _origin(passage: JudgedEvidence) -> object:
    return passage.site.name or passage.title or (passage.source, passage.rank)
