"""Sentences as offsets, so that whatever is cut from a text stays an exact substring of it."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dkfnd.tools.text.languages import ENGLISH, language_of
from dkfnd.tools.text.passages import split_passages
from dkfnd.tools.text.words import STOP_WORDS

LONGEST_SENTENCE = 600

_END = re.compile(
    r"""(?<![.!?…])[.!?…]++(?:["”“’')\]]|\s?»)*+(?=\s++(?:["“„‘(\[¿¡]|«\s?)?[^\W_a-zà-ÿ])|[。！？।؟۔]++[」』”"]?"""
    r"""|(?<=[a-z]{3})[.!?](?=[A-Z][a-z])|\n"""
    r"|(?<![.!?…])(?:[!?]++|\.)(?= [a-z])"
)
# The end of a line that is not the end of a sentence, and the opening of the next.
_LAST_WORD = re.compile(r"(?:\w+|[,;])(?=[ \r]*\Z)")
_FIRST_LETTER = re.compile(r"[ \t>]{0,8}(\w)")
_WRAPPED_WIDTH = 55
_ABBREVIATION = re.compile(
    r"(?:\b(?:[A-Za-z]|Mrs?|Ms|Dr|Prof|Sen|Rep|Gov|Gen|Col|Lt|Sgt|Capt|Rev|St|Mt|Ft|Jr|Sr|Inc|Co|No|vs|etc|Ltd|Corp|approx|Sra?|"
    r"Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec))\Z"
)
_INITIAL = re.compile(r"(?:\s|\A)[^\W\d]\Z")


class Span(NamedTuple):
    start: int
    end: int


def sentence_spans(text: str) -> Iterator[Span]:
    """In order and without the space around them. A run longer than `LONGEST_SENTENCE` is broken between words."""
    start, full_stops = 0, _full_stops(text)
    for mark in _END.finditer(text):
        if mark[0] == "\n" and _is_wrapped(text, mark.start()):
            continue
        if full_stops is None:
            shortens = bool(_ABBREVIATION.search(text, max(start, mark.start() - 5), mark.start()))
        else:
            shortens = mark.end() not in full_stops or bool(
                _INITIAL.search(text, max(0, mark.start() - 2), mark.start())
            )
        if mark[0] != "." or not shortens:
            yield from _pieces(text, start, mark.end())
            start = mark.end()
    yield from _pieces(text, start, len(text))


def _full_stops(text: str) -> set[int] | None:
    """Where sentences end by the rules of the text's own language, if that is not English."""
    if ". " not in text or (language := language_of(text)) == ENGLISH:
        return None
    from sentencex import get_sentence_boundaries

    return {one["start_index"] + len(one["text"].rstrip()) for one in get_sentence_boundaries(language, text)}


def _is_wrapped(text: str, position: int) -> bool:
    """Whether a sentence goes on past this line break, as in an e-mail or in text copied from a page of print."""
    line = text[max(0, position - 130) : position].rpartition("\n")[2]
    last, first = _LAST_WORD.search(line[-30:]), _FIRST_LETTER.match(text, position + 1)
    if not (last and first):
        return False
    unfinished = last[0] in STOP_WORDS or (last[0] in ",;" and len(line) > 20)
    # A headline is as wide as a line of print too, but seldom holds the end of a clause.
    full = _WRAPPED_WIDTH <= len(line) <= 80 and bool(re.search(r"[.!?] |, ", line))
    return unfinished or full or (first[1].islower() and len(line) > 20)


def _pieces(text: str, start: int, end: int) -> Iterator[Span]:
    for piece in split_passages(text[start:end], LONGEST_SENTENCE):
        start = text.index(piece, start)
        yield Span(start, start + len(piece))
        start += len(piece)


def windows(sentences: Sequence[Span], longest: int) -> Iterator[Span]:
    """Runs of whole sentences, each as long as it can be within `longest` characters. Runs overlap by up to a half."""
    first, last = 0, -1
    while last + 1 < len(sentences):
        start, reach = sentences[first].start, first
        while reach + 1 < len(sentences) and sentences[reach + 1].end - start <= longest:
            reach += 1
        if reach > last:
            yield Span(start, sentences[reach].end)
        first, last = first + max(1, (reach - first + 1) // 2), reach
