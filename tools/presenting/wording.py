"""The words in which a report is put to a person, wherever it is shown."""

import re

from dkfnd.report import Basis, Finding, JudgedEvidence

BASES: dict[Basis, str] = {
    "examples": "rests on your examples",
    "evidence": "rests on the evidence",
    "both": "rests on your examples and the evidence",
    "none": "rests on neither side",
}
FINDINGS: dict[Finding, str] = {"supported": "Supported", "refuted": "Refuted", "not_enough": "Not enough evidence"}


def chance_in_words(p_fake: float) -> str:
    """Never 0% or 100%, which no model can know."""
    percent = "under 1%" if p_fake < 0.01 else "over 99%" if p_fake > 0.99 else f"{p_fake:.0%}"
    return f"{percent} likely to be fake"


def cited(passage: JudgedEvidence) -> str:
    origin = ", ".join(filter(None, [passage.title, passage.url, passage.date])) or passage.source
    return f"“{passage.quote}”" + (f", rated “{passage.rating}”" if passage.rating else "") + f" ({origin})."


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def is_web_link(url: str) -> bool:
    """Only these are made live."""
    return bool(re.fullmatch(r"https?://[^\s<>\"]+", url, re.IGNORECASE))
