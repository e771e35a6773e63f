"""From a triple in words to a triple of the graph, with its score."""

from functools import cached_property

from dkfnd.prompts.outside_judge import Triple
from dkfnd.report import LinkedTriple
from dkfnd.tools.kg.names import name_key
from dkfnd.tools.kg.store import Entry, KnowledgeGraph
from dkfnd.tools.models.embeddings import SentenceVectors
from dkfnd.tools.models.encoder import Vectors


class Linker:
    def __init__(self, graph: KnowledgeGraph, sentences: SentenceVectors) -> None:
        self.graph, self._sentences = graph, sentences
        self._relations = graph.relation_names()
        self._by_name = {name_key(name): relation for name, relation in reversed(self._relations)}

    def link(self, triple: Triple) -> LinkedTriple:
        """A triple gets no score unless its ends are two different entities of the graph."""
        head, tail = self.graph.entity_named(triple.subject), self.graph.entity_named(triple.object)
        relation = score = None
        if head and tail and head != tail:
            relation = self.relation_for(triple.predicate)
            score = round(self.graph.score(head, relation, tail), 4)
        return LinkedTriple(
            **triple._asdict(),
            head=head.id if head else None,
            relation=relation.id if relation else None,
            tail=tail.id if tail else None,
            score=score,
        )

    def relation_for(self, predicate: str) -> Entry:
        """The relation of that name, or else the one with the name closest in meaning."""
        return self.nearest_relation(predicate)[0]

    def nearest_relation(self, predicate: str) -> tuple[Entry, float]:
        """With the cosine between the predicate and its name."""
        if relation := self._by_name.get(name_key(predicate)):
            return relation, 1.0
        similarities = self._vectors @ self._sentences.encode([predicate])[0]
        return self._relations[int(similarities.argmax())][1], float(similarities.max())

    @cached_property
    def _vectors(self) -> Vectors:
        return self._sentences.encode_once([name for name, _ in self._relations])
