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

        context, control = _context_of(state, runtime.context), config.get("configurable", {})
        kept_context = {} if "context" in state else {"context": context.model_dump(exclude_defaults=True)}
        with journal.keeping(journal.Journal(tell, control.get(STOP), bool(control.get(WATCHED)))) as kept:
            journal.stop_if_asked()
            edits = edits_before(name, state) if name in context.pause_before else {}
            update = node({**state, **edits}, steps(context))
        return {**kept_context, **edits, **update, "trace": {name: kept.step().model_dump(mode="json")}}

    return run


def _context_of(state: Data, given: object) -> Context:
    """A run keeps the context that it began with, so that it holds on resuming. Another graph's is not ours to read."""
    own = given if isinstance(given, Context) else Context()
    earlier = Context.model_validate(state.get("context", {}))
    return earlier.model_copy(update={**own.overrides(), "pause_before": [*earlier.pause_before, *own.pause_before]})
