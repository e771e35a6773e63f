"""What comes out: each side's opinion, and the report that joins them."""

from typing import Literal, Self

from pydantic import BaseModel, ConfigDict

from dkfnd.item import Label

Verdict = Literal["fake", "real", "unverified", "error"]
Basis = Literal["examples", "evidence", "both", "none"]
Finding = Literal["supported", "refuted", "not_enough"]
Stance = Literal["supports", "refutes", "neutral", "unjudged"]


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
    plausibility: float | None = None


class Claim(Value):
    """A checkable part of an item. `text` is the item's `field` from `start` to `end`; `statement` is what is checked.

    A central claim is `presumed` where nothing in the article marks it as the news. A claim is `denied` where the
    item reports it only to call it false, and `recent` where it tells of something that has just happened.
    The central claim has `cover_up` where the item also says that it is being hidden, which is not checked.
    """

    text: str
    field: Literal["title", "text"] = "text"
    start: int = 0
    end: int = 0
    statement: str
    central: bool = False
    presumed: bool = False
    denied: bool = False
    recent: bool = False
    cover_up: bool = False


class JudgedEvidence(Value):
    """A passage that the outside judge kept. `quote` is an exact substring of its source.

    `claim` is the position of the claim that it was kept for. A `hearsay` passage repeats a rumour.
    """

    quote: str
    url: str = ""
    title: str = ""
    date: str = ""
    source: str = "supplied"
    rank: int = 0
    stance: Stance = "unjudged"
    score: float | None = None
    triples: tuple[LinkedTriple, ...] = ()
    claim: int | None = None
    relevance: float | None = None
    plausibility: float | None = None
    rating: str = ""
    hearsay: bool = False


class JudgedClaim(Claim):
    """`evidence` holds the passages that decided it, or that conflict."""

    stance: Finding
    p_fake: float | None = None
    explanation: str
    evidence: tuple[JudgedEvidence, ...] = ()

    @property
    def contested(self) -> bool:
        return self.stance == "not_enough" and bool(self.evidence)


class Inside(Opinion):
    """A `guess` is a verdict that `force` asked for, from examples that do not apply."""

    guess: bool = False
    examples: tuple[ShownExample, ...] = ()


class Outside(Opinion):
    """A `guess` is a verdict that `force` asked for, and that no passage settles."""

    guess: bool = False
    evidence: tuple[JudgedEvidence, ...] = ()
    claims: tuple[JudgedClaim, ...] = ()


class Step(Value):
    """What one node cost, and what it has to tell the reader."""

    seconds: float = 0.0
    model_seconds: float = 0.0
    llm_calls: int = 0
    llm_replies_parsed: int = 0
    llm_tokens: int = 0
    incomplete: bool = False
    notes: tuple[str, ...] = ()


class Run(Value):
    """A run is `incomplete` if a source or a model failed in a way that may pass."""

    preset: str
    models: dict[str, str]
    seconds: float = 0.0
    llm_calls: int = 0
    llm_replies_parsed: int = 0
    llm_tokens: int = 0
    model_seconds: float = 0.0
    step_seconds: dict[str, float] = {}
    incomplete: bool = False


class Report(Value):
    """`headline` is the item's title, or else its opening."""

    id: str
    headline: str = ""
    url: str = ""
    date: str = ""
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
