"""Tells whether a news item is fake, real or unverified, and shows why."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from dkfnd.errors import DkfndError, InputError, ModelUnavailableError
    from dkfnd.event import Event
    from dkfnd.graph.detector import Detector
    from dkfnd.graph.wiring import build_graph
    from dkfnd.item import Evidence, NewsItem
    from dkfnd.report import Report
    from dkfnd.settings import Settings

__all__ = [
    "Detector",
    "DkfndError",
    "Event",
    "Evidence",
    "InputError",
    "ModelUnavailableError",
    "NewsItem",
    "Report",
    "Settings",
    "build_graph",
]

# Resolved on first use, so that `dkfnd --help` does not wait for LangGraph.
_MODULES = {
    "Detector": "graph.detector",
    "DkfndError": "errors",
    "Event": "event",
    "Evidence": "item",
    "InputError": "errors",
    "ModelUnavailableError": "errors",
    "NewsItem": "item",
    "Report": "report",
    "Settings": "settings",
    "build_graph": "graph.wiring",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'dkfnd' has no attribute {name!r}")
    return getattr(import_module(f"dkfnd.{_MODULES[name]}"), name)
