"""For each claim, what each document says of it: the passage nearest to it, and any denial elsewhere on the page."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from dkfnd.item import Evidence
from dkfnd.report import Claim, JudgedEvidence
from dkfnd.tools.claims.kinds import KindReader
from dkfnd.tools.evidence.documents import Document, documents_of
from dkfnd.tools.evidence.reading import NEAR_TO_DENY
from dkfnd.tools.kg.plausibility import GraphPlausibility
from dkfnd.tools.models.pairs import CrossEncoder
from dkfnd.tools.search.gather import SUPPLIED
from dkfnd.tools.search.sites import Sites
from dkfnd.tools.text.languages import READABLE, ByLanguage, language_within
from dkfnd.tools.text.passages import with_title
from dkfnd.tools.text.sentences import Span
from dkfnd.tools.text.words import coverage, match_scores, stem_pairs, stems


class _Effort(NamedTuple):
    """Of how many documents passages are ranked, how many are then read, and the least relevance, in logits."""

    documents: int
    ranked: int
    read: int
    denials: int
    least: float


_CLOSELY = _Effort(documents=32, ranked=48, read=12, denials=5, least=-6.0)
_FOR_DENIALS = _Effort(documents=16, ranked=16, read=4, denials=3, least=-2.0)
_BRIEFLY = _Effort(documents=6, ranked=8, read=2, denials=0, least=1.0)
_PASSAGES_RANKED = 12
_ACROSS_LANGUAGES = 3
_UNREADABLE_SHOWN = 2
_FEW_WORDS = 4
_SUPPLIED_ALWAYS_READ = 3
# A denial is sought on a page that is at least this near to the claim.
_ON_THE_CLAIM = -2.0
_SENTENCES_A_PAGE, _SENTENCES_IN_ALL = 60, 400
_DENIAL = 0.4


class _Candidate(NamedTuple):
    document: Document
    span: Span
    relevance: float


@dataclass(frozen=True)
class RelevanceJudge:
    """Shared words pick the candidates, and a cross-encoder ranks them. The graph orders near ties.

    Ranking favours whatever repeats the claim, so denials are sought by their tone, and kept wherever they rank.
    """

    rerankers: ByLanguage[CrossEncoder]
    kinds: ByLanguage[KindReader]
    sites: Sites
    plausibility: GraphPlausibility | None = None

    def __call__(self, claims: Sequence[Claim], found: Sequence[Evidence]) -> list[JudgedEvidence]:
        if not claims:
            return []
        every = documents_of(found, self.sites, claims[0].language)
        documents, unreadable = _by_readability([one for one in every if one.passages and not one.about.rating])
        texts = ([with_title(one.passage(span)) for span in one.passages] for one in documents)
        held = [[stems(text) | stem_pairs(text) for text in passages] for passages in texts]
        tones = _Tones(self.kinds)
        kept: list[JudgedEvidence] = []
        for number, claim in enumerate(claims):
            effort = _CLOSELY if claim.must_hold else _FOR_DENIALS if claim.presumed else _BRIEFLY
            ranked = self._ranked(claim, documents, held, effort)
            passages = [one.document.passage(one.span, relevance=one.relevance) for one in ranked[: effort.read]]
            passages += _denials(claim, ranked, tones, effort)
            passages += [one.passage(one.passages[0]) for one in unreadable[:_UNREADABLE_SHOWN] if claim.central]
            kept += [passage.model_copy(update={"claim": number}) for passage in passages]
        return self._by_plausibility(self.plausibility, kept) if self.plausibility else kept

    def _ranked(
        self, claim: Claim, documents: Sequence[Document], held: Sequence[Sequence[set[str]]], effort: _Effort
    ) -> list[_Candidate]:
        """The best passage of each document, or the best two where there are few documents."""
        wanted = stems(f"{claim.statement} {claim.query}")
        # So few words are matched by chance, unless their order counts too.
        wanted |= stem_pairs(claim.statement) if len(wanted) <= _FEW_WORDS else set()
        scores = iter(match_scores(wanted, [found for passages in held for found in passages]))
        matched = [sorted((-next(scores), span) for span in one.passages) for one in documents]
        nearest = sorted(range(len(documents)), key=lambda at: matched[at][0][0])[: effort.documents]
        each = max(2, _PASSAGES_RANKED // max(1, len(nearest)))
        own = [at for at in nearest if documents[at].about.language == claim.language]
        likeliest = sorted((score, at, span) for at in own for score, span in matched[at][:each])
        found = likeliest[: max(effort.ranked, each)]
        # Across languages few words are shared, so the reranker must see more.
        found += [
            (0, at, span) for at in nearest if at not in own for _, span in matched[at][: _ACROSS_LANGUAGES * each]
        ]
        chosen = [(documents[at], span) for _, at, span in sorted(found, key=lambda one: one[1])]
        relevances = self._relevances(claim, [document.passage(span) for document, span in chosen])
        candidates = [_Candidate(*one, relevance) for one, relevance in zip(chosen, relevances, strict=True)]
        best: list[_Candidate] = []
        for one in sorted(candidates, key=lambda candidate: -candidate.relevance):
            same = [other.span for other in best if other.document is one.document]
            apart = all(span.end <= one.span.start or one.span.end <= span.start for span in same)
            given = one.document.about.source == SUPPLIED and len(best) < _SUPPLIED_ALWAYS_READ
            if apart and len(same) < 1 + (len(documents) <= 3) and (given or one.relevance >= effort.least):
                best.append(one)
        return best

    def _relevances(self, claim: Claim, passages: Sequence[JudgedEvidence]) -> list[float]:
        """In logits. On the dev files, the two rerankers' are on one scale."""
        languages = [(claim.language, passage.language) for passage in passages]
        read = self.rerankers.each([(claim.statement, with_title(passage)) for passage in passages], languages)
        return [round([*encoded.logits.values()][-1], 2) for encoded in read]

    @staticmethod
    def _by_plausibility(plausibility: GraphPlausibility, kept: Sequence[JudgedEvidence]) -> list[JudgedEvidence]:
        """Passages within the same logit count as equally relevant."""
        keyed = [((p.claim, -math.floor(p.relevance or 0), -weight), p) for p, weight in plausibility(kept)]
        return [passage for _, passage in sorted(keyed, key=lambda pair: pair[0])]


