"""The graph behind a `messages` key: a message is an item to check, or a question about the last report."""

import base64
import binascii
import contextvars
import mimetypes
import re
from typing import Annotated, Any, Literal
from uuid import uuid4

from langchain_core.messages import AIMessage, AIMessageChunk, AnyMessage
from langgraph.channels import EphemeralValue
from langgraph.graph import END, START, MessagesState, StateGraph
from langgraph.graph.message import push_message
from langgraph.runtime import Runtime
from langgraph.types import Checkpointer

from dkfnd.errors import InputError
from dkfnd.event import Event
from dkfnd.graph.context import Context
from dkfnd.graph.detector import Detector
from dkfnd.graph.events import STREAM, events_in
from dkfnd.graph.wiring import Graph
from dkfnd.item import NewsItem
from dkfnd.nodes.state import Data
from dkfnd.report import Report
from dkfnd.tools.conversation.follow_up import FollowUp
from dkfnd.tools.presenting.markdown import as_markdown, escaped
from dkfnd.tools.presenting.wording import counted
from dkfnd.tools.readers.items import only_item
from dkfnd.tools.readers.pasted import with_its_headline
from dkfnd.tools.readers.rows import rows_in
from dkfnd.tools.runtime import journal

_SAID = re.compile(r"(check|ask): *", re.IGNORECASE)


class ChatState(MessagesState):
    item: Annotated[Data, EphemeralValue]
    report: Data | None


def _read(state: ChatState, follow_up: FollowUp) -> Data:
    """An attached file is the item, and words beside it only ask for the check. "Check:" and "Ask:" settle a doubt."""
    last, message_id = state["messages"][-1] if state["messages"] else None, str(uuid4())
    text, earlier = last.text.strip() if last else "", state.get("report")
    said = _SAID.match(text)
    text, meant = (text[said.end() :], said[1].lower()) if said else (text, "")

    def tell(kind: str, words: str) -> None:
        if kind == "token":
            push_message(AIMessageChunk(content=words, id=message_id), state_key=None)

    try:
        attached = _attached(last) if last else None
        if earlier and not attached and meant != "check":
            with journal.keeping(journal.Journal(tell, watched=True)):
                if answer := follow_up(Report(**earlier), text, about_the_report=meant == "ask"):
                    return {"messages": [AIMessage(escaped(answer), id=message_id)]}
        item = attached or with_its_headline(NewsItem.of(text))
    except InputError as error:
        return {"messages": [AIMessage(escaped(f"That cannot be checked: {error}".removesuffix(".") + "."))]}
    return {"item": item.model_dump(mode="json"), "report": None}


def _attached(message: AnyMessage) -> NewsItem | None:
    """Only what the message itself holds is read. A picture's address is never fetched."""
    given: list[Any] = [] if isinstance(message.content, str) else message.content
    files = [
        block for block in given if isinstance(block, dict) and block.get("type") in ("image", "image_url", "file")
    ]
    if not files:
        return None
    if files[1:]:
        raise InputError("attach one file at a time")
    (block,), address = files, files[0].get("image_url", "")
    inline = str(address.get("url") if isinstance(address, dict) else address).partition(";base64,")[2]
    try:
        data = base64.b64decode(block.get("base64") or block.get("data") or inline)
    except (binascii.Error, TypeError, ValueError):
        data = b""
    if not data:
        raise InputError("attach the file itself, and not a link to it")
    kind = mimetypes.guess_extension(str(block.get("mime_type") or block.get("mimeType"))) or ""
    return only_item(rows_in(data, "the attachment", kind))


def after_reading(state: ChatState) -> Literal["check", "__end__"]:
    return "check" if state.get("item") else "__end__"


def _progress(event: Event) -> str:
    if opinion := event.inside or event.outside:
        return f"{'Your examples' if event.inside else 'The evidence'}: {opinion.verdict}."
    if event.type == "detected":
        return f"Found {counted(len(event.claims or ()), 'claim')}." if event.claims else "Read it."
    if event.type == "evidence" and event.evidence:
        return f"Reading {counted(len(event.evidence), 'passage')}."
    return event.text or "" if event.type == "status" else ""


def chat_graph(detector: Detector, checkpointer: Checkpointer = None) -> Graph:
    def read_message(state: ChatState) -> Data:
        return _read(state, detector.parts.follow_up)

    def check(state: ChatState, runtime: Runtime[Context]) -> Data:
        """Its progress is streamed as a message, which the report then replaces.

        It does not run as a subgraph: a chat client would take that one's state for the transcript, and go blank.
        """
        context = runtime.context.overrides() if isinstance(runtime.context, Context) else {}
        parts: Any = detector.graph.stream(state["item"], context=context, **STREAM)
        apart, message_id, report = contextvars.Context(), str(uuid4()), None
        while part := apart.run(next, parts, None):
            for event in events_in(part):
                report = event.report or report
                if line := _progress(event):
                    push_message(AIMessageChunk(content=f"{escaped(line)}\n\n", id=message_id), state_key=None)
        assert report is not None
        return {"report": report.model_dump(mode="json"), "messages": [AIMessage(as_markdown(report), id=message_id)]}

    chat = StateGraph(ChatState, Context, input_schema=MessagesState)
    chat.add_node(read_message)
    chat.add_node(check)
    chat.add_edge(START, "read_message")
    chat.add_conditional_edges("read_message", after_reading)
    chat.add_edge("check", END)
    return chat.compile(checkpointer, name="dkfnd-chat")
