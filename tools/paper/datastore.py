"""The examples whose concepts are nearest to an item's: D and II in section 4.2.1."""

from collections.abc import Callable, Sequence

from dkfnd.item import Example, Neighbour, NewsItem
from dkfnd.tools.examples.given import Examples, Fitted
from dkfnd.tools.examples.neighbours import NeighbourIndex
from dkfnd.tools.models.encoder import Vectors
from dkfnd.tools.runtime import journal
from dkfnd.tools.runtime.threads import side_by_side


class Datastore:
    def __init__(
        self,
        examples: Examples,
        concepts_of: Callable[[NewsItem], list[str]],
        encode: Callable[[Sequence[str]], Vectors],
        k: int,
        at_once: int,
    ) -> None:
        self._at_once = at_once
        self._concepts_of, self._encode, self._k = concepts_of, encode, k
        self._index = Fitted(examples, self._build)

    def __call__(self, item: NewsItem, concepts: Sequence[str]) -> list[Neighbour]:
        return self._index().nearest(self._vectors([concepts])[0], self._k)

    def _vectors(self, concept_lists: Sequence[Sequence[str]]) -> Vectors:
        """Equation 2."""
        return self._encode([" ".join(concepts) for concepts in concept_lists])

    def _build(self, examples: Sequence[Example]) -> NeighbourIndex:
        concept_lists = []
        for start in range(0, len(examples), self._at_once):
            journal.status(f"Reading example {start + 1} of {len(examples)}")
            items = [example.item for example in examples[start : start + self._at_once]]
            concept_lists += side_by_side(self._concepts_of, items, self._at_once)
        return NeighbourIndex(examples, self._vectors(concept_lists))
