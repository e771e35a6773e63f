"""Section 4.4.3: where the branches join."""

from typing import Literal

from dkfnd.nodes.state import Data, State
from dkfnd.nodes.steps import Steps


def compare(state: State, steps: Steps) -> Data:
    return {"conflict": {state["inside"]["verdict"], state["outside"]["verdict"]} == {"fake", "real"}}


def after_compare(state: State) -> Literal["integrated_determine", "report"]:
    return "integrated_determine" if state["conflict"] else "report"
