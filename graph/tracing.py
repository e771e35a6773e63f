"""What happens around every node: its journal, its pause, and its entry in the trace."""

from collections.abc import Callable
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.runtime import Runtime

from dkfnd.graph.context import Context
from dkfnd.graph.overrides import StepsFor
from dkfnd.graph.pausing import edits_before
from dkfnd.nodes.state import Data
from dkfnd.nodes.steps import Steps
from dkfnd.tools.runtime import journal

Node = Callable[[Any, Steps], Data]

# Keys of a run's `configurable`: a `threading.Event` that ends it, and whether anyone is reading its tokens.
STOP, WATCHED = "dkfnd_stop", "dkfnd_watched"


def traced(node: Node, steps: StepsFor) -> Callable[..., Data]:
    """Binds a node to its steps, and records its time, LLM calls and notes under `trace`."""
    name = node.__name__

    def run(state: Any, config: RunnableConfig, runtime: Runtime[Context]) -> Data:
        def tell(kind: str, text: str) -> None:
            runtime.stream_writer({"type": kind, "node": name, "text": text})

        context, control = runtime.context or Context(), config.get("configurable", {})
        with journal.keeping(journal.Journal(tell, control.get(STOP), bool(control.get(WATCHED)))) as kept:
            journal.stop_if_asked()
            edits = edits_before(name, state) if name in context.pause_before else {}
            update = node({**state, **edits}, steps(context))
        return {**edits, **update, "trace": {name: kept.step().model_dump(mode="json")}}

    return run
