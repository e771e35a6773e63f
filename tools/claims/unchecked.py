"""Which sentences can be checked, and what it means for the verdict when one is not."""

from collections.abc import Mapping, Sequence

from dkfnd.report import Claim, Unchecked
from dkfnd.tools.claims.forms import FormReader
from dkfnd.tools.claims.sentences import Reading, Sentence
from dkfnd.tools.text.languages import ENGLISH, name_of
from dkfnd.tools.text.planted import is_bare_verdict
from dkfnd.tools.text.words import stems, words

CHECKABLE = 0.5
POSSIBLE = 0.1
SURE = 0.8
UNREADABLE = "which the models cannot read"
# A post's sentence is passed over without withholding "real" only if it is this unlikely to assert anything.
_HARMLESS = 0.25
_FRAGMENT_WORDS = 3


def unreadable_in(reading: Reading) -> list[Unchecked]:
    return [
        Unchecked(**one.excerpt.model_dump(), why=f"in {name_of(language)}, {UNREADABLE}", withholds=reading.short)
        for one, language in reading.unreadable
    ]


def is_checkable(sentence: Sentence) -> bool:
    if sentence.signed:
        return True
    return sentence.kind.checkable >= CHECKABLE and not (
        is_bare_denial(sentence) or is_bare_verdict(sentence.whole.text)
    )


def is_bare_denial(sentence: Sentence) -> bool:
    """One that points back at something, and says nothing of its own."""
    named = any(token.pos_ == "PROPN" and token.i for token in sentence.doc)
    return sentence.kind.denial > SURE and len(stems(sentence.tidied.text)) <= 3 and not named


def accuses(sentence: Sentence) -> bool:
    return sentence.kind.accusation > _HARMLESS


def must_hold(sentence: Sentence, reading: Reading) -> bool:
    """A few lines under a true headline are no article, if they are there to carry an accusation."""
    return reading.post or (reading.short and accuses(sentence))


def unchecked_in(reading: Reading, checked: Mapping[int, Sequence[Claim]], form_of: FormReader) -> list[Unchecked]:
    """All that a post says besides its claims, and all that is checkable in an article."""
    found = unreadable_in(reading)
    for position, sentence in enumerate(reading.sentences):
        about, kind = sentence.tidied.excerpt.model_dump(), sentence.kind
        if position in checked:
            if sentence.language == ENGLISH and not sentence.doc.has_annotation("DEP"):
                found.append(Unchecked(**about, why="checked only as a whole, with no parser", withholds=True))
            elif sentence.label and checked[position][0].denied:
                # "HOAX: ..." may head a debunk, or a conspiracy theory.
                found.append(Unchecked(**about, why="under a label that can be read two ways", withholds=True))
            elif sentence.language != ENGLISH and reading.short and form_of(sentence.tidied.text).reported:
                # That it was said does not make it so.
                found.append(Unchecked(**about, why="someone's word, checked only as a whole", withholds=True))
        elif is_checkable(sentence) and not sentence.tidied.text.endswith("?"):
            found.append(
                Unchecked(**about, why="over the number of claims to check", withholds=must_hold(sentence, reading))
            )
        elif reading.short:
            harmless = _is_harmless(sentence)
            matters = must_hold(sentence, reading) or sentence.tidied.field == "title"
            why = "too vague to check" if not harmless else "an opinion" if kind.opinion > 0.5 else "no claim"
            found.append(Unchecked(**about, why=why, withholds=not harmless and matters))
    return found


def _is_harmless(sentence: Sentence) -> bool:
    """A tag or an exclamation of a few words is vague, but hides no claim."""
    kind = sentence.kind
    length = len(sentence.tidied.text.split() if sentence.language == ENGLISH else words(sentence.tidied.text))
    fragment = length <= _FRAGMENT_WORDS and kind.fact + kind.accusation < POSSIBLE
    return fragment or kind.chatter + kind.opinion + kind.denial > 1 - _HARMLESS or is_bare_verdict(sentence.whole.text)
