"""Results as Markdown."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from dkfnd.evals.metrics import VERDICTS

_SCORE_COLUMNS = (
    *("Variant", "K", "Draws", "Accuracy", "F1 fake", "F1 macro", "Balanced", "AUC"),
    *("Calibration error", "Coverage", "Right when answered"),
)


def markdown(results: Mapping[str, Any]) -> str:
    test, rows, record = results["test"], results["results"], results["record"]
    sections = [
        f"{test['fake'] + test['real']} test items ({test['fake']} fake), preset `{record['settings']['preset']}`. "
        "Scores are means over draws, in percent. An item without a verdict counts as wrong.",
        "## Accuracy / F1 on the fake class",
        _headline(rows, results["paper"]),
        "## Scores, with 95% intervals over test items",
        _table(_SCORE_COLUMNS, map(_scores, rows)),
        "## Counts of label → verdict, summed over draws",
        _table(
            ["Variant", "K", *(f"{label} → {verdict}" for label in ("fake", "real") for verdict in VERDICTS)],
            ([row["variant"], row["k"], *(n for by in row["confusion"].values() for n in by.values())] for row in rows),
        ),
    ]
    if record["settings"]["fake_rate"] == "auto" and (shares := [row for row in rows if row["fake_rate"]]):
        estimates = ([row["variant"], row["k"], f"{row['fake_rate']:.1%}"] for row in shares)
        sections += ["## The share of fakes, as estimated", _table(["Variant", "K", "Share"], estimates)]
    if results["comparisons"]:
        pairs = (
            [pair["k"], pair["variant"], pair["against"], f"{100 * pair['difference']:+.1f}", f"{pair['p_value']:.4f}"]
            for pair in results["comparisons"]
        )
        sections += ["## Paired tests", _table(["K", "Variant", "Against", "Accuracy difference", "p"], pairs)]
    models = ", ".join(f"{role} `{name}`" for role, name in record["models"].items()) or "none"
    version = f"dkfnd {record['packages']['dkfnd']}, commit {record['commit'] or 'unknown'}"
    sections.append(f"Measured with {version}, on {record['date']}. Models: {models}.")
    return "\n\n".join(sections) + "\n"


def _headline(rows: Sequence[Mapping[str, Any]], paper: Mapping[str, Mapping[int, tuple[float, float]]]) -> str:
    ks = list(dict.fromkeys(row["k"] for row in rows))
    cells: dict[str, dict[Any, tuple[float, float]]] = {}
    for row in rows:
        cells.setdefault(row["variant"], {})[row["k"]] = (100 * row["accuracy"], 100 * row["f1_fake"])
    cells |= {f"Paper: {name}": dict(by_k) for name, by_k in paper.items() if any(k in by_k for k in ks)}
    table = _table(
        ["", *(f"K={k}" for k in ks)],
        (
            [name, *("{:.1f} / {:.1f}".format(*by_k[k]) if k in by_k else "" for k in ks)]
            for name, by_k in cells.items()
        ),
    )
    if any(name.startswith("Paper") for name in cells):
        table += "\n\nThe paper's rows are on its own unpublished split, with tweets and live Google results."
    return table


def _scores(row: Mapping[str, Any]) -> list[object]:
    def percent(name: str) -> str:
        if row[name] is None:
            return "–"
        ends = row["intervals"].get(name)
        return f"{100 * row[name]:.1f}" + (f" ({100 * ends[0]:.1f}–{100 * ends[1]:.1f})" if ends else "")

    error = "–" if row["calibration_error"] is None else f"{row['calibration_error']:.3f}"
    scores = map(percent, ("accuracy", "f1_fake", "f1_macro", "balanced_accuracy", "auc"))
    return [
        row["variant"],
        row["k"],
        row["draws"],
        *scores,
        error,
        percent("coverage"),
        percent("accuracy_when_answered"),
    ]


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return "\n".join("| " + " | ".join(map(str, row)) + " |" for row in [header, ["---"] * len(header), *rows])
