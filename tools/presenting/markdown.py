"""A report as Markdown, in which users' text stays text."""

import re
from collections.abc import Iterator
from urllib.parse import quote

from dkfnd.report import JudgedClaim, JudgedEvidence, Report
from dkfnd.tools.presenting.wording import (
    FINDINGS,
    VERDICTS,
    about_a_check,
    as_checked,
    for_readers,
    in_a_sentence,
    is_web_link,
    remarks_on,
    shown_as,
    sides_of,
    worth_showing,
)
from dkfnd.tools.text.words import words

_MARKUP = re.compile(r"[\\`*_\[\]<>|~$&#!]|^[-+=]")
_LIST_NUMBER = re.compile(r"^(\d+)([.)])")


def escaped(text: str) -> str:
    """Paragraphs are kept, and nothing else of the text's own layout."""
    return "\n\n".join(_line(paragraph) for paragraph in text.split("\n\n"))


def _line(text: str) -> str:
    return _LIST_NUMBER.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", " ".join(text.split())))


def as_markdown(report: Report) -> str:
    return "\n\n".join(_blocks(report)) + "\n"


def _blocks(report: Report) -> Iterator[str]:
    yield f"## {VERDICTS[shown_as(report)]}" + (f": {_line(report.headline)}" if report.headline else "")
    if report.url:
        yield _link(report.url, report.url)
    yield f"**{in_a_sentence(report)}**"
    if checks := worth_showing(report.earlier_checks):
        yield "### Checked before"
        yield "\n".join(f"- {_link(check.claim, check.url)} ({_line(about_a_check(check))})" for check in checks)
    claims = report.outside.claims if report.outside.verdict != "error" else ()
    # Where the claims settle it, the explanation would only say them again.
    if not claims or report.basis == "examples" or report.outside.guess:
        yield _line(for_readers(report.explanation))
    if claims:
        yield "### Claims"
        for claim in claims:
            yield from _claim(claim, report)
    elif passages := [passage for passage in report.outside.evidence if not passage.rating]:
        yield "### Evidence"
        yield from map(_quotation, passages)
    if report.outside.unchecked:
        yield "### Not checked"
        yield "\n".join(f"- {_line(sentence.text)} ({sentence.why})" for sentence in report.outside.unchecked)
    if report.inside.examples:
        yield "### Nearest examples"
        yield "\n".join(f"- {example.label}: {_line(example.excerpt)}" for example in report.inside.examples)
    if report.notes:
        yield "### Notes"
        yield "\n".join(f"- {_line(for_readers(note))}" for note in report.notes)


def _claim(claim: JudgedClaim, report: Report) -> Iterator[str]:
    said_above = words(as_checked(claim)) == words(report.headline)
    yield f"**{FINDINGS[claim.stance]}:** {'the claim above' if said_above else _line(as_checked(claim))}"
    if not claim.evidence:
        yield _line(claim.explanation)
    for heading, passages in sides_of(claim):
        yield f"*{heading}*"
        yield from map(_quotation, passages)


def _quotation(passage: JudgedEvidence) -> str:
    origin = [_link(passage.title or passage.url or passage.source, passage.url), *map(_line, remarks_on(passage))]
    return f"> {_line(passage.quote)}\n>\n> — {', '.join(filter(None, origin))}"


def _link(text: str, url: str) -> str:
    return f"[{_line(text)}]({quote(url, safe=':/?#@&=+,;%~')})" if is_web_link(url) else _line(text)
