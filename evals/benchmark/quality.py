"""The row that asks what speed costs in the LLM's answers. Its items come with evidence."""

import statistics
from collections.abc import Sequence

from dkfnd.evals.benchmark.costs import Figures
from dkfnd.graph.detector import Detector
from dkfnd.item import NewsItem


def agreement(items: Sequence[NewsItem], options: Figures) -> Figures:
    """How often the paper's determination prompt gets one verdict in integers and in floats."""
    llm = Detector(**options).parts.llm.name
    greedy = {"preset": "paper", "llm": llm, "search": "none", "temperature": 0, "max_new_tokens": 8}
    fast, exact = (Detector(**greedy, int8=int8).check_many(items) for int8 in (True, False))
    same = sum(one.verdict == other.verdict for one, other in zip(fast, exact, strict=True))
    gaps = [abs((one.p_fake or 0) - (other.p_fake or 0)) for one, other in zip(fast, exact, strict=True)]
    called_fake = sum(report.verdict == "fake" for report in exact)
    return {"items": len(items), "same": same, "called_fake": called_fake, "mean_gap_in_p": statistics.fmean(gaps)}
