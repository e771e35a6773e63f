"""The archive as a source: the checks that are nearest to an item by words and by meaning together."""

import math
import re
import threading
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dkfnd.errors import DkfndError
from dkfnd.item import Evidence, NewsItem
from dkfnd.tools.factchecks.archive import Archive, Vectors, wording_of
from dkfnd.tools.models.embeddings import SentenceVectors
from dkfnd.tools.runtime import journal
from dkfnd.tools.search.source import ARCHIVE, Query, SearchSource
from dkfnd.tools.text.languages import ENGLISH, READABLE, ByLanguage, language_of
from dkfnd.tools.text.words import stems

CANDIDATES = 12
_CANDIDATES_ABROAD = 30
_BY_THE_CLAIM_ALONE = 3
_BY_WORDS = 300
# What a point of BM25 adds to a cosine, and what a shared word adds where there is no index to weigh it.
_A_POINT, _A_WORD = 0.01, 0.045
_POST_CHARACTERS = 600
_BATCH = 512
# A search embeds so many new checks by itself, such as an editor's rulings.
_EMBEDDED_IN_PASSING = 200
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z\d])|(?<=[A-Z])(?=[A-Z][a-z])|_")


def as_told(item: NewsItem, statement: str) -> str:
    """A post is matched as a whole, and an article a claim at a time. A hashtag is read as its words."""
    text = item.article if len(item.article) <= _POST_CHARACTERS or not statement else statement
    text = re.sub(r"https?://\S+|pic\.twitter\.com/\S+", "", text[:_POST_CHARACTERS])
    return " ".join(re.sub(r"[#@](\w+)", lambda tag: _WORD_BREAK.sub(" ", tag[1]), text).split())


def nearness_to(text: str, checks: Sequence[Evidence], sentences: SentenceVectors) -> list[float]:
    """On the archive's scale, for checks that came from elsewhere."""
    wordings = [wording_of(check.text, check.title, check.summary) for check in checks]
    own, *others = sentences.encode([text, *wordings])
    shared = (len(stems(text) & stems(wording)) for wording in wordings)
    return [float(own @ other) + _A_WORD * count for other, count in zip(others, shared, strict=True)]


class _Shelf:
    """The English checks, or the others, with their vectors by one model. So many are embedded `in_passing`."""

    def __init__(self, archive: Archive, sentences: SentenceVectors, in_passing: float, *, english: bool) -> None:
        self._archive, self._sentences, self._in_passing, self._english = archive, sentences, in_passing, english
        self._lock = threading.Lock()
        self._loaded: tuple[str, NDArray[np.int64], Vectors, int] | None = None

    def unembedded(self) -> list[int]:
        return self._archive.without_vectors(self._sentences.name, english=self._english)

    def embed(self, advance: Callable[[], None] = lambda: None) -> None:
        """Each batch is kept as it is done, so that a stopped run loses little."""
        numbers = self.unembedded()
        for start in range(0, len(numbers), _BATCH):
            if _BATCH < len(numbers) <= self._in_passing:
                journal.status(f"Embedding fact-checks for other languages, once: {start:,} of {len(numbers):,}")
            if reviews := self._archive.numbered(numbers[start : start + _BATCH]):
                table = self._sentences.encode([wording_of(r.claim, r.title, r.summary) for r in reviews.values()])
                self._archive.keep_vectors(self._sentences.name, Vectors(np.array([*reviews]), table))
            for _ in reviews:
                advance()

    def scores(self, text: str, by_words: Mapping[int, float]) -> NDArray[np.float32]:
        """By a check's number. One that has no vector yet counts as averagely near in meaning for its words."""
        own, (numbers, table) = self._contents()
        scores, points = np.zeros((2, max([0, *own[-1:], *by_words]) + 1), np.float32)
        points[[*by_words]] = np.array([*by_words.values()]) * _A_POINT
        scores[own] = np.minimum(0.3 + points[own], 0.8) * (points[own] > 0)
        if len(numbers):
            scores[numbers] = np.einsum("ij,j->i", table, self._sentences.encode([text])[0])
        scores[own] += points[own]
        return np.asarray(scores)

    def _contents(self) -> tuple[NDArray[np.int64], Vectors]:
        with journal.holding(self._lock):
            revision = self._archive.revision
            # Another process may be embedding the rest.
            if not self._loaded or self._loaded[0] != revision or self._is_behind(self._loaded[3]):
                if len(self.unembedded()) <= self._in_passing:
                    self.embed()
                vectors = self._archive.vectors(self._sentences.name, english=self._english)
                own = np.array(self._archive.numbers(english=self._english), np.int64)
                own = np.union1d(own, vectors.numbers)
                self._loaded = revision, own, vectors, len(own) - len(vectors.numbers)
            _, own, vectors, missing = self._loaded
        if missing:
            journal.note(f"{missing:,} fact-checks were sought by words alone; `dkfnd factchecks add` embeds them.")
        return own, vectors

    def _is_behind(self, missing: int) -> bool:
        return bool(missing) and len(self.unembedded()) <= missing // 2


