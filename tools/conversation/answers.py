"""An answer on each topic, put together from the report alone, so that nothing can be made up."""

from collections.abc import Callable, Iterable

from dkfnd.report import JudgedEvidence, Report
from dkfnd.tools.conversation.topics import Topic
from dkfnd.tools.presenting.wording import (
    FINDINGS,
    STANDINGS,
    about_a_check,
    as_checked,
    chance_in_words,
    cited,
    deciding_claim,
    for_readers,
    in_a_sentence,
    is_web_link,
    worth_showing,
)


def answer_on(topic: Topic, report: Report) -> str:
    return "\n\n".join(filter(None, _ANSWERS[topic](report)))


def _shown(report: Report) -> list[JudgedEvidence]:
    """Those for or against a claim; or else the nearest that were read."""
    passages = [passage for claim in report.outside.claims for passage in claim.evidence]
    nearest = [passage for passage in report.outside.evidence if not passage.rating][:4]
    return list({(passage.quote, passage.url): passage for passage in passages or nearest}.values())


def _deciding(report: Report) -> JudgedEvidence | None:
    claim = deciding_claim(report)
    return claim.evidence[0] if claim and claim.evidence and claim.stance != "not_enough" else None


def _why(report: Report) -> Iterable[str]:
    return in_a_sentence(report), report.explanation


def _claims(report: Report) -> Iterable[str]:
    for claim in report.outside.claims:
        instead = f" Instead: {cited(claim.evidence[0])}" if claim.stance == "refuted" and claim.evidence else ""
        yield f"{FINDINGS[claim.stance]}: “{as_checked(claim).rstrip('.')}”.{instead}"
    if not report.outside.claims:
        yield f"No single claim was checked. {report.outside.explanation}"


def _sources(report: Report) -> Iterable[str]:
    labels = {"supports": "For: ", "refutes": "Against: "}
    found = [labels.get(passage.stance, "Read: ") + cited(passage) for passage in _shown(report)]
    return found or [f"No source was found. {report.outside.explanation}"]


def _standing(report: Report) -> Iterable[str]:
    def told(passage: JudgedEvidence) -> str:
        own = passage.source == "supplied" or passage.source.startswith("corpus:") or not passage.site.name
        unknown = "trusted because it is from your own material" if own else "not on any list, so it counts for less"
        name = passage.site.name or passage.publisher or passage.title or passage.source
        when = f"It is dated {passage.date}." if passage.date else "It has no date."
        return f"{name}: {STANDINGS[passage.site.standing] or unknown}. {when}"

    return dict.fromkeys(map(told, _shown(report))) or ["No source was found, so there is none to judge."]


def _other_side(report: Report) -> Iterable[str]:
    stance = "refutes" if report.verdict == "real" else "supports"
    passages = [one for one in (*_shown(report), *report.outside.evidence) if one.stance == stance or one.hearsay]
    lines = [*dict.fromkeys(cited(one) + " It only passes the claim on." * one.hearsay for one in passages)][:4]
    way = "against" if stance == "refutes" else "for"
    yield f"These speak {way} it:" if lines else f"Nothing that was read speaks {way} it."
    yield from lines
    if report.arbitrated:
        yield f"Your examples suggested {report.inside.verdict}, and the evidence {report.outside.verdict}."


def _confidence(report: Report) -> Iterable[str]:
    if report.p_fake is None:
        return "There is no probability for this verdict.", in_a_sentence(report)
    share = min(99, max(1, round(100 * report.p_fake)))
    meaning = f"It is {chance_in_words(report.p_fake)}: of 100 items with such grounds, about {share} would be fake."
    if report.run.preset == "paper":
        meaning = f"The LLM gave it as {chance_in_words(report.p_fake)}. That figure is not calibrated."
    caveat = "Resemblance is not a fact check." if report.basis == "examples" else "It can be wrong: read the sources."
    return meaning, caveat, *(note for note in report.notes if "calibrated" in note)


def _summary(report: Report) -> Iterable[str]:
    passage = _deciding(report)
    return [in_a_sentence(report), cited(passage) if passage else ""]


def _reply(report: Report) -> Iterable[str]:
    """Only a source earns a firm word."""
    if report.verdict not in ("fake", "real") or report.basis == "examples" or not (passage := _deciding(report)):
        return ["I looked into this, and could not settle it either way. I would not share it until someone has."]
    fake = "part of it is not true" if report.reason == "partly_false" else "it does not seem to be true"
    name = passage.publisher or passage.site.name or passage.title or "One source"
    says = f"has rated this claim “{passage.rating}”." if passage.rating else f"says: “{passage.quote}”"
    link = passage.url if is_web_link(passage.url) else ""
    return [f"I looked into this, and {fake if report.verdict == 'fake' else 'it checks out'}. {name} {says}", link]


def _examples(report: Report) -> Iterable[str]:
    return report.inside.explanation, *(f"Labelled {one.label}: {one.excerpt}" for one in report.inside.examples)


def _earlier(report: Report) -> Iterable[str]:
    checks = [f"“{one.claim}” ({about_a_check(one)}) {one.url}" for one in worth_showing(report.earlier_checks)]
    return checks or ["No earlier fact-check of this was found in the sources that were searched."]


def _unchecked(report: Report) -> Iterable[str]:
    left_open = (claim for claim in report.outside.claims if claim.stance == "not_enough")
    found = [f"Not settled: “{claim.statement}” {claim.explanation}" for claim in left_open]
    found += [f"Not checked: “{one.text}” ({one.why})" for one in report.outside.unchecked[:8]]
    places = ", ".join(dict.fromkeys(passage.source for passage in report.outside.evidence))
    yield from found or ["No claim that was found is left open." if report.outside.claims else ""]
    yield f"Evidence came from: {places}." if places else report.outside.explanation
    yield from map(for_readers, report.notes)


_ANSWERS: dict[Topic, Callable[[Report], Iterable[str]]] = {
    "why": _why,
    "claims": _claims,
    "sources": _sources,
    "standing": _standing,
    "other_side": _other_side,
    "confidence": _confidence,
    "summary": _summary,
    "reply": _reply,
    "examples": _examples,
    "earlier": _earlier,
    "unchecked": _unchecked,
    "thanks": lambda report: ["Ask about this report, or give me another story whenever you like."],
}
