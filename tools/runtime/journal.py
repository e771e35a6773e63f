"""What happens during one step: its notes for the reader, what it costs, and the words that it streams."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from dkfnd.errors import StoppedError
from dkfnd.report import Step

logger = logging.getLogger(__name__)


@dataclass
class Journal:
    """`tell` takes a kind of event and its text. Once `stop` is set, the step ends at its next model call or request.

    A step is `watched` if someone reads its tokens, so that a served model is worth streaming.
    """

    tell: Callable[[str, str], None] = lambda kind, text: None
    stop: threading.Event | None = None
    watched: bool = False
    started: float = field(default_factory=time.perf_counter)
    notes: list[str] = field(default_factory=list)
    replies_parsed: list[bool] = field(default_factory=list)
    model_seconds: float = 0.0
    tokens: int = 0
    incomplete: bool = False

    def step(self) -> Step:
        return Step(
            seconds=round(time.perf_counter() - self.started, 3),
            model_seconds=round(self.model_seconds, 4),
            llm_calls=len(self.replies_parsed),
            llm_replies_parsed=sum(self.replies_parsed),
            llm_tokens=self.tokens,
            incomplete=self.incomplete,
            notes=tuple(dict.fromkeys(self.notes)),
        )


# Tools are shared between branches and items that run at once, so the journal follows the caller.
_current: ContextVar[Journal | None] = ContextVar("journal", default=None)


@contextmanager
def keeping(given: Journal | None = None) -> Iterator[Journal]:
    journal = given or Journal()
    token = _current.set(journal)
    try:
        yield journal
    finally:
        _current.reset(token)


def _journal() -> Journal:
    return _current.get() or Journal()


def note(text: str) -> None:
    _journal().notes.append(text)


def note_failure(text: str) -> None:
    """For something that was worked around, and that may go better another time."""
    note(text)
    _journal().incomplete = True


def count_llm_call(*, parsed: bool) -> None:
    _journal().replies_parsed.append(parsed)


def count_tokens(count: int) -> None:
    _journal().tokens += count


def stream(words: str) -> None:
    """Only for an explanation that the report will hold."""
    if words:
        _journal().tell("token", words)


def is_watched() -> bool:
    return _journal().watched


def status(text: str, *, warn: bool = False) -> None:
    """Progress, for the log and for whoever follows the check. With `warn` it shows even where no log is set up."""
    logger.log(logging.WARNING if warn else logging.INFO, "%s", text)
    _journal().tell("status", text)


def stop_if_asked() -> None:
    if (stop := _journal().stop) and stop.is_set():
        raise StoppedError("The check was stopped.")


def sleep(seconds: float) -> None:
    (_journal().stop or threading.Event()).wait(seconds)
    stop_if_asked()


@contextmanager
def holding(lock: "threading.Lock | threading.Semaphore") -> Iterator[None]:
    """For a lock whose holder may sleep: a step that is stopped gives up waiting for it."""
    while not lock.acquire(timeout=0.25):
        stop_if_asked()
    try:
        stop_if_asked()
        yield
    finally:
        lock.release()


@contextmanager
def inside_a_model() -> Iterator[None]:
    started = time.perf_counter()
    try:
        yield
    finally:
        _journal().model_seconds += time.perf_counter() - started
