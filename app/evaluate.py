"""`dkfnd eval`: an experiment, its progress, and its tables and plots."""

import json
import logging
import sys
import time
from collections.abc import Mapping
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from rich.progress import MofNCompleteColumn, Progress

from dkfnd.app.terminal import say, stderr
from dkfnd.evals.experiment import Experiment, Plan
from dkfnd.evals.tables import markdown
from dkfnd.tools.folders import FolderFormat

FORMAT = FolderFormat("result", 1, "dkfnd eval", ("results.json", "results.md", "score_by_k.png", "reliability.png"))
_SECONDS_BETWEEN_LINES = 30


def run_eval(plan: Plan, options: Mapping[str, Any], *, out: Path | None, overwrite: bool, as_json: bool) -> None:
    experiment = Experiment(plan, options)
    with FORMAT.writing(out, overwrite=overwrite) if out else nullcontext() as draft:
        results = _run(experiment)
        as_text = {"results.json": json.dumps(results, indent=2) + "\n", "results.md": markdown(results)}
        sys.stdout.buffer.write(as_text["results.json" if as_json else "results.md"].encode())
        sys.stdout.flush()
        if draft:
            from dkfnd.evals.plots import plot_reliability, plot_scores

            for name, text in as_text.items():
                (draft / name).write_text(text, encoding="utf-8")
            plot_scores(results, draft / "score_by_k.png")
            plot_reliability(results, draft / "reliability.png")
            FORMAT.write_manifest(draft, {"models": results["record"]["models"]})
    if out:
        say(f"Wrote tables and plots to {out}.", "")


def _run(experiment: Experiment) -> dict[str, Any]:
    # Each draw would announce each of its examples again.
    logging.getLogger("dkfnd.tools.examples").setLevel(logging.WARNING)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=stderr, refresh_per_second=2, redirect_stdout=False) as bar:
        task = bar.add_task("Evaluating", total=experiment.size)
        last_line = time.monotonic()

        def advance() -> None:
            nonlocal last_line
            bar.advance(task)
            # A bar is not drawn in a log file.
            if not stderr.is_terminal and time.monotonic() - last_line > _SECONDS_BETWEEN_LINES:
                last_line = time.monotonic()
                say(f"{bar.tasks[0].completed:.0f}/{experiment.size} predictions")

        return experiment.run(advance)
