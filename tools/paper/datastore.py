"""The examples whose concepts are nearest to an item's: D and II in section 4.2.1."""

from collections.abc import Callable, Sequence

from dkfnd.item import Example, Neighbour, NewsItem
from dkfnd.tools.examples.given import Examples, Fitted
from dkfnd.tools.examples.neighbours import NeighbourIndex
from dkfnd.tools.models.encoder import Vectors
from dkfnd.tools.runtime import journal


class Datastore:
    def __init__(
        self,
        examples: Examples,
        concepts_of: Callable[[NewsItem], list[str]],
        encode: Callable[[Sequence[str]], Vectors],
        k: int,
    ) -> None:
        self._concepts_of, self._encode, self._k = concepts_of, encode, k
        self._index = Fitted(examples, self._build)

    def __call__(self, item: NewsItem, concepts: Sequence[str]) -> list[Neighbour]:
        return self._index().nearest(self._vectors([concepts])[0], self._k)

    def _vectors(self, concept_lists: Sequence[Sequence[str]]) -> Vectors:
        """Equation 2."""
        return self._encode([" ".join(concepts) for concepts in concept_lists])

    def _build(self, examples: Sequence[Example]) -> NeighbourIndex:
        concept_lists = []
        for number, example in enumerate(examples, start=1):
            journal.status(f"Reading example {number} of {len(examples)}")
            concept_lists.append(self._concepts_of(example.item))
        return NeighbourIndex(examples, self._vectors(concept_lists))
