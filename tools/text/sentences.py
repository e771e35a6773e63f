"""Sentences as offsets, so that whatever is cut from a text stays an exact substring of it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from dkfnd.tools.text.passages import split_passages

LONGEST_SENTENCE = 600

_END = re.compile(
    r"""(?<![.!?…])[.!?…]++["”’')\]]*+(?=\s++["“‘(\[¿¡]?[^\W_a-zà-ÿ])|[。！？]|(?<=[a-z]{3})[.!?](?=[A-Z][a-z])|\n"""
)
_ABBREVIATION = re.compile(
    r"(?:\b(?:[A-Za-z]|Mrs?|Ms|Dr|Prof|Sen|Rep|Gov|Gen|Col|Lt|Sgt|Capt|Rev|St|Mt|Jr|Sr|Inc|Co|No|vs|Sra?|"
    r"Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec))\Z"
)


class Span(NamedTuple):
    start: int
    end: int


def sentence_spans(text: str) -> Iterator[Span]:
    """In order and without the space around them. A run longer than `LONGEST_SENTENCE` is broken between words."""
    start = 0
    for mark in _END.finditer(text):
        if mark[0] != "." or not _ABBREVIATION.search(text, max(start, mark.start() - 5), mark.start()):
            yield from _pieces(text, start, mark.end())
            start = mark.end()
    yield from _pieces(text, start, len(text))


def _pieces(text: str, start: int, end: int) -> Iterator[Span]:
    for piece in split_passages(text[start:end], LONGEST_SENTENCE):
        start = text.index(piece, start)
        yield Span(start, start + len(piece))
        start += len(piece)


def windows(text: str, longest: int) -> Iterator[Span]:
    """Each run of whole sentences that is as long as it can be within `longest` characters. Runs overlap."""
    sentences = list(sentence_spans(text))
    last = -1
    for first, (start, _) in enumerate(sentences):
        reach = max(first, last)
        while reach + 1 < len(sentences) and sentences[reach + 1].end - start <= longest:
            reach += 1
        if reach > last:
            yield Span(start, sentences[reach].end)
        last = reach
