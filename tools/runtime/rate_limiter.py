"""Keeps requests within a rate."""

import logging
import threading
from collections import deque
from time import monotonic

from dkfnd.tools.runtime.journal import holding, sleep, status

logger = logging.getLogger(__name__)


class RateLimiter:
    """At most `most` requests in any `seconds`; `None` sets no limit."""

    def __init__(self, name: str, most: int | None, seconds: float = 60) -> None:
        self._name, self._seconds = name, seconds
        self._sent: deque[float] = deque(maxlen=most or 0)
        self._turn = threading.Lock()

    def wait(self) -> None:
        with holding(self._turn):
            if self._sent and len(self._sent) == self._sent.maxlen:
                delay = max(0.0, self._sent[0] + self._seconds - monotonic())
                if delay > 3:
                    logger.info("Waiting %.0f s, to keep within the rate that %s allows", delay, self._name)
                    status(f"Waiting {delay:.0f} s, to keep within the rate that {self._name} allows")
                sleep(delay)
            self._sent.append(monotonic())
