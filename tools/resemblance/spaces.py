"""Cosine similarity to a set of reference items, in dense vectors and in word counts."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from dkfnd.tools.models.encoder import Vectors

Floats = NDArray[np.float64]

_TINY = 1e-6


def products(rows: Vectors, reference: Vectors) -> Floats:
    """A single row is kept from BLAS, whose threads would go on spinning while a model needs the cores."""
    return np.asarray(np.einsum("id,jd->ij", rows, reference) if len(rows) == 1 else rows @ reference.T, np.float64)


class Scaling(NamedTuple):
    mean: Vectors
    spread: Vectors

    def unit(self, vectors: Vectors) -> Vectors:
        scaled = (vectors - self.mean) / self.spread
        return np.asarray(scaled / (np.linalg.norm(scaled, axis=1, keepdims=True) + _TINY))


class DenseSpace:
    """Each dimension is standardised first, as a few of an encoder's are far larger than the rest."""

    def __init__(self, reference: Vectors) -> None:
        spread = reference.std(axis=0)
        # With few items some dimension barely varies by chance, and must not drown the others for it.
        self.scaling = Scaling(reference.mean(axis=0), np.maximum(spread, np.median(spread) / 4 + _TINY))
        self._reference = self.scaling.unit(reference)

    def similarities(self, vectors: Vectors) -> Floats:
        return products(self.scaling.unit(vectors), self._reference)

    def direction(self, weights: Floats) -> Vectors:
        """Its product with a unit vector is the weighted sum of that vector's similarities."""
        return np.asarray(weights.astype(np.float32) @ self._reference)


class WordSpace:
    """TF-IDF, with frequencies taken from `corpus`. Words in fewer than `least` of its items are ignored."""

    def __init__(self, reference: sparse.csr_array, corpus: sparse.csr_array, least: int = 0) -> None:
        frequency = np.bincount(corpus.indices, minlength=corpus.shape[1])
        self._rarity = np.where(frequency >= least, np.log((corpus.shape[0] + 1) / (frequency + 1)), 0)
        self._reference = self.unit(reference).T.tocsr()

    def similarities(self, counts: sparse.csr_array) -> Floats:
        return np.asarray((self.unit(counts) @ self._reference).toarray(), dtype=np.float64)

    def direction(self, weights: Floats) -> Floats:
        return np.asarray(self._reference @ weights)

    def unit(self, counts: sparse.csr_array) -> sparse.csr_array:
        weights = (1 + np.log(counts.data)) * self._rarity[counts.indices]
        rows = np.repeat(np.arange(counts.shape[0]), np.diff(counts.indptr))
        lengths = np.sqrt(np.bincount(rows, weights**2, minlength=counts.shape[0])) + _TINY
        return sparse.csr_array((weights / lengths[rows], counts.indices, counts.indptr), shape=counts.shape)
