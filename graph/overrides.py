"""The steps of one run, which its context may change."""

import json
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from dkfnd.graph.context import Context
from dkfnd.graph.presets.choice import steps_for
from dkfnd.nodes.steps import Steps

StepsFor = Callable[[Context], Steps]


def with_overrides(usual: Steps, options: dict[str, Any]) -> StepsFor:
    """A run's context overrides the options."""
    build = lru_cache(8)(lambda overrides: steps_for(**{**options, **json.loads(overrides)}))
    return lambda context: build(json.dumps(context.overrides())) if context.overrides() else usual
