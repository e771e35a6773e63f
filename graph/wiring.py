"""Figure 2 as a LangGraph."""

import json
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime
from langgraph.types import Checkpointer

from dkfnd.graph.context import Context
from dkfnd.graph.pausing import edits_before
from dkfnd.graph.presets import steps_for
from dkfnd.nodes.compare import after_compare, compare
from dkfnd.nodes.detect import detect
from dkfnd.nodes.inside_determine import inside_determine
from dkfnd.nodes.inside_investigate import inside_investigate
from dkfnd.nodes.inside_judge import inside_judge
from dkfnd.nodes.integrated_determine import integrated_determine
from dkfnd.nodes.outside_determine import outside_determine
from dkfnd.nodes.outside_investigate import outside_investigate
from dkfnd.nodes.outside_judge import outside_judge
from dkfnd.nodes.report import report
from dkfnd.nodes.state import (
    Data,
    Detected,
    Input,
    InsideResult,
    InsideState,
    OutsideResult,
    OutsideState,
    State,
)
from dkfnd.nodes.steps import Steps
from dkfnd.tools import journal

Graph = CompiledStateGraph[Any, Any, Any, Any]
Node = Callable[[Any, Steps], Data]
StepsFor = Callable[[Context], Steps]

# Keys of a run's `configurable`: a `threading.Event` that ends it, and whether anyone is reading its tokens.
STOP, WATCHED = "dkfnd_stop", "dkfnd_watched"


def build_graph(*, checkpointer: Checkpointer = None, **options: Any) -> Graph:
    """The compiled graph: an item's fields go in, and `state["report"]` comes out. Options are `Detector`'s."""
    return wire(varying(steps_for(**options), options), checkpointer)


def varying(usual: Steps, options: dict[str, Any]) -> StepsFor:
    """A run's context overrides the options."""
    build = lru_cache(8)(lambda overrides: steps_for(**{**options, **json.loads(overrides)}))
    return lambda context: build(json.dumps(context.overrides())) if context.overrides() else usual


def wire(given: Steps | StepsFor, checkpointer: Checkpointer = None) -> Graph:
    steps: StepsFor = (lambda _: given) if isinstance(given, Steps) else given
    # Each side is a subgraph because LangGraph's steps are barriers: in one flat graph, a slow search
    # would hold the inside judge back.
    inside = _branch(steps, InsideState, InsideResult, inside_investigate, inside_judge, inside_determine)
    outside = _branch(steps, OutsideState, OutsideResult, outside_investigate, outside_judge, outside_determine)

    graph = StateGraph(State, Context, input_schema=Input)
    graph.add_node("detect", _traced(detect, steps), input_schema=Input)
    graph.add_node("inside", inside)
    graph.add_node("outside", outside)
    for node in (compare, integrated_determine, report):
        graph.add_node(node.__name__, _traced(node, steps))

    graph.add_edge(START, "detect")
    graph.add_edge("detect", "inside")
    graph.add_edge("detect", "outside")
    graph.add_edge(["inside", "outside"], "compare")
    graph.add_conditional_edges("compare", after_compare)
    graph.add_edge("integrated_determine", "report")
    graph.add_edge("report", END)
    return graph.compile(checkpointer, name="dkfnd")


def _branch(steps: StepsFor, state: type[Any], result: type[Any], *nodes: Node) -> Graph:
    branch = StateGraph(state, Context, input_schema=Detected, output_schema=result)
    branch.add_sequence([(node.__name__, _traced(node, steps)) for node in nodes])
    branch.add_edge(START, nodes[0].__name__)
    branch.add_edge(nodes[-1].__name__, END)
    return branch.compile()


def _traced(node: Node, steps: StepsFor) -> Callable[..., Data]:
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
