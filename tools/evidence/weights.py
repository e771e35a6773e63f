"""How the entailment model's scores and the LLM's become one probability. `dkfnd.evals.calibrate` fits it."""

import math
from collections.abc import Sequence
from importlib.resources import files
from typing import Self

from dkfnd.report import Value


class Weights(Value):
    """Two logistic regressions, each with its intercept last, and the models whose scores they were fitted on.

    The second takes the log odds of the first, and the LLM's.
    """

    entailment: str
    reranker: str
    llm: str
    alone: tuple[float, ...]
    with_llm: tuple[float, ...]

    @classmethod
    def bundled(cls) -> Self:
        return cls.model_validate_json(files("dkfnd.tools.evidence").joinpath("weights.json").read_bytes())

    def p_fake(self, features: Sequence[float], llm_odds: float | None = None) -> float:
        """As if true and false claims were equally common."""
        log_odds = _weighted(self.alone, features)
        if llm_odds is not None:
            log_odds = _weighted(self.with_llm, [log_odds, llm_odds])
        return round((1 + math.tanh(log_odds / 2)) / 2, 4)


def _weighted(weights: Sequence[float], values: Sequence[float]) -> float:
    return sum(weight * value for weight, value in zip(weights, [*values, 1], strict=True))
