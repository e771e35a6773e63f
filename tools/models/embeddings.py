"""Sentence embeddings, from a model's name or any LangChain `Embeddings`."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from langchain_core.embeddings import Embeddings

from dkfnd.tools.models import cores
from dkfnd.tools.models.encoder import Vectors
from dkfnd.tools.models.hub import load_model, load_once, model_identity, quietly, running
from dkfnd.tools.storage.cache import Cache

if TYPE_CHECKING:
    from dkfnd.tools.models.transformer import Read

Embed = Callable[[list[str]], Sequence[Any]]


class SentenceVectors:
    """Vectors of length one, so that a dot product is a cosine."""

    def __init__(self, model: str | Embeddings, device: str | None, cache: Cache, *, integers: bool = False) -> None:
        self.name = model if isinstance(model, str) else type(model).__name__
        self._model, self._device, self._cache, self._integers = model, device, cache, integers

    def encode(self, texts: Sequence[str]) -> Vectors:
        embed = self._embed()
        with running(self.name, "DKFND_EMBEDDINGS"):
            vectors = np.array(embed(list(texts)), dtype=np.float32)
        return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12))

    def encode_once(self, texts: Sequence[str]) -> Vectors:
        """For texts that come again in every run."""
        if not isinstance(self._model, str):
            return self.encode(texts)
        key = ("sentences", model_identity(self._model, "DKFND_EMBEDDINGS"), self._integers, texts)
        stored = self._cache.fetch(lambda: self.encode(texts).tobytes(), *key)
        return np.frombuffer(stored, dtype=np.float32).reshape(len(texts), -1)

    def _embed(self) -> Embed:
        if not isinstance(self._model, str):
            return self._model.embed_documents
        key = ("sentences", self.name, self._device, self._integers)
        return load_once(key, lambda: load_model(self.name, "DKFND_EMBEDDINGS", self._load))

    def _load(self, folder: str) -> Embed:
        """sentence-transformers takes seconds to import, so it runs only the models that need it."""
        from dkfnd.tools.models.devices import best_device, loading_options
        from dkfnd.tools.models.prepared import is_lean
        from dkfnd.tools.models.transformer import Transformer, Wanted

        if self._integers and (longest := _tokens_averaged(Path(folder))) and is_lean(folder):
            model = Transformer(folder, Wanted("AutoModel", longest, "integers", self._device), _mean)
            return lambda texts: model([[text.replace("\n", " ").strip()] for text in texts])

        from langchain_huggingface import HuggingFaceEmbeddings

        device = best_device(self._device)
        options = {"device": str(device), "model_kwargs": loading_options(device)}
        with quietly():
            stock = cores.run(lambda: HuggingFaceEmbeddings(model=folder, model_kwargs=options))
        return lambda texts: cores.run(lambda: stock.embed_documents(texts))


def _tokens_averaged(folder: Path) -> int | None:
    """How many tokens the model reads, if its vector is their mean and nothing else."""

    def stored(name: str) -> Any:
        return json.loads(file.read_bytes()) if (file := folder / f"{name}.json").is_file() else {}

    steps = [module["type"].rpartition(".")[2] for module in stored("modules")]
    modes = [name for name, on in stored("1_Pooling/config").items() if name.startswith("pooling_mode") and on]
    reading, prompted = (
        stored("sentence_bert_config"),
        stored("config_sentence_transformers").get("default_prompt_name"),
    )
    plain = steps in (["Transformer", "Pooling"], ["Transformer", "Pooling", "Normalize"])
    plain = plain and modes == ["pooling_mode_mean_tokens"] and not (prompted or reading.get("do_lower_case"))
    return reading.get("max_seq_length") if plain else None


def _mean(read: "Read") -> Vectors:
    return read.layers[-1].float().mean(dim=0).cpu().numpy()
