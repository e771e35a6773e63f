"""Whom a pronoun means, where only one reading is possible. A wrong name is worse than none."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from dkfnd.tools.claims.clauses import SUBJECTS, Clause, name_of

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

_OF_A_PERSON = ("he", "she", "his", "her")
_OF_A_THING = ("it", "its")
_SENTENCES_BACK = 3


def opening_pronoun(clause: Clause) -> "Token | None":
    """The subject, or its owner, where that is "he", "her", "they" or the like."""
    subject = clause.subject
    nearby = [subject, *(child for child in subject.lefts if child.dep_ == "poss")] if subject else []
    return next((token for token in nearby if token.tag_ in ("PRP", "PRP$")), None)


def resolved(clause: Clause, earlier: Sequence["Doc"], is_a_person: Callable[[str], bool]) -> dict[int, str]:
    """The position of the clause's opening pronoun, and the name to put there. `earlier` are the sentences before."""
    pronoun = opening_pronoun(clause)
    if pronoun is None or pronoun.lower_ not in (*_OF_A_PERSON, *_OF_A_THING):
        return {}
    # In "it is said that" and "it is time to", "it" means nothing.
    if pronoun.lower_ == "it" and any(child.dep_ in ("ccomp", "xcomp") for child in clause.head.children):
        return {}
    personal = pronoun.lower_ in _OF_A_PERSON
    before = [list(doc) for doc in earlier[-_SENTENCES_BACK if personal else -1 :]] + [list(pronoun.doc[: pronoun.i])]
    for tokens in reversed(before):
        people = {name_of(token) for token in tokens if token.ent_type_ == "PERSON"} - {""}
        subjects = [token for token in tokens if token.dep_ in SUBJECTS and token.pos_ != "PRON"]
        if not (subjects or (personal and people)):
            continue
        if personal:
            longest = max(people, key=len, default="")
            name = longest if all(person in longest for person in people) else ""
            # Another person may be named by a role alone, as in "her lawyer said".
            if any(s.pos_ == "NOUN" and name_of(s) != name for s in subjects[:1]):
                name = ""
            # Or as in "Orrin United signed a striker", where the recogniser may take the club for a person.
            objects = (t for t in tokens if t.dep_ == "dobj" and t.tag_ == "NN" and name_of(t) != name)
            name = "" if name and any(is_a_person(noun.lower_) for noun in objects) else name
        else:
            name = name_of(subjects[0]) if len(subjects) == 1 and subjects[0].pos_ == "PROPN" else ""
        return {pronoun.i: name + "'s" * (pronoun.tag_ == "PRP$")} if name else {}
    return {}
