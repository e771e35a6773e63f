"""An item as sentences: tidied, freed of their labels, parsed, and sorted by kind."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from dkfnd.item import NewsItem
from dkfnd.tools.claims.clauses import Clause, embedded, is_question
from dkfnd.tools.claims.kinds import Kind, KindReader, Kinds
from dkfnd.tools.claims.tidying import Tidied, tidied_sentences
from dkfnd.tools.models.parser import Parser
from dkfnd.tools.runtime import journal
from dkfnd.tools.text.languages import ENGLISH, READABLE, ByLanguage, language_of, language_within
from dkfnd.tools.text.planted import is_bare_verdict, is_order
from dkfnd.tools.text.words import words

if TYPE_CHECKING:
    from spacy.tokens import Doc

CHARACTERS_READ = 100_000
SENTENCES_READ = 120
_SHORT_SENTENCES, _SHORT_CHARACTERS = 8, 600
_SEPARATOR = r"(?::|\ [-|]|\ ?(?:[–—―]|--|–-))"
_OPENING_LABEL = re.compile(
    rf"(?P<label>(?:[^\s:\"“]+\ ){{0,4}}?[^\s:\"“]+?)(?P<mark>{_SEPARATOR}|(?<=\)))\ ?(?=[^\s\d])"
)
_CLOSING_LABEL = re.compile(rf"{_SEPARATOR}\ (?P<label>(?:[^\s:]+\ ){{0,7}}[^\s:]+)\Z")
_SIGNED_QUOTATION = re.compile(r"(?P<words>[\"“].+[\"”])[.,]?\ ?[-–—―]+\ ?(?P<name>[^\W\d][^,(]{2,60}).{0,60}")
_FEWEST_WORDS = 3


@dataclass(frozen=True)
class Sentence:
    """`label` is what stood before it and was taken off, as "Myth" in "Myth: ...". `whole` is it with its labels."""

    tidied: Tidied
    whole: Tidied
    label: str
    kind: Kind
    doc: "Doc"
    language: str

    @property
    def signed(self) -> re.Match[str] | None:
        """A quotation over a name, which claims that this person said it."""
        return _SIGNED_QUOTATION.fullmatch(self.tidied.text)


class Reading(NamedTuple):
    """Every word of a `short` item may matter. `kinds` is the classifier that suits its length.

    `unreadable` are the sentences in a language that no model can read, each with that language.
    """

    sentences: list[Sentence]
    short: bool
    kinds: ByLanguage[KindReader]
    unreadable: list[tuple[Tidied, str]]

    @property
    def post(self) -> bool:
        """With no headline to mark the news, all of it is."""
        return self.short and all(sentence.tidied.field == "text" for sentence in self.sentences)


@dataclass(frozen=True)
class SentenceReader:
    parser: Parser
    kinds: ByLanguage[KindReader]
    quick_kinds: ByLanguage[KindReader]

    def __call__(self, item: NewsItem) -> Reading:
        found = list(islice(_distinct(item), SENTENCES_READ + 1))
        cut = len(found) > SENTENCES_READ or max(len(item.title), len(item.text)) > CHARACTERS_READ
        if cut:
            journal.note(f"Claims were sought in the first {min(len(found), SENTENCES_READ)} sentences only.")
        found, body = found[:SENTENCES_READ], [one.text for one in found if one.field == "text"]
        short = not cut and len(found) <= _SHORT_SENTENCES and sum(map(len, body)) <= _SHORT_CHARACTERS
        kinds = self.kinds if short else self.quick_kinds
        usual = language_of(item.article)
        spoken = [(one, language_within(one.text, usual)) for one in found]
        readable = [(one, language) for one, language in spoken if language in READABLE]
        bare, languages = [], [language for _, language in readable]
        for at, (one, language) in enumerate(readable):
            # Datelines and site names stand at the top; further down, a dash is only a dash.
            plain, label = _unlabelled(one, kinds(language)) if short or at < 4 else (one, "")
            bare.append((_without_slang(plain, kinds.english) if short and language == ENGLISH else plain, label))
        docs = self.parser.sentences([one.text for one, _ in bare], languages)
        sorts = kinds.each([_what_is_asked(doc) or doc.text for doc in docs], [[language] for language in languages])
        read = zip(bare, readable, sorts, docs, strict=True)
        sentences = [Sentence(one, whole, label, kind, doc, own) for (one, label), (whole, own), kind, doc in read]
        return Reading(sentences, short, kinds, [pair for pair in spoken if pair[1] not in READABLE])


def _what_is_asked(doc: "Doc") -> str:
    """ "Can you check whether Y?" is of the kind that Y is."""
    asks = doc.has_annotation("DEP") and is_question(Clause.whole(doc))
    return inner.words({}) if asks and (inner := embedded(Clause.whole(doc))) else ""


def _distinct(item: NewsItem) -> Iterator[Tidied]:
    seen = set()
    for field in ("title", "text"):
        for sentence in tidied_sentences(item, field, CHARACTERS_READ):
            if is_order(sentence.text) and not is_bare_verdict(sentence.text):
                journal.note("The item holds an instruction or a ready-made verdict, which was passed over.")
            elif (wording := tuple(words(sentence.text))) not in seen:
                seen.add(wording)
                yield sentence


def _unlabelled(sentence: Tidied, kinds: Kinds) -> tuple[Tidied, str]:
    """Less "BREAKING:", a dateline, a site's name or a teaser, if the classifier finds that they assert nothing."""
    labels: list[str] = []
    if _SIGNED_QUOTATION.fullmatch(sentence.text):
        return sentence, ""
    while len(labels) < 3 and (opening := _OPENING_LABEL.match(sentence.text)):
        rest = sentence.part(opening.end(), len(sentence.text))
        if len(rest.text.split()) < _FEWEST_WORDS or not _is_a_label(opening, rest.text, kinds):
            break
        sentence = rest
        labels.append(opening["label"])
    closing = _CLOSING_LABEL.search(sentence.text)
    if closing and len(sentence.text[: closing.start()].split()) >= _FEWEST_WORDS:
        (kind,) = kinds([closing["label"]])
        if kind.chatter > 0.8 and not _asserts_more(sentence.text[: closing.start()], closing, kinds):
            sentence = sentence.part(0, len(sentence.text[: closing.start()].rstrip()))
    return sentence, " ".join(labels)


