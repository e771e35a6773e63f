"""The names and phrases in a text, found by spaCy: C in section 4.1 and E in section 4.3.2."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import TYPE_CHECKING

from dkfnd.item import NewsItem
from dkfnd.tools.models.parser import Parser
from dkfnd.tools.storage.cache import Cache

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span, Token

_NUMERIC = {"CARDINAL", "DATE", "MONEY", "ORDINAL", "PERCENT", "QUANTITY", "TIME"}
_LONGEST_MENTION = 48
_CHARACTERS_READ = 4000


class Mentions:
    """Without a trained pipeline it falls back on capital letters and stop words."""

    def __init__(self, parser: Parser, cache: Cache | None = None) -> None:
        self._parser, self._cache = parser, cache

    def concepts(self, text: str, most: int) -> list[str]:
        """Names and noun phrases, those that come early and often first."""
        if self._cache is None:
            return self._concepts(text, most)
        key = ("concepts", *self._parser.identity, text, most)
        return list(json.loads(self._cache.fetch(lambda: json.dumps(self._concepts(text, most)).encode(), *key)))

    def _concepts(self, text: str, most: int) -> list[str]:
        doc = self._parse(text)
        names = _names(doc)
        phrases = doc.noun_chunks if doc.has_annotation("DEP") else _runs(doc, _is_content)
        weights: dict[str, float] = defaultdict(float)
        spelling: dict[str, str] = {}
        for span, weight in [*((name, 1.5) for name in names), *((phrase, 1.0) for phrase in phrases)]:
            if mention := _trimmed(span):
                weights[mention.casefold()] += weight * (1 + 2 / (1 + span.start / 20))
                spelling.setdefault(mention.casefold(), mention)
        ranked = (spelling[key] for key in sorted(weights, key=lambda key: -weights[key]))
        # A text of stop words, or one in a script without spaces, must still give something to search for.
        return _without_parts(ranked, doc)[:most] or re.findall(rf"\w{{1,{_LONGEST_MENTION}}}", text[:200])[:most]

    def entities(self, text: str, most: int, subject: str = "") -> list[str]:
        """Names, in order of appearance, after the text's `subject` if that is known."""
        doc = self._parse(text)
        return _without_parts(filter(None, [_usable(subject), *map(_trimmed, _names(doc))]), doc)[:most]

    def _parse(self, text: str) -> "Doc":
        return self._parser.text(re.sub(r"https?://\S+", " ", text[:_CHARACTERS_READ]))


@dataclass(frozen=True)
class SalientConcepts:
    """Ranked by how early and how often they come, with no LLM. As a rule they are those of the headline and lead."""

    mentions: Mentions
    count: int
    characters: int = 600

    def __call__(self, item: NewsItem) -> list[str]:
        tweets = "\n".join(item.tweets)[: self.characters // 3]
        return self.mentions.concepts(f"{item.article[: self.characters]}\n{tweets}".strip(), self.count)


def _names(doc: "Doc") -> list["Span"]:
    if doc.has_annotation("ENT_IOB"):
        return [span for span in doc.ents if span.label_ not in _NUMERIC]
    return list(_runs(doc, lambda token: token.text[0].isupper() and _is_content(token)))


def _is_content(token: "Token") -> bool:
    acronym = token.is_upper and len(token) > 1  # US and WHO are stop words too
    return any(map(str.isalpha, token.text)) and (acronym or not token.is_stop)


def _runs(doc: "Doc", belongs: Callable[["Token"], bool]) -> Iterator["Span"]:
    for inside, group in groupby(doc, key=belongs):
        tokens = list(group)
        for start in range(tokens[0].i, tokens[-1].i + 1, 4) if inside else ():
            yield doc[start : min(start + 4, tokens[-1].i + 1)]


def _trimmed(span: "Span") -> str:
    """The span without articles, pronouns or marks at its ends; empty if it would not do as a concept."""
    words = [token.i for token in span if _is_content(token) or token.like_num or token.ent_type_ == "PERSON"]
    words = [index for index in words if span.doc[index].is_alpha or not span.doc[index].is_stop]
    if not words:
        return ""
    return _usable(span.doc[words[0] : words[-1] + 1].text.split("\n")[0].strip())


def _usable(mention: str) -> str:
    fits = 1 < len(mention) <= _LONGEST_MENTION and any(map(str.isalpha, mention)) and mention.isprintable()
    return mention if fits and not re.search(r'[<>"\\;]', mention) else ""


def _without_parts(mentions: Iterable[str], doc: "Doc") -> list[str]:
    """Each thing once. A person's full name stands for "Obama" or "Barack" alone, in the earlier place."""
    people = {span.text for span in doc.ents if span.label_ == "PERSON"}

    def same(one: str, other: str) -> bool:
        short, long = sorted((one, other), key=len)
        words = long.split()
        part = short in (words[0], words[-1]) and all(word[0].isupper() for word in words)
        return one.casefold() == other.casefold() or (part and not people.isdisjoint((one, other)))

    kept: list[str] = []
    for mention in mentions:
        earlier = next((index for index, other in enumerate(kept) if same(mention, other)), None)
        if earlier is None:
            kept.append(mention)
        elif len(mention) > len(kept[earlier]):
            kept[earlier] = mention
    return list(dict.fromkeys(kept))
