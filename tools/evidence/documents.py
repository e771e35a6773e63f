"""A document as the passages that may be read of it. The work is bounded, whatever the document holds."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice

from dkfnd.item import Evidence
from dkfnd.report import JudgedEvidence
from dkfnd.tools.runtime import journal
from dkfnd.tools.search.sites import Sites
from dkfnd.tools.text.dates import period_of
from dkfnd.tools.text.languages import ENGLISH, language_of, language_within
from dkfnd.tools.text.planted import is_bare_verdict, is_order
from dkfnd.tools.text.sentences import Span, sentence_spans, windows

CHARACTERS_READ = 200_000
CHARACTERS_IN_ALL = 1_000_000
# Prose has a sentence in about 120 characters. A list of numbers may have one in two.
_CHARACTERS_A_SENTENCE = 50
_WHOLE = 420
_WINDOW = 320
# Search engines put the page's date before its words, where it would be read as the date of the event.
_OPENING_DATE = re.compile(r"([\w ,./-]{6,22}?) ?(?:[—–·]|\.\.\.| - ) ?")


@dataclass(frozen=True)
class Document:
    """`sentences` leaves out planted orders. `passages` leaves out bare verdicts too, which are read apart."""

    text: str
    about: JudgedEvidence
    sentences: Sequence[Span]
    passages: Sequence[Span]

    def passage(self, span: Span, **marks: object) -> JudgedEvidence:
        quote = self.words(span)
        language = language_within(quote, self.about.language)
        return self.about.model_copy(update={"quote": quote, "language": language, **marks})

    def words(self, span: Span) -> str:
        return self.text[slice(*span)]


def documents_of(found: Sequence[Evidence], sites: Sites, language: str) -> Iterator[Document]:
    """`language` is that of the search."""
    each = min(CHARACTERS_READ, max(CHARACTERS_IN_ALL // max(1, sum(len(one.text) > 5000 for one in found)), 5000))
    for rank, evidence in enumerate(found, start=1):
        journal.stop_if_asked()
        text = evidence.text[:each]
        spans = list(islice(sentence_spans(text), 100 + each // _CHARACTERS_A_SENTENCE))
        if spans and evidence.text[spans[-1].end :].strip():
            journal.note("Of a very long document, only the opening was read.")
        yield _document(evidence, text, spans, rank, sites, language)


def _document(evidence: Evidence, text: str, spans: list[Span], rank: int, sites: Sites, usual: str) -> Document:
    opening_words = f"{evidence.title[:200]} {text[:800]}"
    # With an English claim, other models are loaded only for what is plainly in another language.
    language = language_within(opening_words, usual) if usual == ENGLISH else language_of(opening_words)
    about = evidence.model_dump(exclude={"text"}) | {"language": language}
    opening = _OPENING_DATE.match(text)
    if opening and (day := period_of(opening[1])) and (day.last - day.first).days < 360 and not opening[1].isdigit():
        about["date"] = evidence.date or opening[1]
        spans = [Span(max(start, opening.end()), end) for start, end in spans if end > opening.end()]
    sentences = [span for span in spans if not is_order(text[slice(*span)])]
    if is_order(evidence.title[:1000]) or is_bare_verdict(evidence.title[:1000]):
        about["title"] = ""
    if len(sentences) < len(spans) or about["title"] != evidence.title:
        journal.note("A passage holds an instruction or a ready-made verdict, which was passed over.")
    usable = {span for span in sentences if not is_bare_verdict(text[slice(*span)])}
    runs = [list(run) for kept, run in groupby(spans, usable.__contains__) if kept]
    longest = _WHOLE if len(text) <= _WHOLE + 100 else _WINDOW
    passages = [window for run in runs for window in windows(run, longest)]
    site = sites.of(evidence.url)
    if evidence.source == "wikipedia" and site.standing == "unknown":
        site = site.model_copy(update={"standing": "reference"})  # a mirror
    return Document(text, JudgedEvidence(quote="", rank=rank, site=site, **about), sentences, passages)