class ArchiveSource:
    """English checks get multilingual vectors only when an item in another language first seeks them."""

    name = ARCHIVE

    def __init__(self, archive: Archive, sentences: ByLanguage[SentenceVectors]) -> None:
        self.archive = archive
        self._others = _Shelf(archive, sentences.other, _EMBEDDED_IN_PASSING, english=False)
        self._english = ByLanguage(
            _Shelf(archive, sentences.english, _EMBEDDED_IN_PASSING, english=True),
            _Shelf(archive, sentences.other, math.inf, english=True),
        )

    def search(self, query: Query, limit: int) -> list[Evidence]:
        if query.denials or not self.archive.revision:
            return []
        return self.nearest(as_told(query.item, query.claim), query.claim, max(limit, CANDIDATES), query.language)

    def nearest(self, text: str, statement: str = "", most: int = CANDIDATES, language: str = "") -> list[Evidence]:
        if (language := language or language_of(text)) not in READABLE:
            return []
        wordings = [text, *[statement] * bool(statement and stems(statement) != stems(text))]
        by_words = [self.archive.by_words(wording, _BY_WORDS) for wording in wordings]
        found: dict[int, float] = {}
        for shelf in (self._english(language), self._others):
            scores, *alone = map(shelf.scores, wordings, by_words)
            # The multilingual vectors rank worse, and leave more to the reranker.
            numbers = _best(scores, most if language == ENGLISH else max(most, _CANDIDATES_ABROAD))
            numbers += [number for other in alone for number in _best(other, _BY_THE_CLAIM_ALONE)]
            found |= {n: min(10.0, round(float(scores[n]), 4)) for n in numbers if n < len(scores)}
        reviews = self.archive.numbered([*found])
        return [reviews[n].as_evidence(source=self.name, nearness=score) for n, score in found.items() if n in reviews]

    def unembedded(self) -> int:
        return len(self._english.english.unembedded()) + len(self._others.unembedded())

    def embed(self, advance: Callable[[], None] = lambda: None) -> None:
        for shelf in (self._english.english, self._others):
            shelf.embed(advance)


class AndTheArchive(Sequence[SearchSource]):
    """Sources, and after them the archive from the moment that it holds anything."""

    def __init__(self, sources: Sequence[SearchSource], archive: ArchiveSource) -> None:
        self._sources, self._archive = sources, archive

    def _now(self) -> list[SearchSource]:
        try:
            return [*self._sources, *[self._archive] * bool(self._archive.archive.revision)]
        except DkfndError:
            return [*self._sources, self._archive]  # whose search names the failure

    def __getitem__(self, position: Any) -> Any:
        return self._now()[position]

    def __len__(self) -> int:
        return len(self._now())


def _best(scores: NDArray[np.float32], most: int) -> list[int]:
    top = np.argpartition(-scores, most)[:most] if len(scores) > most else np.arange(len(scores))
    return [int(number) for number in top[np.argsort(-scores[top], kind="stable")] if scores[number] > 0]