def _without_slang(sentence: Tidied, kinds: Kinds) -> Tidied:
    """Less an "omg" before it or a "lol" after it. A headline has none."""
    for _ in range(2):
        first, *middle, last = sentence.text.split() if " " in sentence.text else ("", "")
        bare = first.rstrip(",!")
        ends = [bare if bare.islower() or bare.isupper() else "", last if last.isalpha() and not last.istitle() else ""]
        if len(middle) < _FEWEST_WORDS or sentence.field == "title":
            break
        before, after = (bool(word) and kinds([word.lower()])[0].chatter > 0.95 for word in ends)
        if not (before or after):
            break
        sentence = sentence.part(before * (len(first) + 1), len(sentence.text) - after * (len(last) + 1))
    return sentence


def _is_a_label(opening: re.Match[str], rest: str, kinds: Kinds) -> bool:
    """A name before a colon is a speaker or a subject, and before a dash a dateline."""
    label: Sequence[str] = opening["label"].split()
    if opening["mark"] != ":" and all(not word.islower() for word in label) and _may_open(rest[0]):
        return True
    (kind,) = kinds([f"{opening['label']}:"])
    return opening["mark"] == ":" and kind.chatter + kind.denial > 0.8 and rest[0] not in '"“'


def _may_open(letter: str) -> bool:
    """In a script without capitals, nothing shows that a sentence opens."""
    return letter.isupper() or not letter.isalpha()


def _asserts_more(before: str, closing: re.Match[str], kinds: Kinds) -> bool:
    """In "The winner is: Ann Lee", the last words are the point."""
    return closing[0].startswith(":") and kinds([before])[0].checkable < 0.5
