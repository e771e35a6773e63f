"""Stops before a node, and takes a person's edits. LangGraph's own breakpoints do not reach into subgraphs."""

from collections.abc import Mapping
from typing import Any

from langgraph.types import interrupt
from pydantic import TypeAdapter, ValidationError

from dkfnd.errors import InputError, describe_invalid
from dkfnd.item import Evidence, Neighbour
from dkfnd.nodes.state import Data
from dkfnd.report import Claim, Inside, JudgedEvidence, Outside
from dkfnd.tools.runtime import journal

_EDITABLE: dict[str, dict[str, Any]] = {
    "inside_investigate": {"concepts": list[str]},
    "inside_judge": {"neighbours": list[Neighbour]},
    "inside_determine": {"kept_examples": list[Neighbour]},
    "outside_investigate": {"concepts": list[str], "claims": list[Claim]},
    "outside_judge": {"documents": list[Evidence]},
    "outside_determine": {"kept_documents": list[JudgedEvidence]},
    "compare": {"inside": Inside, "outside": Outside},
}


def edits_before(node: str, state: Data) -> Data:
    """Resumed with an object, its keys replace the state's. Anything else changes nothing. A bad edit pauses again."""
    editable = _EDITABLE.get(node, {})
    asking: Data = {"before": node, "editable": {key: state[key] for key in editable}}
    while True:
        reply = interrupt(asking)
        try:
            edits = _checked(reply, editable, state) if isinstance(reply, Mapping) else {}
        except InputError as error:
            asking = {**asking, "problem": str(error)}
            continue
        if changed := [key for key in edits if edits[key] != state[key]]:
            journal.note(f"A person edited {' and '.join(changed)} before {node}.")
        return edits


def _checked(reply: Mapping[str, Any], editable: Mapping[str, Any], state: Data) -> Data:
    edits = {}
    for key, value in reply.items():
        if key not in editable:
            raise InputError(f"{key} cannot be edited here; edit {' or '.join(editable) or 'nothing'}.")
        adapter = TypeAdapter(editable[key])
        try:
            whole = _overruled(state[key], value) if key in ("inside", "outside") and isinstance(value, dict) else value
            edits[key] = adapter.dump_python(adapter.validate_python(whole), mode="json")
        except ValidationError as error:
            raise InputError(f"{key}: {describe_invalid(error)}") from None
    return edits


def _overruled(side: Data, edit: Data) -> Data:
    """A new verdict takes neither the probability nor the reasons of the one that it replaces."""
    changes = {key: value for key, value in edit.items() if value != side.get(key)}
    reset = {"p_fake": None, "explanation": "A person set this verdict.", "guess": False}
    reset |= {"reason": "edited"} if "reason" in side else {}
    return {**side, **(reset if "verdict" in changes else {}), **changes}
