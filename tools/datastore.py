"""The examples nearest to an item: D and II in section 4.2.1."""

import logging
import threading
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from dkfnd.item import Example, Label, Neighbour, NewsItem
from dkfnd.tools.encoder import FirstTokenEncoder, Vectors

if TYPE_CHECKING:
    import faiss

logger = logging.getLogger(__name__)

# Real examples come first, as in the authors' code.
CLASSES: tuple[Label, ...] = ("real", "fake")


class Datastore:
    """One exact L2 index for each class, built on first use from the examples' own concepts."""

    def __init__(
        self,
        examples: Sequence[Example],
        concepts_of: Callable[[NewsItem], list[str]],
        encoder: FirstTokenEncoder,
        k: int,
    ) -> None:
        self._classes = {label: [example for example in examples if example.label == label] for label in CLASSES}
        self._concepts_of, self._encoder, self._k = concepts_of, encoder, k
        self._indexes: dict[Label, faiss.IndexFlatL2] = {}
        self._building = threading.Lock()

    def __call__(self, item: NewsItem, concepts: Sequence[str]) -> list[Neighbour]:
        """Equation 3: the k nearest of each class, nearest first."""
        vector = self._vectors([concepts])
        found = []
        for label, examples in self._classes.items():
            squares, rows = self._index(label).search(vector, min(self._k, len(examples)))
            found += [
                Neighbour(item=examples[row].item, label=label, distance=round(max(square, 0) ** 0.5, 4))
                for square, row in zip(squares[0].tolist(), rows[0].tolist(), strict=True)
            ]
        return found

    def _vectors(self, concept_lists: Sequence[Sequence[str]]) -> Vectors:
        """Equation 2."""
        return self._encoder.encode([" ".join(concepts) for concepts in concept_lists])

    def _index(self, label: Label) -> "faiss.IndexFlatL2":
        import faiss

        with self._building:
            if label not in self._indexes:
                concept_lists = []
                for number, example in enumerate(self._classes[label], start=1):
                    logger.info("Reading %s example %d of %d", label, number, len(self._classes[label]))
                    concept_lists.append(self._concepts_of(example.item))
                vectors = self._vectors(concept_lists)
                index = faiss.IndexFlatL2(vectors.shape[1])
                index.add(vectors)
                self._indexes[label] = index
        return self._indexes[label]
