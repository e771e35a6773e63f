"""What the classifier sees of an item: its style, its topic and its words."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from dkfnd.item import NewsItem
from dkfnd.tools.models.embeddings import SentenceVectors
from dkfnd.tools.models.encoder import Encoder, Style, Vectors
from dkfnd.tools.models.hub import load_once
from dkfnd.tools.runtime import journal
from dkfnd.tools.storage.cache import Cache
from dkfnd.tools.text.languages import ENGLISH, READABLE
from dkfnd.tools.text.planted import without_planted

_PHRASE_CHARACTERS = 8000
_TERM_CHARACTERS = 2500
_TOPIC_CHARACTERS = 500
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

    def __len__(self) -> int:
        return len(self.style)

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


class Read(NamedTuple):
    """One item: the text that was read, its features, and its style sentence by sentence."""

    text: str
    features: Features
    style: Style


class FeatureReader:
    """Examples' vectors are cached on disk. Those of checked items are too only with `replay`."""

    def __init__(
        self, encoder: Encoder, sentences: SentenceVectors, cache: Cache, *, multilingual: bool, replay: bool = False
    ) -> None:
        self.encoder, self.sentences, self._cache, self._replay = encoder, sentences, cache, replay
        self.languages = READABLE if multilingual else {ENGLISH}
        self._recent = lru_cache(None if replay else _RECENT_ITEMS)(self._read)
        self._text_of = lru_cache(None if replay else _RECENT_ITEMS)(_whole_text)
        self._stored: set[int] = set()

    def of_item(self, item: NewsItem) -> Read:
        text = self._text_of(item)
        return self._recent(text, self._replay or hash(text) in self._stored)

    def of_examples(self, items: Sequence[NewsItem], kind: str = "examples") -> Features:
        rows = []
        for done, text in enumerate(map(self._text_of, items)):
            if done % 50 == 0:
                journal.status(f"Reading {kind}: {done + 1} of {len(items)}")
            rows.append(self._recent(text, True).features)
            self._stored.add(hash(text))
        return Features.stack(rows)

    def terms_of(self, items: Sequence[NewsItem]) -> sparse.csr_array:
        _, terms = load_once("word counters", _word_counters)
        return sparse.csr_array(terms.transform([item.article[:_TERM_CHARACTERS] for item in items]))

    def _read(self, text: str, keep: bool) -> Read:
        def style() -> bytes:
            # Halved whether it is stored or not, so that the cache never changes a result.
            return self.encoder.style(text).as_bytes()

        read = Style.from_bytes(self._cache.fetch(style, "style", self.encoder.identity, text) if keep else style())
        phrases, terms = load_once("word counters", _word_counters)
        features = Features(
            read.whole[None],
            (self.sentences.encode_once if keep else self.sentences.encode)([text[:_TOPIC_CHARACTERS]]),
            sparse.csr_array(phrases.transform([text])),
            sparse.csr_array(terms.transform([text[:_TERM_CHARACTERS]])),
        )
        return Read(text, features, read)


@lru_cache(2**16)
def bucket_of(word: str) -> int:
    """Its column in `phrases`."""
    from sklearn.utils import murmurhash3_32

    return int(abs(murmurhash3_32(word)) % _BUCKETS)


def _word_counters() -> tuple[Any, Any]:
    from sklearn.feature_extraction.text import HashingVectorizer

    counting = {"n_features": _BUCKETS, "alternate_sign": False, "norm": None, "dtype": np.float32}
    phrases = HashingVectorizer(token_pattern=r"\w+|[^\w\s]|\n", ngram_range=(1, 2), lowercase=False, **counting)
    terms = HashingVectorizer(stop_words="english", binary=True, **counting)
    return phrases, terms


def _whole_text(item: NewsItem) -> str:
    texts = [item.article, *item.tweets[: _PHRASE_CHARACTERS // 20]]
    return "\n\n".join(without_planted(text[:_PHRASE_CHARACTERS]) for text in texts)[:_PHRASE_CHARACTERS]
