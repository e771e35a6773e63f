"""Server-sent events."""

import asyncio
import json
import threading
from collections.abc import AsyncGenerator, AsyncIterator, Callable
from typing import Any

from sse_starlette import EventSourceResponse

from dkfnd.errors import DkfndError
from dkfnd.tools.runtime import journal

# The page takes a longer silence for a lost connection.
_SECONDS_BETWEEN_PINGS = 5

Message = dict[str, Any]


def as_events(messages: AsyncGenerator[Message, None]) -> EventSourceResponse:
    """A named failure becomes a last `error` event."""

    async def framed() -> AsyncIterator[dict[str, str]]:
        try:
            async for message in messages:
                yield {"event": message["type"], "data": json.dumps(message)}
        except DkfndError as error:
            yield {"event": "error", "data": json.dumps({"type": "error", "detail": str(error)})}
        finally:
            await messages.aclose()

    return EventSourceResponse(framed(), ping=_SECONDS_BETWEEN_PINGS, sep="\n")


def told_as_events(work: Callable[[], Message]) -> EventSourceResponse:
    """What `work` tells its journal, and then its result. It is stopped if the client leaves."""

    async def messages() -> AsyncGenerator[Message, None]:
        loop, stop, told = asyncio.get_running_loop(), threading.Event(), asyncio.Queue[Message | None]()

        def tell(kind: str, text: str) -> None:
            loop.call_soon_threadsafe(told.put_nowait, {"type": kind, "text": text})

        def run() -> Message:
            with journal.keeping(journal.Journal(tell, stop, watched=True)):
                return work()

        result = loop.run_in_executor(None, run)
        result.add_done_callback(lambda _: told.put_nowait(None))
        try:
            while message := await told.get():
                yield message
            yield await result
        finally:
            stop.set()
            result.cancel()

    return as_events(messages())
