"""What a preset is."""

from collections.abc import Callable
from dataclasses import dataclass

from dkfnd.graph.parts import Defaults, Parts
from dkfnd.nodes.steps import Steps
from dkfnd.settings import Settings
from dkfnd.tools.examples.given import Examples


@dataclass(frozen=True)
class Preset:
    """`own_models` names, by role, the models that no other preset has.

    An inside that `decides_from_neighbours` reads only the few examples that it retrieved, and not the whole bank.
    """

    defaults: Defaults
    steps: Callable[[Parts, Examples | None], Steps]
    own_models: Callable[[Settings], dict[str, str]] = lambda settings: {}
    decides_from_neighbours: bool = False
    uses_a_local_llm: bool = False
