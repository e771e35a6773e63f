"""Keeps requests within a rate."""

import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

from dkfnd.tools.runtime.journal import holding, sleep, status


class RateLimiter:
    """At most `most` requests in any `seconds`; `None` sets no limit."""

    def __init__(self, name: str, most: int | None, seconds: float = 60) -> None:
        self._name, self._seconds = name, seconds
        self._sent: deque[float] = deque(maxlen=most or 0)
        self._paused_until = 0.0
        self._turn = threading.Lock()

    def wait(self) -> None:
        """For requests that may overlap."""
        with self.turn():
            pass

    @contextmanager
    def turn(self) -> Iterator[None]:
        """For requests that go one at a time. Each counts from its end, so a slow server is given its rest too."""
        with holding(self._turn):
            full = self._sent and len(self._sent) == self._sent.maxlen
            delay = max(self._paused_until, self._sent[0] + self._seconds if full else 0.0) - monotonic()
            if delay > 3:
                status(f"Waiting {delay:.0f} s, to keep within the rate that {self._name} allows")
            if delay > 0:
                sleep(delay)
            try:
                yield
            finally:
                self._sent.append(monotonic())

    def pause(self, seconds: float) -> None:
        """Holds the next request back, for a server that asks for that."""
        self._paused_until = monotonic() + seconds
