"""Exact nearest examples of each class, by Euclidean distance."""

import sys
from collections.abc import Sequence

from dkfnd.item import Example, Label, Neighbour
from dkfnd.tools.models.encoder import Vectors

# Real examples come first, as in the authors' code.
CLASSES: tuple[Label, ...] = ("real", "fake")


class NeighbourIndex:
    def __init__(self, examples: Sequence[Example], vectors: Vectors) -> None:
        import faiss

        # faiss and torch each bring OpenMP, and on macOS a second team of threads can crash the process.
        if sys.platform == "darwin":
            faiss.omp_set_num_threads(1)

        self._classes = []
        for label in CLASSES:
            rows = [row for row, example in enumerate(examples) if example.label == label]
            index = faiss.IndexFlatL2(vectors.shape[1])
            index.add(vectors[rows])
            self._classes.append(([examples[row] for row in rows], index))

    def nearest(self, vector: Vectors, k: int) -> list[Neighbour]:
        """Equation 3: k of each class, nearest first."""
        found = []
        for examples, index in self._classes:
            squares, rows = index.search(vector[None], min(k, len(examples)))
            found += [
                Neighbour(item=examples[row].item, label=examples[row].label, distance=round(max(square, 0) ** 0.5, 4))
                for square, row in zip(squares[0].tolist(), rows[0].tolist(), strict=True)
            ]
        return found
