"""Results as pictures: score against K, and reliability."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure


def plot_scores(results: Mapping[str, Any], path: Path) -> None:
    rows = results["results"]
    ks = list(dict.fromkeys(row["k"] for row in rows))
    figure = Figure(figsize=(10, 4), layout="constrained")
    for position, (score, title) in enumerate([("accuracy", "Accuracy"), ("f1_fake", "F1 on the fake class")]):
        axes = figure.add_subplot(1, 2, position + 1, title=title, xlabel="Examples of each class (K)", ylabel="%")
        for variant in dict.fromkeys(row["variant"] for row in rows):
            own = [row for row in rows if row["variant"] == variant]
            places = [ks.index(row["k"]) for row in own]
            (line,) = axes.plot(places, [100 * row[score] for row in own], marker="o", label=variant)
            low, high = ([100 * row["intervals"][score][end] for row in own] for end in (0, 1))
            axes.vlines(places, low, high, color=line.get_color(), alpha=0.25, linewidth=5)
        for (name, by_k), style in zip(results["paper"].items(), (":", "--"), strict=False):
            if shown := [k for k in ks if k in by_k]:
                values = [by_k[k][position] for k in shown]
                label = f"Paper: {name} (its own split)"
                axes.plot([ks.index(k) for k in shown], values, style, color="grey", marker="x", label=label)
        axes.set_xticks(range(len(ks)), map(str, ks))
        axes.grid(alpha=0.2)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside right center", frameon=False)
    figure.savefig(path, dpi=130)


def plot_reliability(results: Mapping[str, Any], path: Path) -> None:
    figure = Figure(figsize=(7, 4.5), layout="constrained")
    axes = figure.add_subplot(title="Reliability", xlabel="Stated p_fake", ylabel="Share that are fake", aspect=1)
    axes.plot([0, 1], [0, 1], "--", color="grey", label="perfectly calibrated")
    for row in results["results"]:
        if row["reliability"]:
            said, seen, counts = zip(*row["reliability"], strict=True)
            (line,) = axes.plot(said, seen, linewidth=1, label=f"{row['variant']}, K={row['k']}")
            axes.scatter(said, seen, [8 + 300 * count / sum(counts) for count in counts], color=line.get_color())
    figure.legend(loc="outside right center", frameon=False)
    figure.savefig(path, dpi=130)
