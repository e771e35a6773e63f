"""What the classifier sees of an item: its style, its topic and its words."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from dkfnd.item import NewsItem
from dkfnd.tools.models.embeddings import SentenceVectors
from dkfnd.tools.models.encoder import Encoder, Vectors
from dkfnd.tools.models.hub import load_once
from dkfnd.tools.runtime import journal
from dkfnd.tools.storage.cache import Cache
from dkfnd.tools.text.planted import without_planted

_PHRASE_CHARACTERS = 8000
_TOPIC_CHARACTERS = 2500
_BUCKETS = 2**18
# Enough for the nodes of the items in flight to share one reading of each.
_RECENT_ITEMS = 64


@dataclass(frozen=True)
class Features:
    """A row for each item. `phrases` counts words, marks and their pairs as written; `terms` marks content words."""

    style: Vectors
    topic: Vectors
    phrases: sparse.csr_array
    terms: sparse.csr_array

    def __getitem__(self, rows: NDArray[np.bool_]) -> "Features":
        return Features(self.style[rows], self.topic[rows], self.phrases[rows], self.terms[rows])

    @classmethod
    def stack(cls, rows: Sequence["Features"]) -> "Features":
        return cls(
            np.concatenate([row.style for row in rows]),
            np.concatenate([row.topic for row in rows]),
            sparse.vstack([row.phrases for row in rows], format="csr"),
            sparse.vstack([row.terms for row in rows], format="csr"),
        )


class FeatureReader:
    """Examples' vectors are cached on disk. Those of checked items are too only with `replay`."""

    def __init__(self, encoder: Encoder, sentences: SentenceVectors, cache: Cache, *, replay: bool = False) -> None:
        self._encoder, self._sentences, self._cache, self._replay = encoder, sentences, cache, replay
        self._recent = lru_cache(None if replay else _RECENT_ITEMS)(self._read)

    def of_item(self, item: NewsItem) -> Features:
        return self._recent(_whole_text(item), self._replay)

    def of_examples(self, items: Sequence[NewsItem], kind: str = "examples") -> Features:
        rows = []
        for done, item in enumerate(items):
            if done % 50 == 0:
                journal.status(f"Reading {kind}: {done + 1} of {len(items)}")
            rows.append(self._recent(_whole_text(item), True))
        return Features.stack(rows)

    def _read(self, text: str, keep: bool) -> Features:
        def style() -> bytes:
            # Halved whether it is stored or not, so that the cache never changes a result.
            return self._encoder.style(text).astype(np.float16).tobytes()

        stored = self._cache.fetch(style, "style", self._encoder.identity, text) if keep else style()
        opening = text[:_TOPIC_CHARACTERS]
        phrases, terms = load_once("word counters", _word_counters)
        return Features(
            np.frombuffer(stored, dtype=np.float16).astype(np.float32)[None],
            (self._sentences.encode_once if keep else self._sentences.encode)([opening]),
            sparse.csr_array(phrases.transform([text])),
            sparse.csr_array(terms.transform([opening])),
        )


def _word_counters() -> tuple[Any, Any]:
    from sklearn.feature_extraction.text import HashingVectorizer

    counting = {"n_features": _BUCKETS, "alternate_sign": False, "norm": None, "dtype": np.float32}
    phrases = HashingVectorizer(token_pattern=r"\w+|[^\w\s]|\n", ngram_range=(1, 2), lowercase=False, **counting)
    terms = HashingVectorizer(stop_words="english", binary=True, **counting)
    return phrases, terms


def _whole_text(item: NewsItem) -> str:
    texts = [item.article, *item.tweets[: _PHRASE_CHARACTERS // 20]]
    return "\n\n".join(without_planted(text[:_PHRASE_CHARACTERS]) for text in texts)[:_PHRASE_CHARACTERS]
