"""The graph's state. It holds plain data only, so that any checkpointer and Studio can show and restore it."""

from collections.abc import Iterable
from typing import Annotated, Any

from langgraph.channels import EphemeralValue
from pydantic import BaseModel

# Before Python 3.12, pydantic gives Studio no schema for the standard one.
from typing_extensions import TypedDict

from dkfnd.report import Claim

Data = dict[str, Any]


def _merged(earlier: dict[str, Data], later: dict[str, Data]) -> dict[str, Data]:
    # Every item begins with detect, so a second item on a thread inherits no step of the first.
    return later if "detect" in later else earlier | later


Trace = Annotated[dict[str, Data], _merged]


class Input(TypedDict, total=False):
    """The item's fields last for one step, so none lingers on a thread to join the next item."""

    id: Annotated[str, EphemeralValue]
    title: Annotated[str, EphemeralValue]
    text: Annotated[str, EphemeralValue]
    url: Annotated[str, EphemeralValue]
    date: Annotated[str, EphemeralValue]
    from_picture: Annotated[bool, EphemeralValue]
    struck_out: Annotated[list[str], EphemeralValue]
    tweets: Annotated[list[str], EphemeralValue]
    evidence: Annotated[list[Data], EphemeralValue]


class Output(TypedDict):
    """All that a parent graph is handed, so that none of its own keys is overwritten."""

    report: Data | None


class Detected(TypedDict):
    """What both branches start from. `unreadable` says why a link gave no article; then neither branch judges."""

    context: Data
    item: Data
    unreadable: str | None
    concepts: list[str]
    claims: list[Data]
    unchecked: list[Data]


class InsideResult(TypedDict):
    """A subgraph streams only what it hands back, so it hands back all that its nodes write."""

    neighbours: list[Data]
    kept_examples: list[Data]
    inside: Data
    trace: Trace


class InsideState(Detected, InsideResult):
    pass


class OutsideResult(TypedDict):
    documents: list[Data]
    search_failure: str | None
    kept_documents: list[Data]
    outside: Data
    trace: Trace


class OutsideState(Detected, OutsideResult):
    pass


class State(Detected, InsideResult, OutsideResult):
    started: float
    conflict: bool
    arbiter: Data | None
    report: Data | None


def claims_in(state: Detected) -> list[Claim]:
    return [Claim.model_validate(claim) for claim in state["claims"]]


def as_data(values: Iterable[BaseModel]) -> list[Data]:
    return [value.model_dump(mode="json") for value in values]
