"""Linear classifiers on a cross-encoder's hidden states, for what its own labels do not tell."""

import io
import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from importlib.resources import files
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from dkfnd.tools.models.hub import load_once, model_identity
from dkfnd.tools.models.pairs import VIEWS, CrossEncoder, Encoded, Texts, depth_of
from dkfnd.tools.runtime import journal
from dkfnd.tools.storage.cache import Cache

Chances = dict[str, float]


class Labelled(NamedTuple):
    """The right label is one of `labels`. Data that was labelled for another purpose often tells no more."""

    texts: Texts
    labels: Collection[str]
    weight: float = 1.0


@dataclass(frozen=True)
class Probe:
    """`package` holds its model-written examples, and in `NAME.npz` its fit to the default model."""

    package: str
    name: str
    labels: tuple[str, ...]
    views: tuple[str, ...]
    penalty: float
    examples_files: tuple[str, ...]

    @property
    def multilingual(self) -> Self:
        """The same on a multilingual model, which learns from the English examples and from ones of its own."""
        own = (name.replace(".jsonl", "_multilingual.jsonl") for name in self.examples_files)
        return replace(self, name=f"{self.name}_multilingual", examples_files=(*self.examples_files, *own))

    def examples(self) -> list[Labelled]:
        texts = (files(self.package).joinpath(name).read_text(encoding="utf-8") for name in self.examples_files)
        lines = (line for text in texts for line in text.splitlines())
        return [Labelled(tuple(row["texts"]), [row["label"]]) for row in map(json.loads, lines)]

    def features(self, encoded: Sequence[Encoded]) -> NDArray[np.float32]:
        rows = [VIEWS.index(view) for view in self.views]
        return np.stack([one.states[rows].ravel() for one in encoded]).astype(np.float32)

    def fit(self, encoder: CrossEncoder, examples: Sequence[Labelled]) -> "Fit":
        """Softmax regression, in which an example is right with any of its labels."""
        from scipy.optimize import minimize
        from scipy.special import softmax

        features = self.features(encoder([example.texts for example in examples]))
        mean, spread = features.mean(axis=0), features.std(axis=0) + 1e-6
        standard = np.column_stack([(features - mean) / spread, np.full(len(features), 10, np.float32)])
        allowed = np.array([[label in example.labels for label in self.labels] for example in examples])
        shares = np.array([example.weight for example in examples])

        def loss(flat: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
            chances = softmax((standard @ flat.reshape(-1, len(self.labels)).astype(np.float32)).astype(float), axis=1)
            right = (chances * allowed).sum(axis=1) + 1e-30
            errors = shares[:, None] * (chances - chances * allowed / right[:, None])
            slope = (standard.T @ errors.astype(np.float32)).ravel() + self.penalty * flat
            return float(self.penalty * flat @ flat / 2 - shares @ np.log(right)), slope

        start = np.zeros(standard.shape[1] * len(self.labels))
        found = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 150}).x
        weights = found.reshape(-1, len(self.labels))
        slopes = weights[:-1] / spread[:, None]
        return Fit(encoder.name, np.vstack([slopes, 10 * weights[-1] - mean @ slopes]).astype(np.float32))


class Fit(NamedTuple):
    """`weights` has a column for each label, and the intercepts in its last row."""

    model: str
    weights: NDArray[np.float32]

    def as_bytes(self) -> bytes:
        np.savez_compressed(stored := io.BytesIO(), model=self.model, weights=self.weights)
        return stored.getvalue()

    @classmethod
    def from_bytes(cls, stored: bytes) -> Self:
        with np.load(io.BytesIO(stored)) as arrays:
            return cls(str(arrays["model"]), arrays["weights"])


@dataclass(frozen=True)
class Classifier:
    """A probe on a model. For a model other than the default, it is fitted on first use from the bundled examples."""

    probe: Probe
    encoder: CrossEncoder
    cache: Cache
    fit: Fit | None = None

    def __call__(self, inputs: Sequence[Texts]) -> list[Chances]:
        return self.read(self.encoder(inputs, max(map(depth_of, self.probe.views))))

    def read(self, encoded: Sequence[Encoded]) -> list[Chances]:
        if not encoded:
            return []
        weights = (self.fit or load_once(("probe", self.probe, self.encoder.name), self._load)).weights
        scores = np.einsum("ij,jk->ik", self.probe.features(encoded), weights[:-1]) + weights[-1]
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        return [dict(zip(self.probe.labels, map(float, row / row.sum()), strict=True)) for row in odds]

    def _load(self) -> Fit:
        file = files(self.probe.package).joinpath(f"{self.probe.name}.npz")
        if file.is_file() and (bundled := Fit.from_bytes(file.read_bytes())).model == self.encoder.name:
            return bundled
        examples = self.probe.examples()

        def refit() -> bytes:
            journal.status(f"Fitting a classifier to {self.encoder.name}, once; this takes a minute or two")
            return self.probe.fit(self.encoder, examples).as_bytes()

        key = ("probe", repr(self.probe), examples, model_identity(self.encoder.name, self.encoder.option))
        return Fit.from_bytes(self.cache.fetch(refit, *key))
