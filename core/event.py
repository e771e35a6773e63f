"""What a check tells while it runs."""

from typing import Literal

from dkfnd.item import NewsItem
from dkfnd.report import Claim, Inside, JudgedEvidence, Opinion, Outside, Report, ShownExample, Step, Value

EventType = Literal[
    "status", "detected", "examples", "evidence", "token", "inside", "outside", "arbiter", "step", "report"
]


class Event(Value):
    """Only the fields of its `type` are set.

    | `type` | Holds |
    | --- | --- |
    | `status` | `text`: a model is loading, or a source is being waited for |
    | `detected` | `item`, `concepts` and `claims` |
    | `examples`, `evidence` | What that side's judge kept |
    | `token` | `text`: the next words of the explanation that `node` is generating |
    | `inside`, `outside`, `arbiter` | That opinion |
    | `step` | What `node` cost, as it finishes |
    | `report` | The report; always last |
    """

    type: EventType
    node: str
    text: str | None = None
    item: NewsItem | None = None
    concepts: tuple[str, ...] | None = None
    claims: tuple[Claim, ...] | None = None
    examples: tuple[ShownExample, ...] | None = None
    evidence: tuple[JudgedEvidence, ...] | None = None
    inside: Inside | None = None
    outside: Outside | None = None
    arbiter: Opinion | None = None
    step: Step | None = None
    report: Report | None = None
