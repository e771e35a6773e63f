"""Runs a few checks at once, lets a few more wait, and turns the rest away."""

import asyncio
import logging
import threading
from collections.abc import AsyncGenerator, Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Literal

from dkfnd.errors import DkfndError, StoppedError
from dkfnd.event import Event
from dkfnd.graph.detector import Detector
from dkfnd.item import NewsItem
from dkfnd.tools.runtime import journal

logger = logging.getLogger(__name__)

MOST_WAITING = 8
_SECONDS_BETWEEN_LOOKS = 0.25

Models = Literal["loading", "ready", "failed"]


class BusyError(DkfndError):
    """The queue is full."""


class CheckQueue:
    def __init__(self, detector: Detector) -> None:
        self.detector, self.at_once = detector, detector.parts.concurrency
        self.models: Models = "loading"
        self._pool = ThreadPoolExecutor(self.at_once, "dkfnd-check")
        self._stops: set[threading.Event] = set()

    @property
    def admitted(self) -> int:
        """Checks that are running or waiting."""
        return len(self._stops)

    def load_models(self) -> None:
        try:
            self.detector.load_models()
        except DkfndError as error:
            logger.warning("%s", error)
            self.models = "failed"
        else:
            journal.status("The models are ready.")
            self.models = "ready"

    def close(self) -> None:
        for stop in self._stops.copy():
            stop.set()
        self._pool.shutdown(wait=False, cancel_futures=True)

    def admit(
        self, item: NewsItem, has_left: Callable[[], Awaitable[bool]], *, tokens: bool
    ) -> AsyncGenerator[Event, None]:
        """Starts a check, or raises `BusyError`.

        The check ends if the events are closed or the client `has_left`, and its place is free once it really has.
        """
        if self.admitted >= self.at_once + MOST_WAITING:
            raise BusyError("The server is busy with other checks; try again in a moment.")
        loop, stop = asyncio.get_running_loop(), threading.Event()
        told: asyncio.Queue[Event | Exception] = asyncio.Queue()
        waits = self.admitted >= self.at_once
        told.put_nowait(Event(type="status", node="detect", text="Waiting for other checks" if waits else "Reading"))

        def tell(news: Event | Exception) -> None:
            with suppress(RuntimeError):  # the loop closes with the server
                loop.call_soon_threadsafe(told.put_nowait, news)

        def work() -> None:
            try:
                for event in self.detector.stream(item, stop=stop, tokens=tokens):
                    tell(event)
            except DkfndError as error:
                tell(error)
            except Exception:
                logger.exception("A check failed")
                tell(DkfndError("The check failed; the server's log says why."))

        self._stops.add(stop)
        future = self._pool.submit(work)
        future.add_done_callback(lambda _: self._stops.discard(stop))

        async def events() -> AsyncGenerator[Event, None]:
            try:
                while not await has_left():
                    try:
                        news = await asyncio.wait_for(told.get(), _SECONDS_BETWEEN_LOOKS)
                    except TimeoutError:
                        continue
                    if isinstance(news, Exception):
                        raise news
                    yield news
                    if news.report:
                        return
                raise StoppedError("The client left.")
            finally:
                stop.set()
                future.cancel()

        return events()
