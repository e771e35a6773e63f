"""What comes out: each side's opinion, and the report that joins them."""

from typing import Literal, Self

from pydantic import BaseModel, ConfigDict

from dkfnd.item import Label

Verdict = Literal["fake", "real", "unverified", "error"]
Basis = Literal["examples", "evidence", "both", "none"]
Finding = Literal["supported", "refuted", "not_enough"]
Stance = Literal["supports", "refutes", "neutral", "unjudged"]
Importance = Literal["essential", "major", "minor"]
Standing = Literal[
    "trusted", "fact_checker", "official", "established", "reference",
    "unknown", "tabloid", "platform", "unreliable", "satire",
]  # fmt: skip
Reason = Literal[
    "refuted", "partly_false", "fact_checked", "satire", "confirmed", "disputed", "partly_confirmed", "outdated",
    "misleading", "mixed", "unproven",
    "weak_sources", "no_evidence", "no_claim", "language",
    "resemblance", "not_sought", "llm", "guess", "edited", "failed",
]  # fmt: skip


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


class Excerpt(Value):
    """`text` is the item's `field` from `start` to `end`."""

    text: str
    field: Literal["title", "text"] = "text"
    start: int = 0
    end: int = 0


class Claim(Excerpt):
    """Something that an item asserts. `statement` is what is checked, and `subject` the name that it is about.

    An item is real only if its central claim and every `essential` one are confirmed, and a `minor` one cannot make
    it fake. A claim is `presumed` to be the news where no headline marks any. A claim is `denied` where the item
    calls it false, and `recent` where it tells of something new; `day` is its day, month or year, if known.
    "X said Y" gives two claims, and the `said_in` of Y is the position of the other. `query` is what to search for,
    where the statement will not do.
    """

    statement: str
    central: bool = False
    importance: Importance = "major"
    subject: str = ""
    presumed: bool = False
    denied: bool = False
    recent: bool = False
    day: str = ""
    said_in: int | None = None
    query: str = ""
    language: str = "en"
    # True only in reports stored by 0.2, where the item also alleged a cover-up.
    cover_up: bool = False

    @property
    def must_hold(self) -> bool:
        return self.central or self.importance == "essential"


class Unchecked(Excerpt):
    """A sentence that was not checked. One that `withholds` keeps the item from being real."""

    why: str
    withholds: bool = False


class Site(Value):
    name: str = ""
    standing: Standing = "unknown"


class JudgedEvidence(Value):
    """A passage that the outside judge kept. `quote` is an exact substring of its source.

    `claim` is the position of the claim that it was kept for, and `context` is what its page says of that claim
    elsewhere. A `hearsay` passage only passes the claim on. `caveat` says why a passage counts for nothing.
    One with a `rating` is a claim that was checked earlier, and its `relevance` is the log odds that it covers this.
    """

    quote: str
    url: str = ""
    title: str = ""
    date: str = ""
    source: str = "supplied"
    site: Site = Site()
    rank: int = 0
    stance: Stance = "unjudged"
    score: float | None = None
    triples: tuple[LinkedTriple, ...] = ()
    claim: int | None = None
    relevance: float | None = None
    plausibility: float | None = None
    rating: str = ""
    context: str = ""
    hearsay: bool = False
    caveat: str = ""
    publisher: str = ""
    summary: str = ""
    same_claim: bool = False
    language: str = "en"


class EarlierCheck(Value):
    """`score`, from 0 to 1, is how well it matches the item. It may be of the `same_claim` where the item denies it."""

    claim: str
    rating: str
    url: str = ""
    date: str = ""
    publisher: str = ""
    score: float = 0.0
    same_claim: bool = False
    summary: str = ""


class JudgedClaim(Claim):
    """`evidence` holds a passage from each source for or against it, the deciding one first."""

    stance: Finding
    reason: Reason | None = None
    p_fake: float | None = None
    explanation: str
    evidence: tuple[JudgedEvidence, ...] = ()


class Inside(Opinion):
    """A `guess` is a verdict that `force` asked for, from examples that do not apply.

    `words` and `sentences` are those that weighed most. `fake_rate` is the share that was assumed or estimated.
    """

    guess: bool = False
    words: tuple[str, ...] = ()
    sentences: tuple[str, ...] = ()
    fake_rate: float | None = None
    examples: tuple[ShownExample, ...] = ()


class Outside(Opinion):
    """A `guess` is a verdict that `force` asked for, and that no passage settles."""

    guess: bool = False
    reason: Reason | None = None
    evidence: tuple[JudgedEvidence, ...] = ()
    claims: tuple[JudgedClaim, ...] = ()
    unchecked: tuple[Unchecked, ...] = ()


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
    """`headline` is the item's title, or else its opening. A report stored by 0.2 has no `reason` and no `language`."""

    id: str
    headline: str = ""
    url: str = ""
    date: str = ""
    language: str = ""
    verdict: Verdict
    reason: Reason | None = None
    p_fake: float | None = None
    basis: Basis = "none"
    explanation: str
    earlier_checks: tuple[EarlierCheck, ...] = ()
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
            reason="failed",
            explanation=cause,
            inside=Inside(verdict="error", explanation="Not run."),
            outside=Outside(verdict="error", explanation="Not run."),
            run=run,
        )
