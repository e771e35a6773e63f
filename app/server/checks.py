"""The routes that check an item."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request
from pydantic import model_validator
from sse_starlette import EventSourceResponse

from dkfnd.app.server.check_queue import CheckQueue
from dkfnd.app.server.events import Message, as_events
from dkfnd.app.server.history import History
from dkfnd.errors import InputError, PageError
from dkfnd.event import Event
from dkfnd.item import Evidence, NewsItem
from dkfnd.report import Report, Value
from dkfnd.settings import Settings
from dkfnd.tools.readers.items import only_item
from dkfnd.tools.readers.pasted import with_its_headline
from dkfnd.tools.readers.rows import rows_in
from dkfnd.tools.readers.text import kind_of


class Problem(Value):
    detail: str


class Item(NewsItem):
    """A news item: a `text` or `title`, or a `url`. Settings are the server's own, and cannot be sent."""

    @model_validator(mode="before")
    @classmethod
    def _names_no_setting(cls, given: object) -> object:
        if isinstance(given, dict) and (named := sorted(given.keys() & Settings.model_fields.keys())):
            raise ValueError(f"{named[0]} is a setting, and a request cannot change one")
        return given


_REFUSALS: dict[int | str, dict[str, Any]] = {
    413: {"model": Problem, "description": "The body is too large."},
    422: {"model": Problem, "description": "The item is unusable."},
    429: {"model": Problem, "description": "The queue is full."},
    503: {"model": Problem, "description": "A model is unavailable."},
}


def check_routes(queue: CheckQueue, history: History) -> APIRouter:
    routes = APIRouter(prefix="/api", responses=_REFUSALS)

    @routes.post("/check")
    async def check(item: Item, request: Request) -> Report:
        """Checks one item. Nothing is stored."""
        async with aclosing(queue.admit(item, request.is_disconnected, tokens=False)) as events:
            return next(iter([event.report async for event in events if event.report]))

    @routes.post(
        "/stream",
        response_class=EventSourceResponse,
        responses={200: {"model": Event, "content": {"text/event-stream": {}}}},
    )
    async def stream(item: Item, request: Request, keep: bool = False) -> EventSourceResponse:
        """Checks one item, with a server-sent event for each step. A failure is an `error` event with a `detail`.

        With `keep` the report joins the history, and a last event, `kept`, holds its `entry`.
        """
        news = with_its_headline(item) if keep else item
        events = queue.admit(news, request.is_disconnected, tokens=True)
        return as_events(_sent(events, history if keep else None))

    reading = asyncio.Lock()

    @routes.post("/read")
    async def read(request: Request, name: Annotated[str, Query(max_length=255)] = "The file") -> NewsItem:
        """The item in a file or a screenshot, which is sent as the body. `name` gives its suffix."""
        data, name = await request.body(), Path(name).name
        async with reading:
            return await asyncio.to_thread(lambda: only_item(rows_in(data, name, kind_of(Path(name)))))

    @routes.post("/evidence")
    def evidence(given: Item) -> Evidence:
        """A passage to supply with an item: the text as it is, or the article behind a link."""
        try:
            read = queue.detector.steps.read_link(given) if given.is_link else given
        except PageError as error:
            raise InputError(str(error)) from None
        return Evidence(text=read.text or read.title, url=read.url, title=read.title, date=read.date)

    return routes


async def _sent(events: AsyncGenerator[Event, None], history: History | None) -> AsyncGenerator[Message, None]:
    item = None
    async with aclosing(events):
        async for event in events:
            item = event.item or item
            # The report goes first, so that a history that fails cannot withhold it.
            yield {key: value for key, value in event.model_dump(mode="json").items() if value is not None}
            if history and item and event.report:
                kept = await asyncio.to_thread(history.add, item, event.report)
                yield {"type": "kept", "entry": kept.model_dump(mode="json")}
