"""What stands behind each node. A preset fills the slots, and an ablation swaps one."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from dkfnd.item import Evidence, Neighbour, NewsItem
from dkfnd.report import JudgedEvidence, Opinion
from dkfnd.tools.search.source import SearchSource


@dataclass(frozen=True)
class InsideSteps:
    find_examples: Callable[[NewsItem, Sequence[str]], list[Neighbour]]
    judge_examples: Callable[[Sequence[str], Sequence[Neighbour]], list[Neighbour]]
    determine: Callable[[NewsItem, Sequence[Neighbour]], Opinion]


@dataclass(frozen=True)
class OutsideSteps:
    sources: Sequence[SearchSource]
    documents: int
    judge_evidence: Callable[[Sequence[Evidence]], list[JudgedEvidence]]
    determine: Callable[[NewsItem, Sequence[JudgedEvidence]], Opinion]


@dataclass(frozen=True)
class Steps:
    """`inside` is `None` when there are no examples."""

    preset: str
    models: Mapping[str, str]
    find_concepts: Callable[[NewsItem], list[str]]
    inside: InsideSteps | None
    outside: OutsideSteps
    arbitrate: Callable[[NewsItem, Opinion, Opinion], Opinion]
