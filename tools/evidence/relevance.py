"""For each claim, the few passages that bear on it most, from anywhere in the documents."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from dkfnd.item import Evidence
from dkfnd.report import Claim, JudgedEvidence
from dkfnd.tools.kg.plausibility import GraphPlausibility
from dkfnd.tools.models.pairs import Pair, Scores
from dkfnd.tools.runtime import journal
from dkfnd.tools.search.gather import SUPPLIED
from dkfnd.tools.text import cues
from dkfnd.tools.text.names import names_in
from dkfnd.tools.text.passages import with_title
from dkfnd.tools.text.sentences import sentence_spans, windows
from dkfnd.tools.text.words import best_matches, coverage, stems

CHARACTERS_READ = 200_000
_WINDOW = 400
_RERANKED = 10
_KEPT = 3
_CHARACTERS_KEPT = 900
# Search results this many logits under the best are about something else.
_FALLS_AWAY = 4.0
_REPEATS = 0.9


class _Window(NamedTuple):
    document: int
    start: int
    end: int
    passage: JudgedEvidence


@dataclass(frozen=True)
class RelevanceJudge:
    """Shared words pick the candidates, and a cross-encoder ranks them. The graph orders near ties."""

    rerank: Callable[[Sequence[Pair]], list[Scores]]
    plausibility: GraphPlausibility | None = None

    def __call__(self, claims: Sequence[Claim], found: Sequence[Evidence]) -> list[JudgedEvidence]:
        every = [window for number, document in enumerate(found) for window in _windows(number, document)]
        ranked = [self._ranked(number, claim, every) for number, claim in enumerate(claims)]
        if self.plausibility:
            ranked = self._by_plausibility(self.plausibility, [candidates[: 2 * _KEPT] for candidates in ranked])
        return [passage for candidates in ranked for passage in _kept(candidates)]

    def _ranked(self, number: int, claim: Claim, every: Sequence[_Window]) -> list[_Window]:
        usable = [window for window in every if window.passage.source == SUPPLIED or _on_subject(claim, window.passage)]
        texts = [with_title(window.passage) for window in usable]
        matches = best_matches(claim.statement, texts, _RERANKED)
        scored = []
        for match, scores in zip(matches, self.rerank([(claim.statement, texts[m]) for m in matches]), strict=True):
            about = {"claim": number, "relevance": round([*scores.values()][-1], 2)}
            scored.append(usable[match]._replace(passage=usable[match].passage.model_copy(update=about)))
        scored.sort(key=_relevance, reverse=True)
        return [
            window
            for window in scored
            if window.passage.source == SUPPLIED or _relevance(window) >= _relevance(scored[0]) - _FALLS_AWAY
        ]

    @staticmethod
    def _by_plausibility(plausibility: GraphPlausibility, ranked: list[list[_Window]]) -> list[list[_Window]]:
        """Passages within one logit of each other count as equally relevant."""
        assessed = iter(plausibility([window.passage for candidates in ranked for window in candidates]))
        reordered = []
        for candidates in ranked:
            keyed = []
            for window in candidates:
                passage, weight = next(assessed)
                band = math.floor(_relevance(candidates[0]) - _relevance(window))
                keyed.append(((band, -weight), window._replace(passage=passage)))
            reordered.append([window for _, window in sorted(keyed, key=lambda pair: pair[0])])
        return reordered


def _relevance(window: _Window) -> float:
    return window.passage.relevance or 0.0


def _on_subject(claim: Claim, passage: JudgedEvidence) -> bool:
    """An entailment model finds that a fact about one person contradicts the same fact about another."""
    if cues.NAMELESS.match(claim.statement):
        return False
    names = [name for name in names_in(claim.statement) if name.start() or " " in name[0]]
    return not names or not stems(names[0][0]).isdisjoint(stems(with_title(passage)))


def _windows(number: int, document: Evidence) -> Iterator[_Window]:
    if len(document.text) > CHARACTERS_READ:
        journal.note(f"Of a longer document, only the first {CHARACTERS_READ:,} characters were read.")
    text = document.text[:CHARACTERS_READ]
    about = document.model_dump(exclude={"text"})
    planted = cues.planted_spans(text)
    if cues.planted_spans(document.title[:1000]):
        about["title"] = ""
    if planted or about["title"] != document.title:
        journal.note("A passage holds an instruction or a ready-made verdict, which was passed over.")
    edges = [0, *(edge for span in planted for edge in span), len(text)]
    for first, last in zip(edges[::2], edges[1::2], strict=True):
        for start, end in ((first + span.start, first + span.end) for span in windows(text[first:last], _WINDOW)):
            near = text[max(first, start - _WINDOW) : min(last, end + _WINDOW)]
            rumour = cues.HEARSAY.search(text, start, end) or (cues.HEARSAY.search(near) and cues.DEBUNK.search(near))
            hearsay = bool(rumour or cues.DEBUNK_TITLE.search(about["title"]))
            if hearsay and not cues.DEBUNK.search(text, start, end):
                end += _to_the_debunk(text[end : min(last, end + _WINDOW)])
            passage = JudgedEvidence(quote=text[start:end], rank=number + 1, hearsay=hearsay, **about)
            yield _Window(number, start, end, passage)


def _to_the_debunk(following: str) -> int:
    """A rumour is never quoted without the words that call it false, if they come soon after."""
    return next((end for start, end in sentence_spans(following) if cues.DEBUNK.search(following, start, end)), 0)


def _kept(candidates: Sequence[_Window]) -> list[JudgedEvidence]:
    kept: list[_Window] = []
    for window in candidates:
        room = _CHARACTERS_KEPT - sum(len(other.passage.quote) for other in kept)
        fits = len(kept) < _KEPT and (not kept or len(window.passage.quote) <= room)
        if fits and not any(_repeats(window, other) for other in kept):
            kept.append(window)
    return [window.passage for window in kept]


def _repeats(one: _Window, other: _Window) -> bool:
    """Two sources that differ in one word may be in conflict, so between documents only the same words repeat."""
    if one.document == other.document:
        return one.start < other.end and other.start < one.end
    quotes = one.passage.quote, other.passage.quote
    return quotes[0] in quotes[1] and coverage(*quotes) > _REPEATS and one.passage.rating == other.passage.rating
