"""What stands behind each node. A preset fills the slots, and an ablation swaps one."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from dkfnd.item import Evidence, Neighbour, NewsItem
from dkfnd.report import Claim, Inside, JudgedEvidence, Opinion, Outside, Reason, Unchecked
from dkfnd.tools.claims.finder import Assertions
from dkfnd.tools.search.gather import Gathered, Search
from dkfnd.tools.search.source import SearchSource


@dataclass(frozen=True)
class InsideSteps:
    find_examples: Callable[[NewsItem, Sequence[str]], list[Neighbour]]
    judge_examples: Callable[[Sequence[str], Sequence[Neighbour]], list[Neighbour]]
    determine: Callable[[NewsItem, Sequence[Neighbour]], Opinion]
    has_examples: Callable[[], object] = lambda: True


@dataclass(frozen=True)
class OutsideSteps:
    sources: Sequence[SearchSource]
    find_claims: Callable[[NewsItem], Assertions]
    investigate: Callable[[Sequence[SearchSource], NewsItem, Sequence[str], Sequence[Claim]], Gathered]
    judge_evidence: Callable[[Sequence[Claim], Sequence[Evidence]], list[JudgedEvidence]]
    determine: Callable[[NewsItem, Sequence[Claim], Sequence[Unchecked], Sequence[JudgedEvidence], Search], Outside]
    match_checks: Callable[[NewsItem, Sequence[Claim], Sequence[Evidence]], list[JudgedEvidence]] = lambda *_: []


@dataclass(frozen=True)
class Steps:
    """`inside` is `None` when there are no examples.

    `as_meant` turns a note that points at a link into that link, and `read_link` gives such an item its article.
    """

    preset: str
    models: Mapping[str, str]
    find_concepts: Callable[[NewsItem], list[str]]
    inside: InsideSteps | None
    outside: OutsideSteps
    arbitrate: Callable[[NewsItem, Inside, Outside], Opinion]
    read_link: Callable[[NewsItem], NewsItem] = lambda item: item
    as_meant: Callable[[NewsItem], NewsItem] = lambda item: item
    load_models: Callable[[], None] = lambda: None
    inside_reason: Reason = "resemblance"
    reads_supplied: bool = True
    # Appendix C.7.
    arbitrate_in_ablations: Callable[[NewsItem, Inside, Outside], Opinion] | None = None

    def inside_only(self) -> "Steps":
        """Nothing is searched for, and supplied evidence is not read."""
        return replace(self, outside=replace(self.outside, sources=()), reads_supplied=False)
