"""What comes out: each side's opinion, and the report that joins them."""

from typing import Literal, Self

from pydantic import BaseModel, ConfigDict

from dkfnd.item import Label

Verdict = Literal["fake", "real", "unverified", "error"]
Basis = Literal["examples", "evidence", "both", "none"]


class Value(BaseModel):
    model_config = ConfigDict(frozen=True)


class Opinion(Value):
    """A prediction and its explanation: P and R in equations 8 to 10."""

    verdict: Verdict
    p_fake: float | None = None
    explanation: str

    @property
    def decided(self) -> bool:
        return self.verdict in ("fake", "real")


class ShownExample(Value):
    id: str
    label: Label
    excerpt: str
    distance: float


class LinkedTriple(Value):
    """A statement found in a passage. It has a score only if all three parts were found in the graph."""

    subject: str
    predicate: str
    object: str
    head: str | None = None
    relation: str | None = None
    tail: str | None = None
    score: float | None = None


class JudgedEvidence(Value):
    """A passage that the outside judge kept. `quote` is an exact substring of its source."""

    quote: str
    url: str = ""
    title: str = ""
    date: str = ""
    source: str
    rank: int
    stance: Literal["unjudged"] = "unjudged"
    score: float | None = None
    triples: tuple[LinkedTriple, ...] = ()


class Inside(Opinion):
    examples: tuple[ShownExample, ...] = ()


class Outside(Opinion):
    evidence: tuple[JudgedEvidence, ...] = ()
    claims: tuple[str, ...] = ()


class Step(Value):
    """What one node cost, and what it has to tell the reader."""

    seconds: float = 0.0
    llm_calls: int = 0
    llm_replies_parsed: int = 0
    notes: tuple[str, ...] = ()


class Run(Value):
    preset: str
    models: dict[str, str]
    seconds: float = 0.0
    llm_calls: int = 0
    llm_replies_parsed: int = 0
    step_seconds: dict[str, float] = {}


class Report(Value):
    id: str
    verdict: Verdict
    p_fake: float | None = None
    basis: Basis = "none"
    explanation: str
    concepts: tuple[str, ...] = ()
    arbitrated: bool = False
    inside: Inside
    outside: Outside
    notes: tuple[str, ...] = ()
    run: Run

    @classmethod
    def of_unreadable(cls, item_id: str, cause: str, run: Run) -> Self:
        """The row for an item that could not even be read."""
        return cls(
            id=item_id,
            verdict="error",
            explanation=cause,
            inside=Inside(verdict="error", explanation="Not run."),
            outside=Outside(verdict="error", explanation="Not run."),
            run=run,
        )


class Event(Value):
    """Progress of one check: a `step` for each node that finishes, then the `report`."""

    type: Literal["step", "report"]
    node: str
    step: Step | None = None
    report: Report | None = None