def _by_readability(documents: Sequence[Document]) -> tuple[list[Document], list[Document]]:
    readable = [one for one in documents if one.about.language in READABLE]
    return readable, [one for one in documents if one.about.language not in READABLE]


class _Tones:
    """How much each sentence sounds like a denial or a correction, whatever it denies."""

    def __init__(self, kinds: ByLanguage[KindReader]) -> None:
        self._kinds, self._left = kinds, _SENTENCES_IN_ALL
        self._of_words = cache(self._read)

    def __call__(self, document: Document, near: Span) -> dict[Span, float]:
        """Of a long page, the sentences around the claim, and those at its ends, where corrections stand."""
        ends = {*document.sentences[:10], *document.sentences[-10:]}
        order = sorted(document.sentences, key=lambda span: 0 if span in ends else abs(span.start - near.start))
        spans = sorted(order[:_SENTENCES_A_PAGE])
        return dict(
            zip(spans, self._of_words(tuple(map(document.words, spans)), document.about.language), strict=False)
        )

    def _read(self, sentences: tuple[str, ...], language: str) -> list[float]:
        sentences, self._left = sentences[: max(0, self._left)], self._left - len(sentences)
        return [
            kind.denial for kind in self._kinds.each(sentences, [[language_within(s, language)] for s in sentences])
        ]


def _denials(claim: Claim, ranked: Sequence[_Candidate], tones: _Tones, effort: _Effort) -> list[JudgedEvidence]:
    """The likeliest denial on each page that is not in its best passage, which is read anyway."""
    found: dict[int, tuple[float, JudgedEvidence]] = {}
    for one in ranked if effort.denials else ():
        document = one.document
        read = [other.span for other in ranked[: effort.read] if other.document is document][:1]
        unread = [s for s in document.sentences if not any(start <= s.start and s.end <= end for start, end in read)]
        if not unread or document.about.rank in found or one.relevance < (_ON_THE_CLAIM if read else NEAR_TO_DENY):
            continue
        tone = tones(document, one.span)
        scored = [
            (
                tone[span]
                + coverage(claim.statement, document.words(span))
                + 0.3 * (0 <= span.start - one.span.end < 9),
                span,
            )
            for span in unread
            if tone.get(span, 0) > _DENIAL
        ]
        if scored:
            score, span = max(scored)
            within = [
                document.words(s) for s in document.sentences if one.span.start <= s.start < one.span.end and s != span
            ]
            # "That is false" and "Five died, not fifty" mean something only after what they answer.
            context = max(within, key=lambda sentence: coverage(claim.statement, sentence), default="")
            context = context if document.about.language == claim.language else " ".join(within)
            alone = coverage(claim.statement, document.words(span)) >= 0.6
            passage = document.passage(span, relevance=one.relevance, context="" if alone else context)
            found[document.about.rank] = score, passage
    return [passage for _, passage in sorted(found.values(), key=lambda pair: -pair[0])[: effort.denials]]
