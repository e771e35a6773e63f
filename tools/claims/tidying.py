"""An item's sentences without the marks of the medium, and where each remaining character came from."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, Self

import regex

from dkfnd.item import NewsItem
from dkfnd.report import Excerpt
from dkfnd.tools.text.sentences import sentence_spans
from dkfnd.tools.text.words import STOP_WORDS

Field = Literal["title", "text"]

_PICTURES = r"[\p{Extended_Pictographic}\p{Regional_Indicator}\p{Emoji_Modifier}\ufe0f\u200d]"
# Where people write no full stop, an emoji or a run of hashtags ends the sentence.
_BREAK = regex.compile(
    rf"{_PICTURES}[ {_PICTURES[1:-1]}]*+(?=\p{{Lu}})|(?<=(?:\S+ +){{4}}){_PICTURES}++|(?:#\w+ +){{2,}}+(?=\p{{Lu}})"
)
_CLUTTER = regex.compile(
    rf"""https?://\S+ | www\.\S+ | pic\.twitter\.com/\S+ | \ART\ @\w+: | {_PICTURES} | \p{{Cf}} | [*~•]
      | \A\[?\d[\d/.]{{2,9}},?\ \d\d?:\d\d[^\]\-]{{0,9}}(?:\]|\ -)\ [^:]{{1,40}}:  # a chat's time and sender
      | (?:\B\#\w+\W*+)++\Z | (?<=\W\ )(?:@\w+\W*+)++\Z | \B[\#@](?=\p{{L}}) | (?<=[!?])[!?]+""",
    regex.VERBOSE,
)
_LONGEST_QUOTATION = 500
_WORD = re.compile(r"[^\W\d_]+")


@dataclass(frozen=True)
class Tidied:
    """`origins` gives, for each character of `text`, its offset in `source`, which is the item's whole field."""

    text: str
    origins: tuple[int, ...]
    field: Field
    source: str

    def part(self, start: int, end: int) -> Self:
        return type(self)(self.text[start:end], self.origins[start:end], self.field, self.source)

    @property
    def excerpt(self) -> Excerpt:
        start, end = self.origins[0], self.origins[-1] + 1
        return Excerpt(text=self.source[start:end], field=self.field, start=start, end=end)


def tidied_sentences(item: NewsItem, field: Field, characters: int) -> Iterator[Tidied]:
    source: str = getattr(item, field)
    names = _names_in_the_body(item.text[:5000]) if field == "title" else None
    for start, end in _with_quotations_whole(source[:characters]):
        edges = [start, *(mark.end() for mark in _BREAK.finditer(source, start, end)), end]
        for first, last in pairwise(edges):
            origins = _kept(source, first, last)
            text = "".join(" " if source[at].isspace() else source[at] for at in origins)
            if any(map(str.isalpha, text)):
                yield Tidied(_in_usual_case(text, names), tuple(origins), field, source)


def _with_quotations_whole(text: str) -> Iterator[tuple[int, int]]:
    """A short quotation of several sentences stays one, with its speaker or the name under it."""
    opened: int | None = None
    for start, end in sentence_spans(text):
        opened = start if opened is None else opened
        ahead = text[end : opened + _LONGEST_QUOTATION].partition("\n\n")[0]
        unclosed = sum(text.count(mark, opened, end) for mark in '"“”') % 2 and re.match(r"[^\"“”\n]*\S[\"”]", ahead)
        signed = text[end - 1] in '"”' and re.match(r"\s*[-–—―]", ahead)
        if not (unclosed or signed):
            yield opened, end
            opened = None


def _kept(source: str, start: int, end: int) -> list[int]:
    clutter = {start + at for mark in _CLUTTER.finditer(source[start:end]) for at in range(*mark.span())}
    kept: list[int] = []
    for at in range(start, end):
        if at not in clutter and not (source[at].isspace() and (not kept or source[kept[-1]].isspace())):
            kept.append(at)
    return kept[:-1] if kept and source[kept[-1]].isspace() else kept


def _names_in_the_body(text: str) -> set[str] | None:
    """The words that it capitalises in mid-sentence, if it is long enough to hold all of a headline's names."""
    runs = re.findall(r"(?<=[a-z,] )(?:[A-Z][\w.'’-]* ?)+|(?:[A-Z][\w.'’-]* ){2,}", text)
    found = set(_WORD.findall(" ".join(runs))) - {word.capitalize() for word in _WORD.findall(text) if word.islower()}
    return found if len(text) > 1000 else None


def _in_usual_case(text: str, names: set[str] | None) -> str:
    """A parser takes every capitalised word for a name. What looks like an acronym is left."""
    found = _WORD.findall(text)
    shouted = sum(word.isupper() and len(word) > 3 for word in found) >= max(2, len(found) / 4)
    title_case = len(found) > 3 and all(word[0].isupper() for word in found if len(word) > 4)

    def usual(match: re.Match[str]) -> str:
        word, lower = match[0], match[0].lower()
        if word.isupper():
            after_the = len(word) <= 3 and text.endswith("THE ", 0, match.start())
            acronym = after_the or text.startswith(f"{word[0]}.", match.start()) or not set(word) & set("AEIOUY")
            return lower if shouted and not acronym and len(lower) == len(word) else word
        ordinary = word not in names if names is not None else lower in STOP_WORDS - {"may", "will"}
        return (
            lower if title_case and match.start() and ordinary and word.istitle() and len(lower) == len(word) else word
        )

    return _WORD.sub(usual, text)
