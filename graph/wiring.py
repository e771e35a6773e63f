"""Figure 2 as a LangGraph."""

from typing import Any

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Checkpointer

from dkfnd.graph.context import Context
from dkfnd.graph.overrides import StepsFor, with_overrides
from dkfnd.graph.presets.choice import steps_for
from dkfnd.graph.tracing import Node, traced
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
    Detected,
    Input,
    InsideResult,
    InsideState,
    Output,
    OutsideResult,
    OutsideState,
    State,
)
from dkfnd.nodes.steps import Steps

Graph = CompiledStateGraph[Any, Any, Any, Any]


def build_graph(*, checkpointer: Checkpointer = None, **options: Any) -> Graph:
    """The compiled graph: an item's fields go in, and `state["report"]` comes out. Options are `Detector`'s."""
    return wire(with_overrides(steps_for(**options), options), checkpointer)


def wire(given: Steps | StepsFor, checkpointer: Checkpointer = None) -> Graph:
    steps: StepsFor = (lambda _: given) if isinstance(given, Steps) else given
    # Each side is a subgraph because LangGraph's steps are barriers: in one flat graph, a slow search
    # would hold the inside judge back.
    inside = _branch(steps, InsideState, InsideResult, inside_investigate, inside_judge, inside_determine)
    outside = _branch(steps, OutsideState, OutsideResult, outside_investigate, outside_judge, outside_determine)

    graph = StateGraph(State, Context, input_schema=Input, output_schema=Output)
    graph.add_node("detect", traced(detect, steps), input_schema=Input)
    graph.add_edge(START, "detect")

    graph.add_node("inside", inside)
    graph.add_node("outside", outside)
    graph.add_edge("detect", "inside")
    graph.add_edge("detect", "outside")

    graph.add_node("compare", traced(compare, steps))
    graph.add_edge(["inside", "outside"], "compare")

    graph.add_node("integrated_determine", traced(integrated_determine, steps))
    graph.add_node("report", traced(report, steps))
    graph.add_conditional_edges("compare", after_compare)
    graph.add_edge("integrated_determine", "report")
    graph.add_edge("report", END)
    return graph.compile(checkpointer, name="dkfnd")


def _branch(steps: StepsFor, state: type[Any], result: type[Any], *nodes: Node) -> Graph:
    branch = StateGraph(state, Context, input_schema=Detected, output_schema=result)
    branch.add_sequence([(node.__name__, traced(node, steps)) for node in nodes])
    branch.add_edge(START, nodes[0].__name__)
    branch.add_edge(nodes[-1].__name__, END)
    return branch.compile()
