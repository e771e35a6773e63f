"""LangGraph's stream, as the product's events."""

from collections.abc import Iterator, Mapping
from typing import Any

from dkfnd.event import Event
from dkfnd.item import Neighbour
from dkfnd.nodes.inside_determine import shown
from dkfnd.nodes.state import Data

STREAM: dict[str, Any] = {"stream_mode": ["updates", "custom"], "subgraphs": True, "version": "v2"}


def events_in(part: Mapping[str, Any]) -> Iterator[Event]:
    if part["type"] == "custom":
        yield Event(**part["data"])
        return
    for node, update in part["data"].items():
        if node == "report":
            yield Event(type="report", node=node, report=update["report"])
        elif node in update["trace"]:
            if result := _result(node, update):
                yield Event(node=node, **result)
            yield Event(type="step", node=node, step=update["trace"][node])


def _result(node: str, update: Data) -> Data | None:
    match node:
        case "detect":
            return {"type": "detected", **{key: update[key] for key in ("item", "concepts", "claims")}}
        case "inside_judge":
            return {"type": "examples", "examples": shown(map(Neighbour.model_validate, update["kept_examples"]))}
        case "outside_judge":
            return {"type": "evidence", "evidence": update["kept_documents"]}
        case "inside_determine":
            return {"type": "inside", "inside": update["inside"]}
        case "outside_determine":
            return {"type": "outside", "outside": update["outside"]}
        case "integrated_determine":
            return {"type": "arbiter", "arbiter": update["arbiter"]}
    return None
