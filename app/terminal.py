"""Progress on standard error, and reports for a person to read. Users' text is never markup or control codes."""

import re

from rich.console import Console, Group
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from dkfnd.event import Event
from dkfnd.report import Inside, JudgedEvidence, Opinion, Report
from dkfnd.tools.presenting.wording import (
    ADVICE,
    BASES,
    FINDINGS,
    REASONS,
    about_a_check,
    as_checked,
    chance_in_words,
    counted,
    remarks_on,
    shown_as,
    worth_showing,
)

stdout = Console(markup=False, highlight=False, emoji=False)
stderr = Console(stderr=True, markup=False, highlight=False, emoji=False)

_COLOURS = {"fake": "red", "real": "green", "unverified": "yellow", "error": "magenta"}
_OF_A_RESEMBLANCE = "blue"
_FINDING_COLOURS = {"refuted": "red", "supported": "green", "not_enough": "yellow"}
_CONTROL_CODES = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")


def plain(text: str, style: str = "") -> Text:
    return Text(_CONTROL_CODES.sub(" ", text), style=style)


def say(message: str, style: str = "dim") -> None:
    stderr.print(plain(message, style), soft_wrap=True)


class LiveEvents:
    """Prints each event of a check as it comes. Models say for themselves that they are loading."""

    def __init__(self) -> None:
        self.shows_tokens = stderr.is_terminal
        self._writing: str | None = None

    def __call__(self, event: Event) -> None:
        if event.type == "token" and self.shows_tokens:
            if self._writing != event.node:
                self._end_line()
                stderr.print(plain(f"  {event.node}: ", "dim"), end="")
                self._writing = event.node
            stderr.print(plain(event.text or "", "italic"), end="", soft_wrap=True)
        elif lines := _told(event):
            self._end_line()
            for line in lines:
                say(f"  {event.node}: {line}")
        elif event.type == "report":
            self._end_line()

    def _end_line(self) -> None:
        if self._writing:
            stderr.print()
        self._writing = None


def _told(event: Event) -> list[str]:
    if opinion := event.inside or event.outside or event.arbiter:
        return ["looks " * (event.inside is not None and opinion.decided) + opinion.verdict + _chance(opinion.p_fake)]
    if event.concepts:
        return [", ".join(event.concepts), *(f"claim “{claim.statement[:200]}”" for claim in event.claims or ())]
    if event.examples:
        return [f"kept {counted(len(event.examples), 'example')}"]
    sources = dict.fromkeys(passage.title[:40] or passage.source for passage in event.evidence or ())
    return [f"kept {counted(len(event.evidence or ()), 'passage')}, from {'; '.join(sources)}"] if sources else []


def show_report(report: Report) -> None:
    table = Table.grid(padding=(1, 2))
    table.add_column(style="bold", no_wrap=True)
    table.add_column(overflow="fold")
    reason = f". {REASONS[report.reason]}" if report.reason else ""
    failed = ". The search for evidence failed" * (report.outside.verdict == "error" != report.verdict)
    headline = _headline(report).append(f", {BASES[report.basis]}{reason}{failed}")
    if checks := worth_showing(report.earlier_checks):
        lines = (f"• “{check.claim}” ({about_a_check(check)}) {check.url}" for check in checks)
        table.add_row("Checked before", Group(*map(plain, lines)))
    table.add_row("Verdict", Group(headline, plain(report.explanation)))
    table.add_row("Concepts", plain(", ".join(report.concepts)))
    examples = [plain(f"• {example.label}: {example.excerpt}", "dim") for example in report.inside.examples]
    table.add_row("Examples", Group(*_side(report.inside, report), *examples))
    table.add_row("Evidence", Group(*_side(report.outside, report), *_evidence(report)))
    if report.notes:
        table.add_row("Notes", Group(*(plain(f"• {note}", "dim") for note in report.notes)))
    if report.verdict == "unverified" and not ADVICE.search(report.explanation):
        table.add_row("Next", plain("Name other sources with --search, or give labelled examples with --examples."))
    run = report.run
    cost = plain(f"{run.preset} preset, {run.llm_calls} LLM calls, {run.seconds:.1f} s")
    stdout.print(
        Panel(
            table, title=plain(report.id), subtitle=cost, border_style=_COLOURS.get(shown_as(report), _OF_A_RESEMBLANCE)
        )
    )


def _headline(opinion: Opinion | Report) -> Text:
    shown: str = shown_as(opinion) if isinstance(opinion, Report) else opinion.verdict
    shown = f"looks_{shown}" if isinstance(opinion, Inside) and opinion.decided else shown
    headline = Text().append(shown.replace("_", " ").upper(), style=f"bold {_COLOURS.get(shown, _OF_A_RESEMBLANCE)}")
    return headline.append(_chance(opinion.p_fake))


def _chance(p_fake: float | None) -> str:
    return "" if p_fake is None else f" ({chance_in_words(p_fake)})"


def _side(side: Opinion, report: Report) -> list[Text]:
    repeated = side.explanation in report.explanation
    return [_headline(side)] if repeated else [_headline(side), plain(side.explanation)]


def _evidence(report: Report) -> list[Text]:
    lines, read = [], [passage for passage in report.outside.evidence if not passage.rating]
    for number, claim in enumerate(report.outside.claims):
        lines.append(
            Text().append(f"{FINDINGS[claim.stance]}: ", _FINDING_COLOURS[claim.stance]) + plain(as_checked(claim))
        )
        nearest = [passage for passage in read if passage.claim == number][:1]
        lines += [_passage(passage) for passage in claim.evidence or nearest if passage.quote not in report.explanation]
    return lines or list(map(_passage, read))


def _passage(passage: JudgedEvidence) -> Text:
    quote = passage.quote if len(passage.quote) <= 320 else passage.quote[:320].rsplit(" ", 1)[0] + " …"
    score = None if passage.score is None else f"graph score {passage.score:.1f}"
    origin = ", ".join(filter(None, [passage.title, passage.url or passage.source, *remarks_on(passage), score]))
    return plain(f"• “{quote}” ({origin})", "dim")
