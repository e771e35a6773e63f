"""What `langgraph dev` serves. The server brings its own checkpointer, and refuses a graph that has one."""

from dkfnd.graph.chat import chat_graph
from dkfnd.graph.wiring import build_graph

graph = build_graph()
chat = chat_graph(graph)
