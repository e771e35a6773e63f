"""A report in few tokens, for a model to read."""

from typing import Any

from dkfnd.report import JudgedClaim, Report
from dkfnd.tools.presenting.wording import as_checked, worth_showing
from dkfnd.tools.text.passages import opening

_QUOTED = 2


def as_brief(report: Report) -> dict[str, Any]:
    checks = worth_showing(report.earlier_checks)[:_QUOTED]
    brief = {
        **report.model_dump(include={"verdict", "reason", "p_fake", "basis"}),
        "explanation": opening(report.explanation, 900),
        "earlier_checks": [one.model_dump(exclude={"score", "summary"}, exclude_defaults=True) for one in checks],
        "claims": [_claim(claim) for claim in report.outside.claims],
        "sentences_not_checked": len(report.outside.unchecked),
        "incomplete": report.run.incomplete,
    }
    return {key: value for key, value in brief.items() if value or key == "p_fake"}


def _claim(claim: JudgedClaim) -> dict[str, Any]:
    quotations = [
        {"quote": opening(one.quote, 300), "stance": one.stance, "source": one.url or one.title or one.source}
        for one in claim.evidence[:_QUOTED]
        if not one.rating
    ]
    return {"claim": as_checked(claim), "finding": claim.stance, "quotations": quotations}
