"""What a parse tells of a sentence: its clauses, what it quotes, what it asks, and whom it is about."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

SUBJECTS = ("nsubj", "nsubjpass", "csubj", "expl")
_HELPERS = ("aux", "auxpass")
_QUOTES = '"“”'
_FINITE = ("VBD", "VBP", "VBZ", "MD")


@dataclass(frozen=True)
class Clause:
    """`tokens` are in the order in which they are to be read. `head` is the verb."""

    head: "Token"
    tokens: tuple["Token", ...]

    @classmethod
    def whole(cls, doc: "Doc") -> "Clause":
        return cls(next(token for token in doc if token.head == token), tuple(doc))

    @property
    def subject(self) -> "Token | None":
        for verb in (self.head, *self.head.ancestors):
            if found := next((c for c in verb.children if c.dep_ in SUBJECTS and c in self.tokens), None):
                return found
        return None

    @property
    def extent(self) -> tuple[int, int]:
        """The characters of the sentence that it stands in, less a subject that it shares with another clause."""
        own = [token for token in self.tokens if token == self.head or self.head.is_ancestor(token)]
        return min(token.idx for token in own), max(token.idx + len(token) for token in own)

    @property
    def is_quoted(self) -> bool:
        doc, (start, end) = self.head.doc, self.extent
        return any(mark in doc.text[max(0, start - 1) : start + 1] for mark in _QUOTES) and end > start

    def without(self, unwanted: Iterable["Token"]) -> "Clause":
        gone = {token.i for token in unwanted}
        kept = [token for token in self.tokens if token.i not in gone or token == self.head]
        while kept[0] != self.head and (kept[0].is_punct or kept[0].dep_ in ("cc", "mark", "intj")):
            kept.pop(0)
        while kept[-1] != self.head and (kept[-1].text in ",;:.!?-–—" or kept[-1].dep_ in ("cc", "intj")):
            kept.pop()
        return replace(self, tokens=tuple(kept))

    def words(self, names: Mapping[int, str]) -> str:
        """`names` stand in for the tokens at those positions."""
        text, uncased = "", not any(token.is_title for token in self.head.doc[1:])
        for token, following in zip(self.tokens, (*self.tokens[1:], None), strict=True):
            word = token.text
            if token.pos_ == "PROPN" and word.islower() and uncased:
                word = word.capitalize()
            elif (token.i == 0 and token != self.tokens[0] and token.pos_ == "AUX") or (
                word.isupper() and len(word) > 1 and token.pos_ not in ("PROPN", "NOUN", "PRON", "X", "NUM")
            ):
                word = word.lower()
            adjacent = following is None or following.i == token.i + 1
            text += names.get(token.i, word) + (token.whitespace_ if adjacent else " " * (following.text not in ",.;"))  # type: ignore[union-attr]
        if sum(map(text.count, _QUOTES)) % 2:
            text = text.translate(dict.fromkeys(map(ord, _QUOTES)))
        text = text.strip()
        return text[0].upper() + text[1:] if text[:2].islower() else text


def embedded(clause: Clause) -> Clause | None:
    """The Y of "X said Y", "Y, according to X", "claims that Y are false" or "can you check whether Y"."""
    root = clause.head
    for child in root.children:
        if child.lower_ == "according":
            return clause.without(child.subtree)
    holders = [root, *(child for child in root.children if child.dep_ in (*SUBJECTS, "attr", "acomp", "xcomp"))]
    holders += [child for holder in holders[1:] for child in holder.children if child.dep_ == "acl"]
    for verb in (child for holder in holders for child in holder.children):
        marked = any(child.dep_ == "mark" and child.lower_ in ("that", "if", "whether") for child in verb.children)
        asked = verb.dep_ == "advcl" and marked and verb.i > root.i and is_question(clause)
        complement = verb.dep_ in ("ccomp", "csubj") or (verb.dep_ in ("acl", "relcl") and marked) or asked
        inner = Clause(verb, tuple(verb.subtree))
        states = inner.subject and (marked or _is_finite(verb)) and not inner.tokens[0].tag_.startswith("W")
        # "It is unknown whether Y" does not put Y forward, as "I wonder whether Y" does.
        left_open = marked and not any(child.lower_ == "that" for child in verb.children)
        if left_open and not (is_question(clause) or clause.subject is None or clause.subject.lower_ in ("i", "we")):
            continue
        if complement and states and verb in clause.tokens:
            return inner.without(())
    return None


def speaker_of(clause: Clause) -> "Token | None":
    for child in clause.head.children:
        if child.lower_ == "according":
            return next((token for token in child.subtree if token.dep_ == "pobj"), None)
    return clause.subject


def is_question(clause: Clause) -> bool:
    return any(token.text == "?" for token in clause.tokens[-2:])


def as_statement(clause: Clause) -> Clause | None:
    """A question of yes or no, turned round. One that asks who or why states nothing."""
    first = clause.without(()).tokens[0]
    if first.tag_.startswith("W"):
        return None
    plain, subject = clause.without(()), clause.subject
    if first.pos_ != "AUX" and first.tag_ not in _FINITE:
        return plain
    # The parser often misreads a question, but seldom the noun phrase that follows its opening verb.
    chunk_end = next((chunk.end - 1 for chunk in first.doc.noun_chunks if chunk.start == first.i + 1), None)
    end = (
        subject.right_edge.i if subject and first.i < subject.i and subject.right_edge.i < clause.head.i else chunk_end
    )
    if end is None:
        return plain
    before = [token for token in plain.tokens[1:] if token.i <= end]
    return replace(plain, tokens=(*before, first, *(token for token in plain.tokens if token.i > end)))


def conjuncts(clause: Clause) -> list[Clause]:
    """ "A did B and was C" as two clauses, each with its subject. "Or" and "not" reach over both, so they are left."""
    head, subject = clause.head, clause.subject
    verbs = [verb for verb in head.conjuncts if verb.i > head.i and verb in clause.tokens]
    joined = {child.lower_ for verb in (head, *verbs) for child in verb.children if child.dep_ == "cc"}
    negated = any(child.dep_ == "neg" for child in head.children)
    if not (subject and verbs and joined) or joined - {"and", "but"} or negated:
        return [clause]
    # In "written and directed by Ann Lee", the first verb borrows the end of the second.
    complete = all(any(c.dep_ not in ("cc", "conj", "punct") for c in verb.rights) for verb in (head, *verbs[:-1]))
    if not (complete and all(verb.pos_ in ("VERB", "AUX") for verb in (head, *verbs))):
        return [clause]
    parts = []
    for verb in (head, *verbs):
        own = clause if verb == head else Clause(verb, tuple(t for t in verb.subtree if t in clause.tokens))
        own = own.without(token for other in verbs if verb.is_ancestor(other) for token in other.subtree)
        if not any(child.dep_ in SUBJECTS for child in verb.children):
            helpers = [] if _is_finite(verb) else [child for child in head.children if child.dep_ in _HELPERS]
            own = replace(own, tokens=(*subject.subtree, *helpers, *own.tokens))
        parts.append(own)
    return parts


def without_asides(clause: Clause) -> Clause:
    """Less what commas, dashes or brackets set off: the background with which a reporter loads a sentence."""
    return clause.without(token for aside in _asides(clause) for token in aside)


def _asides(clause: Clause) -> Iterator[list["Token"]]:
    doc = clause.head.doc
    for token in clause.tokens:
        if token == clause.head or token.is_ancestor(clause.head):
            continue
        first, last = token.left_edge.i, token.right_edge.i
        opens = first and doc[first - 1].text in (",", "(", "—", "–", "--")
        closes = last + 1 < len(doc) and doc[last + 1].text in (",", ")", "—", "–", "--")
        modifies = token.dep_ in ("appos", "relcl", "advcl", "acl", "parataxis")
        fronted = token.head == clause.head and token.dep_ in ("advcl", "prep", "advmod") and last < clause.head.i
        conditional = doc[first].lower_ in ("if", "unless")
        if ((modifies and (opens or doc[first].text == "(")) or (fronted and closes)) and not conditional:
            yield list(doc[first - bool(opens) : last + 1 + closes])


def name_of(token: "Token | None") -> str:
    """The name that a noun is, or that it belongs to, without titles where the recogniser can tell them."""
    if token is None:
        return ""
    for entity in token.doc.ents:
        if entity.start <= token.i < entity.end and token.pos_ == "PROPN":
            return entity.text
    if token.pos_ == "PROPN":
        start = min(child.i for child in (token, *token.lefts) if child == token or child.dep_ == "compound")
        return token.doc[start : token.i + 1].text
    return next(
        (name_of(c) for c in token.children if c.pos_ == "PROPN" and c.dep_ in ("appos", "poss", "compound")), ""
    )


def _is_finite(verb: "Token") -> bool:
    return any(token.tag_ in _FINITE for token in (verb, *(c for c in verb.children if c.dep_ in _HELPERS)))
