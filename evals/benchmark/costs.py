"""Times a piece of work, and sums up what its reports say that it cost."""

import os
import platform
import resource
import sys
import time
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from dkfnd.report import Report

T = TypeVar("T")
Figures = dict[str, Any]


def timed(work: Callable[[], T]) -> tuple[T, float]:
    started = time.perf_counter()
    return work(), time.perf_counter() - started


def gigabytes(most_resident: int) -> float:
    """From `ru_maxrss`, which macOS gives in bytes and Linux in kibibytes."""
    return round(most_resident * (1 if sys.platform == "darwin" else 1024) / 1e9, 2)


def processor() -> str:
    import torch

    return f"{os.cpu_count()} cores of {platform.machine()}, {torch.backends.cpu.get_cpu_capability()}"


def costs(reports: Sequence[Report], seconds: float) -> Figures:
    """Each figure is for one item, but the peak, which is the process's so far."""
    nodes: Counter[str] = Counter()
    for report in reports:
        nodes.update(report.run.step_seconds)
    totals = {
        "seconds": seconds,
        "model_seconds": sum(report.run.model_seconds for report in reports),
        "llm_calls": sum(report.run.llm_calls for report in reports),
        "llm_tokens": sum(report.run.llm_tokens for report in reports),
    }
    return {
        "items": len(reports),
        **{name: round(total / len(reports), 4) for name, total in totals.items()},
        "node_seconds": {node: round(total / len(reports), 4) for node, total in nodes.items()},
        "peak_gigabytes": gigabytes(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss),
    }
