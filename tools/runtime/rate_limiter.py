"""Keeps requests within a rate."""

import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from time import monotonic

from dkfnd.tools.runtime.journal import holding, sleep, status


@dataclass
class _Request:
    seen: float


class RateLimiter:
    """At most `most` requests in any `seconds`, and `at_once` of them open together. `None` sets no limit of rate."""

    def __init__(self, name: str, most: int | None, seconds: float = 60, *, at_once: int = 1) -> None:
        self._name, self._seconds = name, seconds
        self._sent: deque[_Request] = deque(maxlen=most or 0)
        self._paused_until = 0.0
        self._places, self._starting = threading.Semaphore(at_once), threading.Lock()

    @contextmanager
    def turn(self) -> Iterator[None]:
        """A request counts from its end, so a slow server is given its rest too."""
        with holding(self._places):
            with holding(self._starting):
                full = self._sent and len(self._sent) == self._sent.maxlen
                delay = max(self._paused_until, self._sent[0].seen + self._seconds if full else 0.0) - monotonic()
                if delay > 3:
                    status(f"Waiting {delay:.0f} s, to keep within the rate that {self._name} allows")
                if delay > 0:
                    sleep(delay)
                self._sent.append(request := _Request(monotonic()))
            try:
                yield
            finally:
                request.seen = monotonic()

    def pause(self, seconds: float) -> None:
        """Holds the next request back, for a server that asks for that."""
        self._paused_until = monotonic() + seconds
