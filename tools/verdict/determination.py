"""The default preset's outside_determine: every claim is judged, and then the item."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from dkfnd.errors import ReplyError
from dkfnd.item import NewsItem
from dkfnd.report import Claim, JudgedClaim, JudgedEvidence, Outside, Unchecked
from dkfnd.tools.evidence.verifier import ClaimVerifier, unsettled
from dkfnd.tools.factchecks.ratings import Meaning
from dkfnd.tools.runtime import journal
from dkfnd.tools.search.gather import Search
from dkfnd.tools.search.sites import Sites
from dkfnd.tools.verdict.earlier import with_earlier_checks
from dkfnd.tools.verdict.findings import as_a_guess, cannot_matter, verdict_on
from dkfnd.tools.verdict.without_evidence import nothing_found

_NEEDLESS = "It was not checked, as it could not change the verdict."


@dataclass(frozen=True)
class ClaimDetermination:
    """`caveat` is noted whenever a passage is read."""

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
        judged: list[JudgedClaim] = []
        evidence, checks = [], [passage for passage in kept if passage.rating]
        for number, claim in enumerate(claims):
            passages = [passage for passage in kept if (passage.claim or 0) == number and not passage.rating]
            try:
                if passages and cannot_matter(claim, judged):
                    judged.append(unsettled(claim, "not_sought", _NEEDLESS))
                    continue
                finding, read = self.verify(item, claim, passages)
            except ReplyError as error:
                if not number:
                    raise
                journal.note_failure(f"One claim was not judged. {error}")
                finding, read = unsettled(claim, "failed", str(error)), []
            own = [check for check in checks if check.claim == number]
            judged.append(with_earlier_checks(item, finding, own, self.meaning_of))
            evidence += [passage.model_copy(update={"claim": number}) for passage in read]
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
