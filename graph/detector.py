"""The graph behind a plain Python interface."""

import threading
from collections.abc import AsyncGenerator, Generator, Iterable
from contextlib import aclosing, closing
from functools import cached_property
from typing import Any

from langchain_core.runnables import RunnableConfig
from langchain_core.tools import BaseTool

from dkfnd.errors import DkfndError, InputError
from dkfnd.event import Event
from dkfnd.graph.events import STREAM, events_in
from dkfnd.graph.options import Options
from dkfnd.graph.overrides import with_overrides
from dkfnd.graph.parallel import in_parallel
from dkfnd.graph.presets.choice import build_steps, open_parts
from dkfnd.graph.tool import tool_of
from dkfnd.graph.tracing import STOP, WATCHED
from dkfnd.graph.wiring import Graph, wire
from dkfnd.item import ItemLike, NewsItem
from dkfnd.nodes.state import Data
from dkfnd.report import Report, Run

Stop = threading.Event | None


class Detector:
    """Checks news items. Keyword options are the fields of `Settings`, and some also take objects:

    - `llm`: a LangChain chat model
    - `embeddings`: a LangChain embeddings object
    - `search`: a `SearchSource` or a LangChain retriever, alone or in a list with names
    - `examples`: a list of mappings with a `text` or `title`, and a `label`

    Bad options raise `InputError` here. Models load on first use, and may raise `ModelUnavailableError`.
    Once a check's `stop` is set, it raises `StoppedError` at its next model call or request.
    """

    def __init__(self, **options: Any) -> None:
        self._given, self.options = options, Options.of(**options)
        self.parts = open_parts(self.options)
        self.steps = build_steps(self.parts, self.options.examples)
        self.graph = wire(with_overrides(self.steps, options))

    def check(self, item: ItemLike, *, stop: Stop = None) -> Report:
        return Report.model_validate(self.graph.invoke(_input(item), _control(stop))["report"])

    async def acheck(self, item: ItemLike) -> Report:
        stop = threading.Event()
        try:
            return Report.model_validate((await self.graph.ainvoke(_input(item), _control(stop)))["report"])
        finally:
            stop.set()

    def check_by_examples(self, item: ItemLike, *, stop: Stop = None) -> Report:
        """The inside alone: nothing is searched for, and supplied evidence is not read."""
        return Report.model_validate(self._inside.invoke(_input(item), _control(stop))["report"])

    @cached_property
    def _inside(self) -> Graph:
        return wire(self.steps.inside_only())

    def check_many(self, items: Iterable[ItemLike]) -> list[Report]:
        """A report for each item, in order. An unusable item gets an `error` report, and the rest go on.

        Several are checked at once, and identical items only once. `fake_rate="auto"` is estimated from them.
        """
        if isinstance(items, str):
            raise InputError("check_many takes a list of items; for one text, call check.")
        read: list[NewsItem | Report] = []
        for number, item in enumerate(items, start=1):
            try:
                read.append(NewsItem.of(item).identified())
            except InputError as error:
                read.append(self.unreadable(item, f"item {number}: {error}"))

        detector = self
        if self.options.settings.fake_rate == "auto" and (examples := self.options.examples) and examples():
            rows = [{**example.item.model_dump(), "label": example.label} for example in examples()]
            fixed = {"examples": rows, "columns": {}, "fake_label": ()}
            detector = Detector(**self._given | fixed | {"batch": [one for one in read if isinstance(one, NewsItem)]})

        def check(news: NewsItem, stop: Stop) -> Report:
            try:
                return detector.check(news, stop=stop)
            except DkfndError:
                raise
            except Exception as error:  # noqa: BLE001 - one item that trips a fault must not cost all the others
                return self.unreadable(None, f"The check failed with {type(error).__name__}; `check` shows where.")

        distinct = {news.fingerprint: news for news in read if isinstance(news, NewsItem)}
        reports = dict(
            in_parallel(lambda key, stop: (key, check(distinct[key], stop)), distinct, self.parts.concurrency)
        )
        return [r if isinstance(r, Report) else reports[r.fingerprint].model_copy(update={"id": r.id}) for r in read]

    def stream(self, item: ItemLike, *, stop: Stop = None, tokens: bool = True) -> Generator[Event, None, None]:
        """Events as they happen; the last holds the report. Closing the stream ends the check."""
        stop = stop or threading.Event()
        parts: Any = self.graph.stream(_input(item), _control(stop, watched=tokens), **STREAM)
        with closing(parts):
            try:
                for part in parts:
                    yield from events_in(part)
            except BaseException:
                stop.set()
                raise

    async def astream(self, item: ItemLike, *, tokens: bool = True) -> AsyncGenerator[Event, None]:
        stop = threading.Event()
        parts: Any = self.graph.astream(_input(item), _control(stop, watched=tokens), **STREAM)
        async with aclosing(parts):
            try:
                async for part in parts:
                    for event in events_in(part):
                        yield event
            finally:
                stop.set()

    def as_tool(self) -> BaseTool:
        """For an agent. It answers with the verdict, its reason and quotations; the whole report is the artifact."""
        return tool_of(self)

    def load_models(self) -> None:
        """Loads now what most checks will need, and fits the examples."""
        sample = NewsItem(text="The bridge opened in 1932.")
        self.steps.load_models()
        concepts = self.parts.mentions.concepts(sample.text, 1)
        if self.steps.inside and self.steps.inside.has_examples():
            self.steps.inside.find_examples(sample, concepts)

    def unreadable(self, item: object, cause: str) -> Report:
        """The `error` report for something that is not a usable item. It keeps the id, if there is one."""
        given = item.get("id") if isinstance(item, dict) else None
        item_id = str(given).encode(errors="replace").decode() if isinstance(given, str | int) else ""
        return Report.of_unreadable(item_id, cause, Run(preset=self.steps.preset, models={}))


def _input(item: ItemLike) -> Data:
    return NewsItem.of(item).model_dump(mode="json")


def _control(stop: Stop, *, watched: bool = False) -> RunnableConfig:
    return {"configurable": {STOP: stop, WATCHED: watched}}
