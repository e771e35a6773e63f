"""A report as Markdown, in which users' text stays text."""

import re
from collections.abc import Iterator
from urllib.parse import quote

from dkfnd.report import JudgedEvidence, Report
from dkfnd.tools.presenting.wording import (
    BASES,
    FINDINGS,
    REASONS,
    about_a_check,
    as_checked,
    chance_in_words,
    is_web_link,
    remarks_on,
    worth_showing,
)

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
    yield f"## {report.verdict.capitalize()}" + (f": {_line(report.headline)}" if report.headline else "")
    if report.url:
        yield _link(report.url, report.url)
    if report.reason:
        yield f"**{REASONS[report.reason]}.**"
    if report.basis != "none":
        chance = "" if report.p_fake is None else f" It is {chance_in_words(report.p_fake)}."
        yield f"**The verdict {BASES[report.basis]}.{chance}**"
    if checks := worth_showing(report.earlier_checks):
        yield "### Checked before"
        yield "\n".join(f"- {_link(check.claim, check.url)} ({_line(about_a_check(check))})" for check in checks)
        yield "### Why"
    yield _line(report.explanation)
    if report.outside.claims:
        yield "### Claims"
        for claim in report.outside.claims:
            yield f"**{FINDINGS[claim.stance]}{', central' * claim.central}:** {_line(as_checked(claim))}"
            yield from map(_quotation, claim.evidence)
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
        yield "\n".join(f"- {_line(note)}" for note in report.notes)


def _quotation(passage: JudgedEvidence) -> str:
    origin = [_link(passage.title or passage.url or passage.source, passage.url), *map(_line, remarks_on(passage))]
    return f"> {_line(passage.quote)}\n>\n> — {', '.join(filter(None, origin))}"


def _link(text: str, url: str) -> str:
    return f"[{_line(text)}]({quote(url, safe=':/?#@&=+,;%~')})" if is_web_link(url) else _line(text)
