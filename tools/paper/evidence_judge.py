"""Which of the retrieved documents are kept: OI' in section 4.3.2."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from dkfnd.errors import ReplyError
from dkfnd.item import Evidence
from dkfnd.prompts.outside_judge import triples_in
from dkfnd.report import Claim, JudgedEvidence, LinkedTriple
from dkfnd.tools.kg.linking import Linker
from dkfnd.tools.llm.base import LanguageModel
from dkfnd.tools.models.mentions import Mentions
from dkfnd.tools.runtime import journal
from dkfnd.tools.text.passages import LONGEST_PASSAGE, opening, with_title

_ENTITIES = 8


def quoted(found: Sequence[Evidence]) -> list[JudgedEvidence]:
    if any(len(passage.text) > LONGEST_PASSAGE for passage in found):
        journal.note(f"Of a longer document, only the first {LONGEST_PASSAGE:,} characters were read.")
    return [
        JudgedEvidence(quote=opening(passage.text), rank=rank, **passage.model_dump(exclude={"text"}))
        for rank, passage in enumerate(found, start=1)
    ]


@dataclass(frozen=True)
class SearchOrder:
    """The first n, for when there is no graph to judge by."""

    keep: int
    reason: str

    def __call__(self, claims: Sequence[Claim], found: Sequence[Evidence]) -> list[JudgedEvidence]:
        journal.note(
            f"{self.reason}, so documents were kept in search order ({min(self.keep, len(found))} of {len(found)})."
        )
        return quoted(found)[: self.keep]


@dataclass(frozen=True)
class GraphEvidenceJudge:
    """The top document, and the n-1 others whose triples the graph finds most plausible."""

    mentions: Mentions
    llm: LanguageModel
    linker: Linker
    keep: int
    item_tokens: int

    def __call__(self, claims: Sequence[Claim], found: Sequence[Evidence]) -> list[JudgedEvidence]:
        passages = quoted(found)
        top, *rest = (
            passage.model_copy(update={"triples": triples, "score": document_score(triples)})
            for passage, triples in zip(passages, self._triples(passages), strict=True)
        )
        stated = [triple for passage in (top, *rest) for triple in passage.triples]
        scored = sum(triple.score is not None for triple in stated)
        journal.note(
            f"The knowledge graph scored {scored} of {len(stated)} triples in {len(passages)} documents"
            + ("." if scored else ", so they were kept in search order.")
        )
        # A document with nothing to score counts as 0, as in the authors' code. Ties keep search order.
        return [top, *sorted(rest, key=lambda passage: -(passage.score or 0.0))[: self.keep - 1]]

    def _triples(self, passages: Sequence[JudgedEvidence]) -> list[tuple[LinkedTriple, ...]]:
        """Equations 5 and 6."""
        questions = {}
        for position, passage in enumerate(passages):
            text = with_title(passage)
            subject = passage.title if self.linker.graph.entity_named(passage.title) else ""
            entities = self.mentions.entities(text, _ENTITIES, subject)
            # With fewer than two entities in the graph no triple could be scored, whatever the LLM said.
            if len({self.linker.graph.entity_named(entity) for entity in entities} - {None}) >= 2:
                questions[position] = triples_in(text, entities, self.item_tokens)
        triples: list[tuple[LinkedTriple, ...]] = [()] * len(passages)
        answers = self.llm.answer([*questions.values()])
        for position, answer in zip(questions, answers, strict=True):
            if isinstance(answer, ReplyError):
                journal.note_failure(f"Document {position + 1} has no triples. {answer}")
            else:
                triples[position] = tuple(map(self.linker.link, answer))
        return triples


def document_score(triples: Sequence[LinkedTriple]) -> float | None:
    """Equation 7."""
    scores = [triple.score for triple in triples if triple.score is not None]
    return round(fmean(scores), 4) if scores else None
