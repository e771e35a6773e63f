"""What happens during one step: its notes for the reader, and its LLM calls."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from dkfnd.report import Step


@dataclass
class Journal:
    started: float = field(default_factory=time.perf_counter)
    notes: list[str] = field(default_factory=list)
    replies_parsed: list[bool] = field(default_factory=list)

    def step(self) -> Step:
        return Step(
            seconds=round(time.perf_counter() - self.started, 3),
            llm_calls=len(self.replies_parsed),
            llm_replies_parsed=sum(self.replies_parsed),
            notes=tuple(dict.fromkeys(self.notes)),
        )


# Tools are shared between branches and items that run at once, so the journal follows the caller.
_current: ContextVar[Journal | None] = ContextVar("journal", default=None)


@contextmanager
def keeping() -> Iterator[Journal]:
    journal = Journal()
    token = _current.set(journal)
    try:
        yield journal
    finally:
        _current.reset(token)


def note(text: str) -> None:
    if journal := _current.get():
        journal.notes.append(text)


def count_llm_call(*, parsed: bool) -> None:
    if journal := _current.get():
        journal.replies_parsed.append(parsed)
