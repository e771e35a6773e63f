"""The archive as a source: the checks that are nearest to an item by words and by meaning together."""

import re
import threading
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dkfnd.errors import DkfndError
from dkfnd.item import Evidence, NewsItem
from dkfnd.tools.factchecks.archive import Archive, Vectors, wording_of
from dkfnd.tools.models.embeddings import SentenceVectors
from dkfnd.tools.runtime import journal
from dkfnd.tools.search.source import ARCHIVE, Query, SearchSource
from dkfnd.tools.text.words import stems

CANDIDATES = 12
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


class ArchiveSource:
    name = ARCHIVE

    def __init__(self, archive: Archive, sentences: SentenceVectors) -> None:
        self.archive, self._sentences = archive, sentences
        self._lock = threading.Lock()
        self._loaded: tuple[str, Vectors, int] | None = None

    def search(self, query: Query, limit: int) -> list[Evidence]:
        if query.denials or not self.archive.revision:
            return []
        return self.nearest(as_told(query.item, query.claim), query.claim, max(limit, CANDIDATES))

    def nearest(self, text: str, statement: str = "", most: int = CANDIDATES) -> list[Evidence]:
        scores = self._scores(text)
        numbers = _best(scores, most)
        if statement and stems(statement) != stems(text):
            numbers += _best(self._scores(statement), _BY_THE_CLAIM_ALONE)
        reviews = self.archive.numbered(numbers)
        return [
            reviews[number].as_evidence(source=self.name, nearness=min(10.0, round(float(scores[number]), 4)))
            for number in dict.fromkeys(numbers)
            if number in reviews and number < len(scores)
        ]

    def embed(self, numbers: Sequence[int], advance: Callable[[], None] = lambda: None) -> None:
        """Each batch is kept as it is done, so that a stopped run loses little."""
        for start in range(0, len(numbers), _BATCH):
            if reviews := self.archive.numbered(numbers[start : start + _BATCH]):
                table = self._sentences.encode([wording_of(r.claim, r.title, r.summary) for r in reviews.values()])
                self.archive.keep_vectors(self._sentences.name, Vectors(np.array([*reviews]), table))
            for _ in reviews:
                advance()

    def unembedded(self) -> list[int]:
        return self.archive.without_vectors(self._sentences.name)

    def _scores(self, text: str) -> NDArray[np.float32]:
        """By a check's number. One that has no vector yet counts as averagely near in meaning for its words."""
        (numbers, table), by_words = self._vectors(), self.archive.by_words(text, _BY_WORDS)
        scores = np.zeros(max([0, *numbers[-1:], *by_words]) + 1, np.float32)
        points = np.array([*by_words.values()]) * _A_POINT
        scores[[*by_words]] = np.minimum(0.3 + points, 0.8)
        if len(numbers):
            scores[numbers] = np.einsum("ij,j->i", table, self._sentences.encode([text])[0])
        scores[[*by_words]] += points
        return scores

    def _vectors(self) -> Vectors:
        with journal.holding(self._lock):
            revision = self.archive.revision
            # Another process may be embedding the rest.
            if not self._loaded or self._loaded[0] != revision or self._is_behind(self._loaded[2]):
                if len(waiting := self.unembedded()) <= _EMBEDDED_IN_PASSING:
                    self.embed(waiting)
                    waiting = []
                self._loaded = revision, self.archive.vectors(self._sentences.name), len(waiting)
            _, vectors, missing = self._loaded
        if missing:
            journal.note(f"{missing:,} fact-checks were sought by words alone; `dkfnd factchecks add` embeds them.")
        return vectors

    def _is_behind(self, missing: int) -> bool:
        return bool(missing) and len(self.unembedded()) <= missing // 2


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
