"""`dkfnd eval`: an experiment, its progress, and its tables and plots."""

import json
import logging
import sys
from collections.abc import Mapping
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from dkfnd.app.progress import progress
from dkfnd.app.terminal import say
from dkfnd.evals.experiment import Experiment, Plan
from dkfnd.evals.tables import markdown
from dkfnd.tools.storage.folders import FolderFormat

FORMAT = FolderFormat("result", 1, "dkfnd eval", ("results.json", "results.md", "score_by_k.png", "reliability.png"))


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
    for package in ("resemblance", "paper"):
        logging.getLogger(f"dkfnd.tools.{package}").setLevel(logging.WARNING)
    with progress("Evaluating", experiment.size, 30) as advance:
        return experiment.run(advance)
