"""Lists as people type them: a link or a claim on each line."""

import logging
import re
from collections.abc import Iterator
from itertools import islice, pairwise

from dkfnd.tools.readers.row import Row, named_row
from dkfnd.tools.readers.text import numbered_lines

logger = logging.getLogger(__name__)

_BULLET = re.compile(r"\s*(?:[-*•]|\d+[.)])\s+")
_LINK = re.compile(
    r"(?<![\w@./-])(?:https?://|www\.|[\w-]{1,63}(?:\.[\w-]{1,63}){0,5}\.[a-z]{2,24}/)[^\s\"<>]*", re.IGNORECASE
)
_LONGEST_LINE = 600
_WORDS_IN_A_NOTE = 12


def _link_in(line: str) -> str:
    """Its link, if the rest is only a note."""
    links = _LINK.findall(line[:4000])
    note = _LINK.sub("", line[:4000]).split()
    closed = links and "(" in links[0]
    return links[0].rstrip(",;." + ")" * (not closed)) if len(links) == 1 and len(note) <= _WORDS_IN_A_NOTE else ""


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """Less bullets, and `#` comments."""
    lines = (
        (number, _BULLET.sub("", line, 1) if _BULLET.match(line) else line) for number, line in numbered_lines(text)
    )
    return ((number, line.strip()) for number, line in lines if not re.match(r"\s*#+(?:\s|$|https?:)", line))


def is_a_list_of_links(text: str) -> bool:
    """One line with a link and some words may be a post, which is for the check to tell."""
    lines = [line for _, line in islice(_lines(text), 200)]
    links = sum(map(bool, map(_link_in, lines)))
    return (links > 1 and links >= len(lines) / 2) or (links == len(lines) == 1 and " " not in lines[0])


def listed_rows(text: str, name: str) -> Iterator[Row]:
    for position, (number, line) in enumerate(_lines(text)):
        place, sentence = f"line {number}", len(line.split()) > 4 or re.search(r"\w \w.*[.!?]\W*\Z", line)
        if link := _link_in(line):
            note = line.replace(link, "").strip(' \t-–—:,;.<>"()')
            yield named_row(place, {"url": link} | ({"note": note} if note else {}))
        elif line.endswith(":") or not (position or sentence):
            logger.warning("Took %s of %s for a heading: “%s”.", place, name, line[:80])
        elif len(line.split()) > 2 or sentence:
            yield named_row(place, {"text": line})
        else:
            yield Row(place, problem="it is not a link", cells={"url": line})


def as_claims(text: str, name: str) -> list[Row]:
    """An item for each line; or none, if the lines are a story's: long, or wrapped in mid-sentence."""
    lines = list(_lines(text))
    wrapped = any(
        one[-1].isalnum() and other[0].islower() and len(one) > 50 for (_, one), (_, other) in pairwise(lines)
    )
    if len(lines) < 2:
        return []
    if wrapped or any(len(line) > _LONGEST_LINE for _, line in lines):
        logger.warning("%s was read as one story. For several, give a table with a row for each.", name)
        return []
    logger.warning("%s was read as an item on each line. If it is one story, use `dkfnd check`.", name)
    return [named_row(f"line {number}", {"text": line}) for number, line in lines]
