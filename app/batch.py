"""`dkfnd batch`: a file of items in, a report a line out."""

from collections import Counter
from collections.abc import Mapping
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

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
    reports = (_check(detector, row) for row in rows)
    # A missing model stops the run at its first item, which must not cost an earlier result.
    first = next(reports)
    verdicts: Counter[str] = Counter()
    with out.open("w" if overwrite else "x", encoding="utf-8", newline="\n") as file:
        for number, report in enumerate(chain([first], reports), start=1):
            print(report.model_dump_json(), file=file, flush=True)
            verdicts[report.verdict] += 1
            detail = report.explanation if report.verdict == "error" else f"{report.run.seconds:.1f} s"
            say(f"{number}/{len(rows)} {report.id} {report.verdict} ({detail})")
    say(f"Wrote {out}: " + ", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common()), "")


def _check(detector: "Detector", row: Row) -> Report:
    try:
        item = item_of(row)
    except InputError as error:
        return detector.unreadable(row.fields, str(error))
    return detector.check(item)
