"""The course of a batch: read everything, check what is not yet done, try failures again, and write."""

import logging
import time
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

from dkfnd.app.batch.ledger import Ending, Ledger, Outcome, Stage, Task
from dkfnd.app.batch.outputs import Output
from dkfnd.app.commands.check import read_source
from dkfnd.app.progress import progress
from dkfnd.app.terminal import say
from dkfnd.errors import DkfndError, InputError
from dkfnd.settings import Settings
from dkfnd.tools.examples.given import BATCH_SAMPLE, open_examples
from dkfnd.tools.presenting.wording import counted, evidence_state
from dkfnd.tools.readers.lists import as_claims
from dkfnd.tools.readers.row import Row, plain_name
from dkfnd.tools.readers.rows import WHOLE_TEXT
from dkfnd.tools.readers.text import kind_of

logger = logging.getLogger(__name__)

# This many new items failing one after another is a source or a quota that is out, and no longer bad luck.
FAILURES_IN_A_ROW = 50

Check = Callable[[Iterable[Task]], Generator[Outcome, None, None]]


@dataclass(frozen=True)
class Job:
    source: Path
    outs: Sequence[Path]
    top: int | None = None
    overwrite: bool = False
    ray: str | None = None
    workers: int = 2


def run_batch(job: Job, options: Mapping[str, Any]) -> None:
    settings = Settings.of(**options)
    outputs = [Output(path, job.source, settings.examples) for path in dict.fromkeys(job.outs)]
    rows = _at_most(_items_in(job.source, settings), outputs)
    # Read once, so that a bank that changes meanwhile cannot give one run two kinds of result.
    examples = open_examples(settings.examples, settings.home, settings.layout)() if settings.examples else ()
    if job.top and not examples:
        raise InputError("--top ranks by your examples; give them with --examples.")

    from dkfnd.app.batch.signature import signature

    made_with = signature(settings, examples)
    with Ledger.open(settings.home, job.outs[0], made_with) as ledger:
        run = f"{made_with} {ledger.read(rows)} {job.top}"
        _check_input(job, ledger, settings)
        batch = ledger.sample(BATCH_SAMPLE) if settings.fake_rate == "auto" and examples else []
        for output in outputs:
            output.check(ledger, run, overwrite=job.overwrite)
        ending = ledger.ending()
        if ending and ending.summary and ending.run == run and not job.overwrite and all(map(Path.exists, job.outs)):
            say(f"Already done; pass --overwrite to check it all afresh. {ending.summary}", "")
            return
        if ending and _starts_afresh(job, ledger, ending, run, settings.search_cache_hours):
            ledger.forget_results()
        # From here on this run has work left, however it ends.
        ledger.end(run, None)

        fixed = [{**example.item.model_dump(), "label": example.label} for example in examples]
        whole = {**dict(settings), "examples": fixed or None, "columns": {}, "fake_label": (), "batch": batch}
        try:
            with ExitStack() as stack:
                check = _checker(job, whole, stack)
                if job.top:
                    _work(ledger, "examples", check)
                ledger.choose(job.top)
                _work(ledger, "full", check)
            for output in outputs:
                output.write(ledger, run, settings.preset, overwrite=job.overwrite)
        except BaseException as error:
            if not isinstance(error, InputError):
                say("Every finished result is kept. Run the same command again to go on.", "")
            raise
        _sum_up(job, ledger, run, settings)


def _items_in(source: Path, settings: Settings) -> Iterator[Row]:
    """A text that is given to a batch is most likely a list."""
    rows = read_source(source, settings.columns)
    first = list(islice(rows, 1))
    if first and first[0].place == WHOLE_TEXT and kind_of(source) in ("", ".txt"):
        return iter(as_claims(first[0].fields.get("text", ""), str(source)) or first)
    return chain(first, rows)


def _at_most(rows: Iterator[Row], outputs: Sequence[Output]) -> Iterator[Row]:
    for count, row in enumerate(rows, start=1):
        for output in outputs:
            output.check_rows(count)
        yield row


