"""Cheap comparisons of texts by their words."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import regex

STOP_WORDS = frozenset(
    """a about after all also an and any are as at be because been before being between both but by can could did do
    does during each for from had has have he her here him his how i if in into is it its just may me might more most
    my no not of on one only or other our out over s said says she should so some such t than that the their them then
    there these they this those to under up us very was we were what when where which while who whom why will with
    would you your""".split()  # noqa: SIM905
)
_WORD = re.compile(r"[^\W_]+")
# Vowel signs are marks and not letters. Some scripts put no space between words.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Myanmar}"
_ANY_WORD = regex.compile(rf"([{_UNSPACED}]+)|((?:(?![{_UNSPACED}])[\p{{L}}\p{{N}}][\p{{M}}]*+)+)")
_STEM = 5
_SHINGLE = 4


def words(text: str) -> list[str]:
    """In a script without spaces, each two characters in a row count as a word."""
    if text.isascii():
        return _WORD.findall(text.casefold())
    found = []
    for run, word in _ANY_WORD.findall(text.casefold()):
        found += [word] if word else [run[at : at + 2] for at in range(max(1, len(run) - 1))]
    return found


def stems(text: str) -> set[str]:
    """The openings of the content words, so that "elected" meets "election"."""
    return set(_stems_in_order(text))


def stem_pairs(text: str) -> set[str]:
    return set(map(" ".join, pairwise(_stems_in_order(text))))


def _stems_in_order(text: str) -> list[str]:
    return [word.removesuffix("s")[:_STEM] for word in words(text) if word not in STOP_WORDS]


def coverage(part: str, whole: str) -> float:
    """The share of `part`'s content words that `whole` holds."""
    wanted = stems(part)
    return len(wanted & stems(whole)) / max(1, len(wanted))


def best_matches(query: str, texts: Sequence[str], most: int) -> list[int]:
    """The positions of the texts that share the most with `query`, rare words counting for more."""
    scores = match_scores(stems(query), [stems(text) for text in texts])
    return sorted(range(len(texts)), key=lambda position: -scores[position])[:most]


def match_scores(wanted: set[str], held: Sequence[set[str]]) -> list[float]:
    shared = [wanted & found for found in held]
    spread = Counter(stem for found in shared for stem in found)
    return [math.fsum(math.log(1 + len(held) / spread[stem]) for stem in found) for found in shared]


def shingles(text: str) -> set[tuple[str, ...]]:
    """Every run of four words. Two texts that share most of these are one text."""
    found = words(text)
    return {tuple(found[start : start + _SHINGLE]) for start in range(max(1, len(found) - _SHINGLE + 1))}
