"""ComplEx embeddings and their score function (Trouillon et al., 2016; f in equation 6)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float32]


@dataclass(frozen=True)
class Embeddings:
    """LibKGE's layout: a row holds its real parts, then its imaginary parts.

    A reciprocal model has a second block of relation rows, which holds the inverses.
    """

    entity_ids: Sequence[str]
    relation_ids: Sequence[str]
    entities: Matrix
    relations: Matrix
    reciprocal: bool = False


def score(heads: Matrix, relations: Matrix, tails: Matrix) -> NDArray[np.float64]:
    """Re(sum(h * r * conj(t))) for each row."""
    product = _complex(heads) * _complex(relations) * _complex(tails).conj()
    return np.asarray(product.sum(axis=-1).real, dtype=np.float64)


def _complex(rows: Matrix) -> NDArray[np.complex128]:
    real, imaginary = np.split(rows.astype(np.float64), 2, axis=-1)
    return np.asarray(real + 1j * imaginary, dtype=np.complex128)
