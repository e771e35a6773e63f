"""How plausible the graph finds what a passage states. Triples come from the passage's wording, with no LLM."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from dkfnd.report import JudgedEvidence, LinkedTriple
from dkfnd.tools.kg.linking import Linker
from dkfnd.tools.kg.store import Entry
from dkfnd.tools.runtime import journal
from dkfnd.tools.text.names import names_in
from dkfnd.tools.text.sentences import sentence_spans

_PREDICATE_WORDS = 4
_LEAST_SIMILARITY = 0.6
_TRIPLES_A_PASSAGE = 4
# Each one is scored against every entity, twice.
_MOST_TRIPLES = 32

_Linked = tuple[Entry, Entry, Entry]


@dataclass(frozen=True)
class GraphPlausibility:
    linker: Linker

    def __call__(self, passages: Sequence[JudgedEvidence]) -> list[tuple[JudgedEvidence, float]]:
        """Each passage with its triples, and a weight to rank it by: one half if the graph has nothing to say."""
        graph = self.linker.graph
        stated = [dict([*dict(self._triples(passage)).items()][:_TRIPLES_A_PASSAGE]) for passage in passages]
        distinct = [*dict.fromkeys(linked for triples in stated for linked in triples)][:_MOST_TRIPLES]
        likelihoods = dict(zip(distinct, graph.likelihoods(distinct), strict=True))
        # Without a fit, the midpoint is halfway between a blind guess and certainty, and only the order counts.
        slope, offset = graph.calibration or (1.0, math.log(graph.manifest["entities"]) / 2)
        chances = {linked: (1 + math.tanh((slope * value + offset) / 2)) / 2 for linked, value in likelihoods.items()}

        def shown(chance: float) -> float | None:
            return round(chance, 4) if graph.calibration else None

        assessed = []
        for passage, triples in zip(passages, stated, strict=True):
            scored = {linked: triple for linked, triple in triples.items() if linked in chances}
            weight = (sum(chances[linked] for linked in scored) + 0.5) / (len(scored) + 1)
            marked = tuple(t.model_copy(update={"plausibility": shown(chances[key])}) for key, t in scored.items())
            update = {"triples": marked, "plausibility": shown(weight) if scored else None}
            assessed.append((passage.model_copy(update=update), weight))
        if passages:
            covered = sum(bool(passage.triples) for passage, _ in assessed)
            journal.note(f"The knowledge graph could assess {covered} of {len(passages)} passages.")
        return assessed

    def _triples(self, passage: JudgedEvidence) -> Iterator[tuple[_Linked, LinkedTriple]]:
        """A sentence's subject is its opening name or else the page's; a predicate is the words before a name."""
        graph = self.linker.graph
        for start, end in sentence_spans(passage.quote):
            sentence = passage.quote[start:end]
            names = names_in(sentence)
            opens = bool(names) and names[0].start() <= len("The ") and graph.entity_named(names[0][0]) is not None
            subject = names[0][0] if opens else passage.title
            head, after = graph.entity_named(subject), 0
            for name in names if head else ():
                predicate = " ".join(sentence[after : name.start()].split()[-_PREDICATE_WORDS:]).strip(",;:() ")
                after, tail = name.end(), graph.entity_named(name[0])
                if not (head and tail and tail != head and len(predicate) > len("and")):
                    continue
                relation, similarity = self.linker.nearest_relation(predicate)
                if similarity >= _LEAST_SIMILARITY:
                    in_words = {"subject": subject, "predicate": predicate, "object": name[0]}
                    score = round(graph.score(head, relation, tail), 4)
                    triple = LinkedTriple(**in_words, head=head.id, relation=relation.id, tail=tail.id, score=score)
                    yield (head, relation, tail), triple
