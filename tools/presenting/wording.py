"""The words in which a report is put to a person, wherever it is shown."""

import re
from collections.abc import Iterable
from typing import Literal

from dkfnd.report import (
    Basis,
    Claim,
    EarlierCheck,
    Finding,
    JudgedClaim,
    JudgedEvidence,
    Reason,
    Report,
    Standing,
    Verdict,
)

BASES: dict[Basis, str] = {
    "examples": "rests on your examples",
    "evidence": "rests on the evidence",
    "both": "rests on your examples and the evidence",
    "none": "rests on neither side",
}
FINDINGS: dict[Finding, str] = {"supported": "Supported", "refuted": "Refuted", "not_enough": "Not enough evidence"}
STANCES = {"supports": "for", "refutes": "against", "relays": "only passes it on", "neutral": "", "unjudged": ""}
Shown = Verdict | Literal["looks_fake", "looks_real"]
VERDICTS: dict[Shown, str] = {
    "fake": "Fake",
    "real": "Real",
    "looks_fake": "Looks fake",
    "looks_real": "Looks real",
    "unverified": "Unverified",
    "error": "Not checked",
}
# A clause, or a bracket, that names an option, a variable or a command. The page uses this pattern too.
ADVICE = re.compile(r" \((?:--|raise DKFND_)[^()]*\)|; [^;“”]*?(?:\s--[a-z]|DKFND_|`)[^;“”]*?(?=\.(?: |$))")
# A quotation that holds right-to-left letters, or else a whole text that opens with them. Set apart, it cannot
# reorder the English around it. The page uses this pattern too.
_RTL = r"[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]"
RIGHT_TO_LEFT = re.compile(rf"(^[^A-Za-z]*?{_RTL}[\s\S]*|(?<=“)[^“”]*?{_RTL}[^“”]*(?=”))")
SIDES = {
    "rated": "The checked claim whose rating applies",
    "instead": "What sources say instead",
    "supports": "For",
    "refutes": "Against",
    "neutral": "Also read",
    "unjudged": "Also read",
}
MATCHES = ("Related", "Same claim")
LEAST_SHOWN = 0.05
REASONS: dict[Reason, str] = {
    "refuted": "Refuted",
    "partly_false": "Partly false",
    "fact_checked": "Rated by a fact-checker",
    "satire": "Satire",
    "confirmed": "Confirmed",
    "disputed": "Disputed",
    "partly_confirmed": "Only partly confirmed",
    "outdated": "The sources are out of date",
    "misleading": "Rated misleading by a fact-checker",
    "mixed": "Rated partly true by a fact-checker",
    "unproven": "Rated unproven by a fact-checker",
    "weak_sources": "Weak sources only",
    "no_evidence": "No evidence",
    "no_claim": "No claim to check",
    "language": "In a language that cannot be read",
    "resemblance": "Resembles your examples",
    "not_sought": "Evidence was not sought",
    "llm": "The LLM's opinion",
    "guess": "A forced guess",
    "edited": "Set by a person",
    "failed": "The check failed",
}
STANDINGS: dict[Standing, str] = {
    "trusted": "a site that you trust",
    "fact_checker": "a fact-checker",
    "official": "an official site",
    "established": "an established outlet",
    "reference": "a reference work",
    "unknown": "",
    "tabloid": "often passes on rumours",
    "platform": "anyone can post there",
    "unreliable": "known to be unreliable",
    "satire": "satire",
}


def chance_in_words(p_fake: float) -> str:
    """Never 0% or 100%, which no model can know."""
    percent = "under 1%" if p_fake < 0.01 else "over 99%" if p_fake > 0.99 else f"{p_fake:.0%}"
    return f"{percent} likely to be fake"


def cited(passage: JudgedEvidence) -> str:
    origin = ", ".join(filter(None, [passage.publisher or passage.title, passage.url, passage.date])) or passage.source
    origin += f"; {standing}" if (standing := STANDINGS[passage.site.standing]) else ""
    return f"“{passage.quote}”" + (f", rated “{passage.rating}”" if passage.rating else "") + f" ({origin})."


def shown_as(report: Report) -> Shown:
    """Resemblance must not pass for a check, in words or in colour."""
    if report.basis == "examples" and report.verdict in ("fake", "real"):
        return "looks_fake" if report.verdict == "fake" else "looks_real"
    return report.verdict


def in_a_sentence(report: Report) -> str:
    """The verdict, its reason, what it rests on, and how sure it is."""
    reason = REASONS[report.reason] if report.reason else ""
    chance = "" if report.p_fake is None else f"is {chance_in_words(report.p_fake)}"
    grounds = " and ".join(filter(None, [BASES[report.basis] * (report.basis != "none"), chance]))
    told = "; ".join(filter(None, [reason[:1].lower() + reason[1:], grounds and f"it {grounds}"]))
    failed = " The search for evidence failed." * (report.outside.verdict == "error" != report.verdict)
    return f"{VERDICTS[shown_as(report)]}{': ' * bool(told)}{told}.{failed}"


def deciding_claim(report: Report) -> JudgedClaim | None:
    """A claim other than the central one may be what made the item fake."""
    claims = report.outside.claims
    wrong = (claim for claim in claims if claim.stance == ("supported" if claim.denied else "refuted"))
    return next(wrong if report.verdict == "fake" else iter(()), claims[0] if claims else None)


def sides_of(claim: JudgedClaim) -> list[tuple[str, list[JudgedEvidence]]]:
    """Its sources under their headings, the side that decides first."""
    sides: dict[str, list[JudgedEvidence]] = {}
    for passage in claim.evidence:
        instead = claim.stance == "refuted" and passage.stance == "refutes"
        sides.setdefault(SIDES["rated" if passage.rating else "instead" if instead else passage.stance], []).append(
            passage
        )
    return list(sides.items())


def evidence_state(report: Report) -> Literal["checked", "not sought", "failed"]:
    """A verdict looks the same whether or not its evidence was read, so a list of them says which."""
    if report.run.incomplete or report.outside.verdict == "error":
        return "failed"
    return "not sought" if report.outside.reason == "not_sought" else "checked"


def for_readers(note: str) -> str:
    """Less any advice that only someone at the command line could take."""
    return ADVICE.sub("", note)


def about_a_check(check: EarlierCheck) -> str:
    """What stands beside an earlier check's claim."""
    parts = (MATCHES[check.same_claim], f"rated {check.rating}", check.publisher, check.date)
    return " · ".join(filter(None, parts))


def worth_showing(checks: Iterable[EarlierCheck]) -> list[EarlierCheck]:
    """The report's data holds more distant ones too."""
    return [check for check in checks if check.same_claim or check.score >= LEAST_SHOWN]


def as_checked(claim: Claim) -> str:
    return f"{claim.statement} (which the item calls false)" if claim.denied else claim.statement


def remarks_on(passage: JudgedEvidence) -> list[str]:
    """What stands under a quotation, after its source."""
    stance = "" if passage.rating else STANCES["relays" if passage.hearsay else passage.stance]
    rating, caveat = passage.rating and f"rated {passage.rating}", passage.caveat and f"it {passage.caveat}"
    return [remark for remark in (passage.date, STANDINGS[passage.site.standing], rating, stance, caveat) if remark]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def is_web_link(url: str) -> bool:
    """Only these are made live."""
    return bool(re.fullmatch(r"https?://[^\s<>\"]+", url, re.IGNORECASE))