def _starts_afresh(job: Job, ledger: Ledger, ending: Ending, run: str, hours: float) -> bool:
    """A run with work left always goes on. Otherwise results last as long as searches do, and not against a wish."""
    if ending.run == run and not ending.summary:
        return False
    asked = job.overwrite or (ledger.wrote_at(job.outs[0]) and not job.outs[0].exists())
    return (ending.run == run and asked) or time.time() - ending.at > hours * 3600


def _check_input(job: Job, ledger: Ledger, settings: Settings) -> None:
    if not ledger.rows:
        raise InputError(f"{job.source} holds no items; give it one a row.")
    present = set(map(plain_name, ledger.columns))
    for field, name in settings.columns.items():
        if field.lower() != "label" and plain_name(name) not in present:
            # The name may be meant for the examples' file.
            if not (settings.examples and settings.examples.is_file()):
                raise InputError(f"{job.source} has no column {name!r}; check --column.")
            logger.warning("%s has no column %r, so its %s is sought under the usual names.", job.source, name, field)


def _checker(job: Job, options: Mapping[str, Any], stack: ExitStack) -> Check:
    from dkfnd.app.batch.checking import check_tasks
    from dkfnd.graph.detector import Detector

    # Made even for a cluster, so that a bad setting is refused here.
    detector = Detector(**options)
    if job.ray is None:
        return partial(check_tasks, detector)

    from dkfnd.app.batch.cluster import check_on_ray, connected
    from dkfnd.tools.search.choice import is_folder

    folders = [str(Path(name).expanduser().resolve()) if is_folder(name) else name for name in options["search"] or ()]
    stack.enter_context(connected(job.ray, job.workers))
    anywhere = {**options, "search": folders or options["search"], "kg": options["kg"] and options["kg"].resolve()}
    return partial(check_on_ray, anywhere, job.workers)


def _work(ledger: Ledger, stage: Stage, check: Check) -> None:
    """New items come first, so that every run gets further than the last."""
    for again in (False, True):
        if not (numbers := ledger.waiting(stage, again=again)):
            continue
        doing = "Trying again" if again else "Ranking" if stage == "examples" else "Checking"
        tasks = (ledger.task(number, stage) for number in numbers)
        with progress(doing, len(numbers)) as advance, closing(check(tasks)) as outcomes:
            for failures, outcome in _with_failures_in_a_row(outcomes):
                ledger.record(outcome)
                advance()
                if failures >= FAILURES_IN_A_ROW and again:
                    break
                if failures >= FAILURES_IN_A_ROW:
                    cause = " ".join(outcome.report.notes[:2]) or outcome.report.explanation
                    raise DkfndError(f"Stopped, as {failures} items in a row failed. {cause}")


def _with_failures_in_a_row(outcomes: Iterable[Outcome]) -> Iterator[tuple[int, Outcome]]:
    """A link that is down says nothing of the next one, so only items that were checked count."""
    failures = 0
    for outcome in outcomes:
        if outcome.report.run.step_seconds:
            failures = failures + 1 if outcome.report.run.incomplete else 0
        yield failures, outcome


def _sum_up(job: Job, ledger: Ledger, run: str, settings: Settings) -> None:
    counts: Counter[str] = Counter()
    share = None
    for result in ledger.results(settings.preset):
        share = share or result.report.inside.fake_rate
        counts.update([result.report.verdict, evidence_state(result.report), *["again"] * result.report.run.incomplete])
    verdicts = ", ".join(f"{counts[verdict]:,} {verdict}" for verdict in ("fake", "real", "unverified", "error"))
    summary = f"{counted(ledger.rows, 'item')}: {verdicts}."
    summary += "".join(
        f" Evidence {state} for {counts[state]:,}." for state in ("not sought", "failed") if counts[state]
    )
    if settings.fake_rate == "auto" and share:
        summary += f" The share of fakes was taken to be {share:.0%}."
    say(f"Wrote {', '.join(map(str, job.outs))}. {summary}", "")
    if counts["again"]:
        say(f"{counts['again']:,} met a failure that may pass. Run the same command to try only those again.", "yellow")
    ledger.end(run, None if counts["again"] else summary)
