"""A claim's names and key words."""

import re

from dkfnd.tools.text.words import STOP_WORDS, stems

_TERMS = 6
_CAPITALISED = r"[A-ZÀ-ÖØ-Þ](?:\.(?=\s?[A-Z])|[\w-]|['’](?=[A-Z]))*"
_NAME = re.compile(rf"(?<![\w'’]){_CAPITALISED}(?: (?:(?:of|de|da|van|von|der|bin|del) )?{_CAPITALISED}){{0,4}}")
# What makes a claim false is often one of these, so the page that shows it will not hold them.
_UNLIKELY_IN_EVIDENCE = frozenset({"never", "nor", "didn", "wasn", "isn", "hasn", "doesn", "ever"})
# Health hoaxes open with these. They are listed, as the ending alone would take in Boeing and Beijing.
_DOING = re.compile(r"(?:Drinking|Eating|Taking|Wearing|Using|Gargling|Inhaling|Smoking|Washing|Rubbing|Sleeping)\Z")


def names_in(text: str) -> list[re.Match[str]]:
    """Runs of capitalised words, less the ordinary words that open a sentence."""
    found, position = [], 0
    while match := _NAME.search(text, position):
        first = match[0].split()[0]
        stop_word = first.casefold() in STOP_WORDS and not (first.isupper() and len(first) > 1)
        if stop_word or (match.start() == 0 and _DOING.match(match[0])):
            position = match.start() + len(first)
        else:
            found.append(match)
            position = match.end()
    return found


def about_another(statement: str, passage: str) -> bool:
    """Whether the passage lacks the statement's only name, or has its subject's surname under another first name."""
    names = [name[0] for name in names_in(statement)]
    if not names or stems(names[0]) <= stems(passage):
        return False
    *first, surname = names[0].split()
    if not first:
        return len(names) == 1
    namesakes = [words for name in names_in(passage) if (words := name[0].split())[1:] and words[-1] == surname]
    return bool(namesakes) and stems(first[-1]).isdisjoint(stems(passage))


def search_terms(statement: str) -> tuple[str, ...]:
    """The first name, which is mostly the subject; then a few key words; then the other names."""
    names = [match[0] for match in names_in(statement)]
    named = {word.casefold() for name in names for word in re.findall(r"\w+", name)}
    unwanted = named | STOP_WORDS | _UNLIKELY_IN_EVIDENCE
    plain = [word for word in re.findall(r"[^\W\d_]{3,48}", statement) if word.casefold() not in unwanted]
    return tuple(dict.fromkeys([*names[:1], *plain[:2], *names[1:], *plain[2:]]))[:_TERMS]
