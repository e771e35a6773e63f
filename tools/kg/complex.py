"""ComplEx embeddings and their score function (Trouillon et al., 2016; f in equation 6)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float32]

_SCORES_AT_ONCE = 2**20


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


def likelihoods(
    entities: Matrix, relations: Matrix, triples: NDArray[np.int64], *, reciprocal: bool
) -> NDArray[np.float64]:
    """For each row of head, relation and tail: the mean of its log-softmax among all tails and among all heads.

    Unlike raw scores, these compare across relations.
    """
    heads, tails = (_complex(entities[triples[:, end]]) for end in (0, 2))
    forward = _complex(relations[triples[:, 1]])
    backward = _complex(relations[triples[:, 1] + len(relations) // 2]) if reciprocal else forward.conj()
    rotated = np.concatenate([heads * forward, tails * backward])
    queries = np.concatenate([rotated.real, rotated.imag], axis=1).astype(np.float32)
    right = (queries * entities[np.concatenate([triples[:, 2], triples[:, 0]])]).sum(axis=1)
    totals = np.full(len(queries), -np.inf)
    step = max(1, _SCORES_AT_ONCE // len(queries))
    for start in range(0, len(entities), step):
        scores = queries @ entities[start : start + step].T
        top = scores.max(axis=1)
        scores -= top[:, None]
        totals = np.logaddexp(totals, top + np.log(np.exp(scores, out=scores).sum(axis=1)))
    return np.asarray((right - totals).reshape(2, -1).mean(axis=0))


def _complex(rows: Matrix) -> NDArray[np.complex128]:
    real, imaginary = np.split(rows.astype(np.float64), 2, axis=-1)
    return np.asarray(real + 1j * imaginary, dtype=np.complex128)
