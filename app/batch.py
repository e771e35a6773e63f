"""`dkfnd batch`: a file of items in, a report a line out."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any
from uuid import uuid4

from dkfnd.app.terminal import say
from dkfnd.errors import InputError
from dkfnd.report import Report
from dkfnd.tools.readers.items import item_of
from dkfnd.tools.readers.rows import Row, read_rows

if TYPE_CHECKING:
    from dkfnd.graph.detector import Detector


def run_batch(source: Path, out: Path, options: Mapping[str, Any], *, overwrite: bool) -> None:
    rows = list(read_rows(source))
    if not rows:
        raise InputError(f"{source} holds no items; give it one a row.")
    if out.suffix.lower() != ".jsonl":
        raise InputError("Reports are written as JSON Lines; give --out a name that ends in .jsonl.")
    if out.exists() and out.samefile(source):
        raise InputError("--out names the input file; choose another.")
    if out.exists() and not overwrite:
        raise InputError(f"{out} already exists; pass --overwrite or choose another --out.")
    out.parent.mkdir(parents=True, exist_ok=True)

    from dkfnd.graph.detector import Detector

    detector = Detector(**options)
    verdicts: Counter[str] = Counter()
    # A run that stops early must cost neither an earlier result nor the reports that it did finish.
    partial = out.with_name(f"{out.stem}.partial-{uuid4().hex[:6]}.jsonl")
    try:
        with partial.open("x", encoding="utf-8", newline="\n") as file:
            for number, row in enumerate(rows, start=1):
                report = _check(detector, row)
                print(report.model_dump_json(), file=file, flush=True)
                verdicts[report.verdict] += 1
                detail = report.explanation if report.verdict == "error" else f"{report.run.seconds:.1f} s"
                say(f"{number}/{len(rows)} {report.id} {report.verdict} ({detail})")
    except BaseException:
        if verdicts:
            say(f"The {verdicts.total()} reports finished so far are in {partial}.", "")
        else:
            partial.unlink(missing_ok=True)
        raise
    partial.replace(out)
    say(f"Wrote {out}: " + ", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common()), "")


def _check(detector: "Detector", row: Row) -> Report:
    try:
        item = item_of(row)
    except InputError as error:
        return detector.unreadable(row.fields, str(error))
    return detector.check(item)
