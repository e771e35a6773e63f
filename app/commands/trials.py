"""`dkfnd doctor --live`: claims with known answers, through the models and then through each source by itself."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any, Literal

from dkfnd.graph.presets.choice import preset_of
from dkfnd.report import Report
from dkfnd.settings import Settings
from dkfnd.tools.search.choice import SERVICES

Told = tuple[Literal["ready", "missing", "broken"], str]

# Each with its verdict, and a passage that settles it.
_KNOWN = (
    ("Marie Curie won a Nobel Prize.", "real", "Marie Curie was awarded the Nobel Prize in Physics in 1903."),
    ("Barack Obama was born in Kenya.", "fake", "Barack Obama was born in Honolulu, Hawaii."),
)


def trials(options: Mapping[str, Any]) -> Iterator[tuple[str, Callable[[], Told]]]:
    """A corpus and the archive need not know these claims, so only services are tried."""
    settings = Settings.of(**options)
    named = preset_of(settings).defaults.search if settings.search is None else settings.search
    yield "live models", partial(_trial, options, "none")
    yield from ((f"live {name}", partial(_trial, options, name)) for name in named if name.lower() in SERVICES)


def _trial(options: Mapping[str, Any], source: str) -> Told:
    from dkfnd.graph.detector import Detector

    detector = Detector(**{**options, "search": source, "search_cache_hours": 0})
    checked = [
        (detector.check({"text": claim, "evidence": [passage] * (source == "none")}), claim, verdict)
        for claim, verdict, passage in _KNOWN
    ]
    for report, claim, verdict in checked:
        if report.outside.verdict == "error" or report.run.incomplete:
            return "broken", _cause(report)
        if report.outside.verdict not in (verdict, "unverified"):
            return "broken", f"“{claim}” came out {report.outside.verdict}. {report.outside.explanation}"
    if not any(report.outside.evidence for report, *_ in checked):
        return "broken", f"It gave nothing on well-known claims. {' '.join(checked[0][0].notes)}".strip()
    right = sum(report.outside.verdict == verdict for report, _, verdict in checked)
    seconds = sum(report.run.seconds for report, *_ in checked)
    told = f"{right} of {len(checked)} known claims were settled, none wrongly, in {seconds:.0f} s."
    return "ready" if right else "missing", told


def _cause(report: Report) -> str:
    return report.outside.explanation if report.outside.verdict == "error" else " ".join(report.notes)
