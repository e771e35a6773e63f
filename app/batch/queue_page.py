"""One HTML file that needs nothing else: the likeliest fakes first, with near-duplicates under one entry."""

import base64
import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence
from importlib.resources import files
from typing import BinaryIO, NamedTuple

from dkfnd.app.batch.ledger import Result
from dkfnd.report import Report
from dkfnd.tools.presenting.wording import (
    BASES,
    FINDINGS,
    REASONS,
    about_a_check,
    chance_in_words,
    is_web_link,
    remarks_on,
    worth_showing,
)
from dkfnd.tools.text.near_duplicates import near_duplicates

VERDICTS = ("fake", "unverified", "real", "error")
_SHOWN = 1500


class _Entry(NamedTuple):
    number: int
    report: Report
    text: str


def write_queue(file: BinaryIO, results: Iterable[Result], columns: Sequence[str]) -> None:
    from jinja2 import Environment, PackageLoader, StrictUndefined

    entries = [
        _Entry(number, result.report, result.item.article[:_SHOWN] if result.item else "")
        for number, result in enumerate(results, start=1)
    ]
    entries.sort(key=lambda entry: _urgency(entry.report))
    groups = [[entries[position] for position in group] for group in near_duplicates(entry.text for entry in entries)]
    style = files("dkfnd.app.server").joinpath("page/report.css").read_text(encoding="utf-8")
    script = files("dkfnd.app.batch").joinpath("queue.js").read_text(encoding="utf-8")
    pages = Environment(
        loader=PackageLoader("dkfnd.app.batch", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    counts = Counter(entry.report.verdict for entry in entries)
    pages.get_template("queue.jinja").stream(
        groups=groups,
        total=len(entries),
        counts={verdict: counts[verdict] for verdict in VERDICTS},  # type: ignore[index]
        style=style,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        shown=_SHOWN,
        bases=BASES,
        findings=FINDINGS,
        reasons=REASONS,
        remarks_on=remarks_on,
        about_a_check=about_a_check,
        worth_showing=worth_showing,
        chance=chance_in_words,
        is_web_link=is_web_link,
    ).dump(file, "utf-8")


def _urgency(report: Report) -> tuple[int, float]:
    return VERDICTS.index(report.verdict), -(0.5 if report.p_fake is None else report.p_fake)
