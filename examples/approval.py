"""dkfnd as a subgraph of a newsroom's own graph, in which an editor approves each verdict."""

from dataclasses import dataclass
from typing import Any, TypedDict

from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph
from langgraph.runtime import Runtime
from langgraph.types import Command, interrupt

from dkfnd import build_graph


@dataclass
class Desk:
    editor: str


class Story(TypedDict, total=False):
    text: str  # what dkfnd reads
    report: dict[str, Any]  # all that it writes
    approved_by: str | None


def approve(story: Story, runtime: Runtime[Desk]) -> Story:
    agrees = interrupt(f"{story['report']['verdict']}: {story['report']['explanation']}")
    return {"approved_by": runtime.context.editor if agrees else None}


newsroom = StateGraph(Story, Desk).add_sequence([("check", build_graph()), ("approve", approve)])
graph = newsroom.add_edge(START, "check").compile(InMemorySaver())

run: dict[str, Any] = {"config": {"configurable": {"thread_id": "1"}}, "context": Desk(editor="Ann")}
(pause,) = graph.invoke({"text": "The Eiffel Tower was built in 1925."}, **run)["__interrupt__"]
print("For approval.", pause.value)
print("Approved by", graph.invoke(Command(resume=True), **run)["approved_by"])
