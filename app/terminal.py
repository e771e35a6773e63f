"""Progress on standard error, and reports for a person to read. Users' text is never markup or control codes."""

import re

from rich.console import Console, Group
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from dkfnd.report import JudgedEvidence, Opinion, Report

stdout = Console(markup=False, highlight=False, emoji=False)
stderr = Console(stderr=True, markup=False, highlight=False, emoji=False)

_COLOURS = {"fake": "red", "real": "green", "unverified": "yellow", "error": "magenta"}
_BASES = {
    "examples": "rests on your examples",
    "evidence": "rests on the evidence",
    "both": "rests on your examples and the evidence",
    "none": "no verdict",
}
_CONTROL_CODES = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")


def plain(text: str, style: str = "") -> Text:
    return Text(_CONTROL_CODES.sub(" ", text), style=style)


def say(message: str, style: str = "dim") -> None:
    stderr.print(plain(message, style), soft_wrap=True)


def show_report(report: Report) -> None:
    table = Table.grid(padding=(1, 2))
    table.add_column(style="bold", no_wrap=True)
    table.add_column(overflow="fold")
    table.add_row("Verdict", Group(_headline(report).append(f", {_BASES[report.basis]}"), plain(report.explanation)))
    table.add_row("Concepts", plain(", ".join(report.concepts)))
    examples = [plain(f"• {example.label}: {example.excerpt}", "dim") for example in report.inside.examples]
    table.add_row("Examples", Group(*_side(report.inside, report), *examples))
    table.add_row("Evidence", Group(*_side(report.outside, report), *map(_passage, report.outside.evidence)))
    if report.notes:
        table.add_row("Notes", Group(*(plain(f"• {note}", "dim") for note in report.notes)))
    run = report.run
    cost = plain(f"{run.preset} preset, {run.llm_calls} LLM calls, {run.seconds:.1f} s")
    stdout.print(Panel(table, title=plain(report.id), subtitle=cost, border_style=_COLOURS[report.verdict]))


def _headline(opinion: Opinion | Report) -> Text:
    headline = Text().append(opinion.verdict.upper(), style=f"bold {_COLOURS[opinion.verdict]}")
    return headline if opinion.p_fake is None else headline.append(f" (p_fake {opinion.p_fake:.2f})")


def _side(side: Opinion, report: Report) -> list[Text]:
    repeated = side.explanation in report.explanation
    return [_headline(side)] if repeated else [_headline(side), plain(side.explanation)]


def _passage(passage: JudgedEvidence) -> Text:
    quote = passage.quote if len(passage.quote) <= 320 else passage.quote[:320].rsplit(" ", 1)[0] + " …"
    score = None if passage.score is None else f"graph score {passage.score:.1f}"
    origin = ", ".join(filter(None, [passage.title, passage.url or passage.source, passage.date, score]))
    return plain(f"• “{quote}” ({origin})", "dim")
