"""The graph behind a plain Python interface."""

from collections.abc import Iterable, Iterator
from typing import Any

from dkfnd.errors import InputError
from dkfnd.graph.presets import steps_for
from dkfnd.graph.wiring import wire
from dkfnd.item import ItemLike, NewsItem
from dkfnd.nodes.state import Data
from dkfnd.report import Event, Report, Run


class Detector:
    """Checks news items. Keyword options are the fields of `Settings`, and some also take objects:

    - `llm`: a LangChain chat model
    - `embeddings`: a LangChain embeddings object
    - `search`: a `SearchSource`, alone or in a list with names
    - `examples`: a list of mappings with a `text` or `title`, and a `label`

    Bad options raise `InputError` here. Models load on first use, and may raise `ModelUnavailableError`.
    """

    def __init__(self, **options: Any) -> None:
        self._steps = steps_for(**options)
        self.graph = wire(self._steps)

    def check(self, item: ItemLike) -> Report:
        return Report.model_validate(self.graph.invoke(_input(item))["report"])

    async def acheck(self, item: ItemLike) -> Report:
        return Report.model_validate((await self.graph.ainvoke(_input(item)))["report"])

    def check_many(self, items: Iterable[ItemLike]) -> list[Report]:
        """A report for each item, in order. An unusable item gets an `error` report, and the rest go on."""
        if isinstance(items, str):
            raise InputError("check_many takes a list of items; for one text, call check.")
        reports = []
        for number, item in enumerate(items, start=1):
            try:
                news = NewsItem.of(item)
            except InputError as error:
                reports.append(self.unreadable(item, f"item {number}: {error}"))
            else:
                reports.append(self.check(news))
        return reports

    def stream(self, item: ItemLike) -> Iterator[Event]:
        """An event as each node finishes. The last one holds the report."""
        parts: Iterator[Any] = self.graph.stream(_input(item), stream_mode="updates", subgraphs=True, version="v2")
        for part in parts:
            for node, update in part["data"].items():
                if node == "report":
                    yield Event(type="report", node=node, report=update["report"])
                elif node in update["trace"]:
                    yield Event(type="step", node=node, step=update["trace"][node])

    def unreadable(self, item: object, cause: str) -> Report:
        """The `error` report for something that is not a usable item. It keeps the id, if there is one."""
        given = item.get("id") if isinstance(item, dict) else None
        item_id = str(given).encode(errors="replace").decode() if isinstance(given, str | int) else ""
        return Report.of_unreadable(item_id, cause, Run(preset=self._steps.preset, models={}))


def _input(item: ItemLike) -> Data:
    return NewsItem.of(item).model_dump(mode="json")
