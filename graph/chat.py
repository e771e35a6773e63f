"""The graph behind a `messages` key: a message is an item to check, or a question about the last report."""

from typing import Annotated, Any, Literal

from langchain_core.messages import AIMessage
from langgraph.channels import EphemeralValue
from langgraph.graph import END, START, MessagesState, StateGraph
from langgraph.types import Checkpointer

from dkfnd.errors import InputError
from dkfnd.graph.context import Context
from dkfnd.graph.wiring import Graph
from dkfnd.item import NewsItem
from dkfnd.nodes.state import Data
from dkfnd.report import Report
from dkfnd.tools.presenting.follow_up import answer_from, as_statement
from dkfnd.tools.presenting.markdown import as_markdown, escaped


class ChatState(MessagesState):
    text: Annotated[str, EphemeralValue]
    report: Data | None


def read_message(state: ChatState) -> Data:
    """Only the text blocks of a message are read."""
    last = state["messages"][-1] if state["messages"] else None
    text = "" if last is None else _text_of(last.content)
    if (earlier := state.get("report")) and (answer := answer_from(Report.model_validate(earlier), text)):
        return {"messages": [AIMessage(escaped(answer))]}
    try:
        NewsItem.of(text)
    except InputError as error:
        return {"messages": [AIMessage(escaped(f"That cannot be checked: {error}."))]}
    return {"text": as_statement(text), "report": None}


def _text_of(content: str | list[Any]) -> str:
    blocks = [content] if isinstance(content, str) else content
    return "\n".join(b if isinstance(b, str) else str(b.get("text", "")) for b in blocks).strip()


def after_reading(state: ChatState) -> Literal["check", "__end__"]:
    return "check" if state.get("text") else "__end__"


def reply(state: ChatState) -> Data:
    return {"messages": [AIMessage(as_markdown(Report.model_validate(state["report"])))]}


def chat_graph(check: Graph, checkpointer: Checkpointer = None) -> Graph:
    graph = StateGraph(ChatState, Context, input_schema=MessagesState)
    graph.add_node(read_message)
    graph.add_node("check", check)
    graph.add_node(reply)
    graph.add_edge(START, "read_message")
    graph.add_conditional_edges("read_message", after_reading)
    graph.add_edge("check", "reply")
    graph.add_edge("reply", END)
    return graph.compile(checkpointer, name="dkfnd-chat")
