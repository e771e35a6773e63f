"""One HTML file that needs nothing else: the likeliest fakes first, with the repeats of a claim under one entry."""

import base64
import hashlib
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from importlib.resources import files
from typing import BinaryIO, NamedTuple

from markupsafe import Markup

from dkfnd.app.batch.ledger import Result
from dkfnd.report import Report
from dkfnd.tools.presenting.wording import (
    BASES,
    FINDINGS,
    REASONS,
    RIGHT_TO_LEFT,
    about_a_check,
    chance_in_words,
    evidence_state,
    for_readers,
    is_web_link,
    remarks_on,
    shown_as,
    sides_of,
    worth_showing,
)
from dkfnd.tools.text.stories import story_key

VERDICTS = ("fake", "unverified", "real", "error")
_SHOWN = 1500


class _Entry(NamedTuple):
    """`words` is what the filter searches: the item and the user's own cells."""

    result: Result
    report: Report
    text: str
    cells: dict[str, str]
    words: str


def _entry(result: Result) -> _Entry:
    text = result.item.article if result.item else ""
    cells = {str(name): str(cell) for name, cell in result.cells.items() if cell not in (None, "", [])}
    cells = {name: cell for name, cell in cells.items() if name != "evidence" and not _is_part_of(cell, text)}
    cells |= {f"{name} (link)": link for name, link in result.links.items()}
    words = dict.fromkeys(" ".join([text, result.report.url, *cells.values()]).split())
    return _Entry(result, result.report, text[:_SHOWN], cells, " ".join(words))


def _isolated(text: str) -> Markup:
    parts = enumerate(RIGHT_TO_LEFT.split(text))
    return Markup().join(Markup("<bdi>{}</bdi>").format(part) if at % 2 else part for at, part in parts)


def _is_part_of(cell: str, text: str) -> bool:
    return len(cell) > 20 and cell.strip()[:200] in text


def _grouped(entries: Sequence[_Entry]) -> list[list[_Entry]]:
    """Those with the same words; and those with the same claims or earlier check, if their verdicts agree."""
    groups: list[list[_Entry]] = []
    homes: dict[Hashable, list[_Entry]] = {}
    for entry in entries:
        report, item = entry.report, entry.result.item
        claims = sorted((story_key(one.statement), one.denied) for one in report.outside.claims if one.must_hold)
        rated = [(one.claim, one.url) for one in report.earlier_checks if report.reason == "fact_checked"]
        keys = [
            story_key(item.article) if item else "",
            *((report.verdict, *same) for same in (claims, rated[:1]) if same),
        ]
        if (home := next((homes[key] for key in keys if key in homes), None)) is None:
            groups.append(home := [])
        home.append(entry)
        homes |= {key: home for key in keys if key and key not in homes}
    return groups


def write_queue(file: BinaryIO, results: Iterable[Result], columns: Sequence[str]) -> None:
    from jinja2 import Environment, PackageLoader, StrictUndefined

    entries = sorted(map(_entry, results), key=lambda entry: _urgency(entry.report))
    # A copy that was checked speaks for those that were only ranked.
    groups = [
        sorted(group, key=lambda entry: entry.report.outside.reason == "not_sought") for group in _grouped(entries)
    ]
    groups.sort(key=lambda group: _urgency(group[0].report))
    style = files("dkfnd.app.server").joinpath("page/report.css").read_text(encoding="utf-8")
    script = files("dkfnd.app.batch").joinpath("queue.js").read_text(encoding="utf-8")
    pages = Environment(
        loader=PackageLoader("dkfnd.app.batch", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters["isolated"] = _isolated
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
        evidence_state=evidence_state,
        for_readers=for_readers,
        shown_as=shown_as,
        sides_of=sides_of,
        states=Counter(evidence_state(entry.report) for entry in entries),
        about_a_check=about_a_check,
        worth_showing=worth_showing,
        chance=chance_in_words,
        is_web_link=is_web_link,
    ).dump(file, "utf-8")


def _urgency(report: Report) -> tuple[int, float]:
    return VERDICTS.index(report.verdict), -(0.5 if report.p_fake is None else report.p_fake)
