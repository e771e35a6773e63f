"""Names as their capital letters show them, and a statement's key words."""

import re

import regex

from dkfnd.tools.text.languages import ENGLISH, stop_words_of
from dkfnd.tools.text.words import STOP_WORDS

_TERMS = 6
_CAPITALISED = r"[A-ZÀ-ÖØ-Þ](?:\.(?=\s?[A-Z])|[\w-]|['’](?=[A-Z]))*"
_NAME = re.compile(rf"(?<![\w'’]){_CAPITALISED}(?: (?:(?:of|de|da|van|von|der|bin|del) )?{_CAPITALISED}){{0,4}}")
# What makes a claim false is often one of these, so the page that shows it will not hold them.
_UNLIKELY_IN_EVIDENCE = frozenset({"never", "nor", "didn", "wasn", "isn", "hasn", "doesn", "ever"})


def names_in(text: str) -> list[re.Match[str]]:
    """Runs of capitalised words, less the ordinary words that open a sentence."""
    found, position = [], 0
    while match := _NAME.search(text, position):
        first = match[0].split()[0]
        if first.casefold() in STOP_WORDS and not (first.isupper() and len(first) > 1):
            position = match.start() + len(first)
        else:
            found.append(match)
            position = match.end()
    return found


def search_terms(statement: str, subject: str = "", language: str = ENGLISH) -> tuple[str, ...]:
    """The subject, or else the first name; then a few key words; then the other names."""
    if language != ENGLISH:
        # Many scripts have no capitals, and German gives one to every noun.
        found = regex.findall(r"\p{L}[\p{L}\p{M}]{0,47}", statement)
        kept = [word for word in found if len(word) > 1 and word.casefold() not in stop_words_of(language)]
        return tuple(dict.fromkeys(sorted(kept, key=lambda word: not word[0].isupper())))[:_TERMS]
    names = [*filter(None, [subject]), *(match[0] for match in names_in(statement) if match[0] not in subject)]
    named = {word.casefold() for name in names for word in re.findall(r"\w+", name)}
    unwanted = named | STOP_WORDS | _UNLIKELY_IN_EVIDENCE
    plain = [word for word in re.findall(r"[^\W\d_]{3,48}", statement) if word.casefold() not in unwanted]
    return tuple(dict.fromkeys([*names[:1], *plain[:2], *names[1:], *plain[2:]]))[:_TERMS]
