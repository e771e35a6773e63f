"""Sentence embeddings, from a model's name or any LangChain `Embeddings`."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from langchain_core.embeddings import Embeddings

from dkfnd.tools.models import cores
from dkfnd.tools.models.encoder import Vectors
from dkfnd.tools.models.hub import load_model, load_once, model_identity, quietly, running
from dkfnd.tools.storage.cache import Cache


class SentenceVectors:
    """Vectors of length one, so that a dot product is a cosine."""

    def __init__(self, model: str | Embeddings, device: str | None, cache: Cache) -> None:
        self.name = model if isinstance(model, str) else type(model).__name__
        self._model, self._device, self._cache = model, device, cache

    def encode(self, texts: Sequence[str]) -> Vectors:
        embed = partial(self._embeddings().embed_documents, list(texts))
        with running(self.name, "DKFND_EMBEDDINGS"):
            vectors = np.array(cores.run(embed) if isinstance(self._model, str) else embed(), dtype=np.float32)
        return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12))

    def encode_once(self, texts: Sequence[str]) -> Vectors:
        """For texts that come again in every run."""
        if not isinstance(self._model, str):
            return self.encode(texts)
        identity = model_identity(self._model, "DKFND_EMBEDDINGS")
        stored = self._cache.fetch(lambda: self.encode(texts).tobytes(), "half-precision sentences", identity, texts)
        return np.frombuffer(stored, dtype=np.float32).reshape(len(texts), -1)

    def _embeddings(self) -> Embeddings:
        if not isinstance(self._model, str):
            return self._model
        key = ("sentences", self.name, self._device)
        return load_once(key, lambda: load_model(self.name, "DKFND_EMBEDDINGS", self._load))

    def _load(self, folder: str) -> Embeddings:
        from langchain_huggingface import HuggingFaceEmbeddings

        from dkfnd.tools.models.devices import best_device, loading_options

        device = best_device(self._device)
        options = {"device": str(device), "model_kwargs": loading_options(device)}
        with quietly():
            return cores.run(lambda: HuggingFaceEmbeddings(model=folder, model_kwargs=options))
