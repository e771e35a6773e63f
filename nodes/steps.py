"""What stands behind each node. A preset fills the slots, and an ablation swaps one."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from dkfnd.item import Evidence, Neighbour, NewsItem
from dkfnd.report import Claim, Inside, JudgedEvidence, Opinion, Outside
from dkfnd.tools.search.gather import Gathered
from dkfnd.tools.search.source import SearchSource


@dataclass(frozen=True)
class InsideSteps:
    find_examples: Callable[[NewsItem, Sequence[str]], list[Neighbour]]
    judge_examples: Callable[[Sequence[str], Sequence[Neighbour]], list[Neighbour]]
    determine: Callable[[NewsItem, Sequence[Neighbour]], Opinion]


@dataclass(frozen=True)
class OutsideSteps:
    """`find_claims` is `None` where the item is judged as a whole."""

    sources: Sequence[SearchSource]
    find_claims: Callable[[NewsItem], list[Claim]] | None
    investigate: Callable[[Sequence[SearchSource], NewsItem, Sequence[str], Sequence[Claim]], Gathered]
    judge_evidence: Callable[[Sequence[Claim], Sequence[Evidence]], list[JudgedEvidence]]
    determine: Callable[[NewsItem, Sequence[Claim], Sequence[JudgedEvidence]], Outside]


@dataclass(frozen=True)
class Steps:
    """`inside` is `None` when there are no examples. `read_link` gives an item that is only a link its article."""

    preset: str
    models: Mapping[str, str]
    find_concepts: Callable[[NewsItem], list[str]]
    inside: InsideSteps | None
    outside: OutsideSteps
    arbitrate: Callable[[NewsItem, Inside, Outside], Opinion]
    read_link: Callable[[NewsItem], NewsItem] = lambda item: item
    load_models: Callable[[], None] = lambda: None
    reads_supplied: bool = True
    # Appendix C.7.
    arbitrate_in_ablations: Callable[[NewsItem, Inside, Outside], Opinion] | None = None

    def inside_only(self) -> "Steps":
        """Nothing is searched for, and supplied evidence is not read."""
        return replace(self, outside=replace(self.outside, sources=()), reads_supplied=False)
