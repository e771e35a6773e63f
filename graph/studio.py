"""What `langgraph dev` serves. The server brings its own checkpointer, and refuses a graph that has one."""

from dkfnd.graph.chat import chat_graph
from dkfnd.graph.detector import Detector

_detector = Detector()
graph = _detector.graph
chat = chat_graph(_detector)
