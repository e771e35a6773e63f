"""Answers a question about a report from that report alone. No model is asked, so nothing can be made up."""

import re
from collections.abc import Callable

from dkfnd.report import Report
from dkfnd.tools.presenting.wording import BASES, FINDINGS, chance_in_words, cited
from dkfnd.tools.text.words import best_matches, coverage, stems

_LONGEST_QUESTION = 200
_ASKS = re.compile(
    r"\W*(?:and |but |so |ok\W+)?(?:why|what|which|how|where|who|when|show|explain|tell|list|give)\b", re.I
)
_IS_IT_TRUE = re.compile(r"\A\W*is it (?:really )?true (?:that )?(.{10,}?)[?\s]*\Z", re.I | re.DOTALL)
# A question in these words alone is about the report. Any other word may be a new subject.
_OF_A_REPORT = stems(
    """why explain reason reasons because come verdict result conclusion decide decided think believe know mean say call
    called fake real unverified true false source sources evidence quote quotation link links proof cite citation based
    rest rests sure confident confidence certain probability likely chance trust examples example similar resemble
    nearest claims claim checked check tried try search searched look looked next wrong problem notes sides disagree
    arbiter agree show tell list give used use find found get please ok really story article item news again exactly"""
)


def as_statement(message: str) -> str:
    """ "Is it true that X?" asks for a check of X."""
    return _IS_IT_TRUE.sub(r"\1.", message) if len(message) <= 3 * _LONGEST_QUESTION else message


def answer_from(report: Report, message: str) -> str | None:
    """`None` if the message is no question about the report, and so is a new item."""
    question = message.strip()
    if not question or len(question) > _LONGEST_QUESTION or as_statement(question) != question or "://" in question:
        return None
    subject = stems(question) - _OF_A_REPORT
    asks = question.endswith("?") or (_ASKS.match(question) and len(subject) <= 2)
    if subject and not asks:
        return None
    answer = next((tell for pattern, tell in _TOPICS if re.search(pattern, question, re.I)), None)
    if not subject:
        return (answer or _why)(report) if asks or answer else None
    passages = [cited(passage) for passage in report.outside.evidence]
    nearest = [passages[match] for match in best_matches(" ".join(subject), passages, 1)]
    if nearest and coverage(" ".join(subject), nearest[0]) >= 0.5 and not answer:
        return f"The nearest thing in this report is {nearest[0]}"
    if answer and subject <= stems(" ".join([report.headline, report.explanation, *passages])):
        return answer(report)
    return "This report does not say. To check something new, write it as a statement, or paste its text or link."


def _why(report: Report) -> str:
    return f"The verdict is {report.verdict}, and it {BASES[report.basis]}. {report.explanation}"


def _sources(report: Report) -> str:
    deciding = [passage for claim in report.outside.claims for passage in claim.evidence]
    if passages := dict.fromkeys(map(cited, deciding or report.outside.evidence)):
        lead = "These passages bear on it:" if deciding else "These passages were read:"
        return "\n\n".join([lead, *passages])
    return f"No source was found. {report.outside.explanation}"


def _confidence(report: Report) -> str:
    if report.p_fake is None:
        return f"There is no probability for this verdict. {report.explanation}"
    caveat = " Resemblance is not a fact check." if report.basis == "examples" else ""
    rough = " ".join(note for note in report.notes if "calibrated" in note)
    return f"It is {chance_in_words(report.p_fake)}, and the verdict {BASES[report.basis]}.{caveat} {rough}".strip()


def _examples(report: Report) -> str:
    nearest = [f"Labelled {example.label}: {example.excerpt}" for example in report.inside.examples]
    return "\n\n".join([report.inside.explanation, *nearest])


def _claims(report: Report) -> str:
    claims = [f"{FINDINGS[claim.stance]}: {claim.statement}" for claim in report.outside.claims]
    return "\n\n".join(claims) or f"No single claim was checked. {report.outside.explanation}"


def _sides(report: Report) -> str:
    sides = f"The examples gave {report.inside.verdict}, and the evidence {report.outside.verdict}."
    return report.explanation if report.arbitrated else f"{sides} No arbiter was needed."


def _tried(report: Report) -> str:
    return "\n\n".join([report.outside.explanation, report.inside.explanation, *report.notes])


_TOPICS: tuple[tuple[str, Callable[[Report], str]], ...] = (
    (r"\b(?:sources?|evidence|quot\w+|links?|proof|cit\w+|where .* from|who says)\b", _sources),
    (r"\b(?:sure|confiden\w+|certain|probab\w+|likely|chance|trust)\b", _confidence),
    (r"\b(?:examples?|similar|resembl\w+)\b", _examples),
    (r"\b(?:arbiter|disagree\w*|sides)\b", _sides),
    (r"\b(?:tried|try|search\w*|look\w*|next|notes)\b", _tried),
    (r"\b(?:why|explain|reasons?|how come|how do you know)\b", _why),
    (r"\b(?:claims?|checked)\b", _claims),
)
