"""The default preset's outside_determine: every claim is judged, and then the item."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from dkfnd.errors import ReplyError
from dkfnd.item import NewsItem
from dkfnd.report import Claim, JudgedClaim, JudgedEvidence, Outside, Unchecked
from dkfnd.tools.evidence.verifier import ClaimVerifier, unsettled
from dkfnd.tools.factchecks.ratings import Meaning
from dkfnd.tools.runtime import journal
from dkfnd.tools.runtime.threads import side_by_side
from dkfnd.tools.search.gather import Search
from dkfnd.tools.search.sites import Sites
from dkfnd.tools.verdict.earlier import with_earlier_checks
from dkfnd.tools.verdict.findings import as_a_guess, cannot_matter, verdict_on
from dkfnd.tools.verdict.without_evidence import nothing_found

_NEEDLESS = "It was not checked, as it could not change the verdict."
_AT_ONCE = 4


class _Judged(NamedTuple):
    claim: JudgedClaim
    read: list[JudgedEvidence]


@dataclass(frozen=True)
class ClaimDetermination:
    """The central claim is judged first, then the others side by side. `caveat` is noted whenever a passage is read."""

    verify: ClaimVerifier
    sites: Sites
    meaning_of: Callable[[str], Meaning]
    force: bool = False
    caveat: str = ""

    def __call__(
        self,
        item: NewsItem,
        claims: Sequence[Claim],
        unchecked: Sequence[Unchecked],
        kept: Sequence[JudgedEvidence],
        search: Search,
    ) -> Outside:
        def judge(number: int, central: JudgedClaim | None = None) -> _Judged:
            return self._judge(item, claims[number], [one for one in kept if (one.claim or 0) == number], central)

        found = [judge(0)] if claims else []
        found += side_by_side(lambda number: judge(number, found[0].claim), range(1, len(claims)), _AT_ONCE)
        judged, checks = [one.claim for one in found], [passage for passage in kept if passage.rating]
        evidence = [passage.model_copy(update={"claim": n}) for n, one in enumerate(found) for passage in one.read]
        if evidence and self.caveat:
            journal.note(self.caveat)
        outside = verdict_on(judged, unchecked, self.sites.of(item.url))
        outside = outside.model_copy(update={"evidence": (*evidence, *checks)})
        if outside.decided or not claims:
            return outside
        if not (search.found or kept):
            empty = nothing_found(search, claims[0].statement)
            return outside.model_copy(update=empty.model_dump(include={"verdict", "reason", "explanation"}))
        if self.force and outside.reason != "language":
            return as_a_guess(outside)
        looked = f"Looked in {' and '.join(search.places)}. " if search.places else ""
        return outside.model_copy(update={"explanation": looked + outside.explanation})

    def _judge(
        self, item: NewsItem, claim: Claim, kept: Sequence[JudgedEvidence], central: JudgedClaim | None
    ) -> _Judged:
        """`central` is the finding on the central claim, unless this is that claim."""
        passages = [passage for passage in kept if not passage.rating]
        if passages and central and cannot_matter(claim, central):
            return _Judged(unsettled(claim, "not_sought", _NEEDLESS), [])
        try:
            finding, read = self.verify(item, claim, passages)
        except ReplyError as error:
            if central is None:
                raise
            journal.note_failure(f"One claim was not judged. {error}")
            finding, read = unsettled(claim, "failed", str(error)), []
        checks = [check for check in kept if check.rating and check.claim is not None]
        return _Judged(with_earlier_checks(item, finding, checks, self.meaning_of), read)
