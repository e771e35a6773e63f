"""Checks a batch's tasks in this process."""

import threading
from collections.abc import Generator, Iterable
from typing import TYPE_CHECKING

from dkfnd.app.batch.ledger import Outcome, Task
from dkfnd.errors import DkfndError, PageError
from dkfnd.graph.parallel import in_parallel
from dkfnd.item import NewsItem
from dkfnd.report import Report, Run
from dkfnd.tools.runtime import journal
from dkfnd.tools.text.passages import excerpt

if TYPE_CHECKING:
    from dkfnd.graph.detector import Detector

_NOT_IN_THE_TOP = "It was not among the likeliest fakes, so no evidence was sought."


def check_tasks(detector: "Detector", tasks: Iterable[Task]) -> Generator[Outcome, None, None]:
    yield from in_parallel(lambda task, stop: _check(detector, task, stop), tasks, detector.parts.concurrency)


def _check(detector: "Detector", task: Task, stop: threading.Event) -> Outcome:
    item, page = NewsItem.model_validate_json(task.item), None
    try:
        if (item := detector.steps.as_meant(item)).is_link:
            with journal.keeping(journal.Journal(stop=stop)):
                item = detector.steps.read_link(item)
            page = item.model_dump_json()
        if task.stage == "full":
            return Outcome(task, detector.check(item, stop=stop), page)
        return Outcome(task, _ranked_only(detector.check_by_examples(item, stop=stop)), page)
    except PageError as error:
        cause, may_pass = str(error), error.may_pass
    except DkfndError:
        raise
    except Exception as error:  # noqa: BLE001 - one item that trips a fault must not bar the way to all after it
        cause, may_pass = f"The check failed with {type(error).__name__}; `dkfnd check` shows where.", True
    report = Report.of_unreadable(item.id, cause, Run(preset=detector.steps.preset, models={}, incomplete=may_pass))
    return Outcome(task, report.model_copy(update={"headline": excerpt(item), "url": item.url}), page)


def _ranked_only(report: Report) -> Report:
    explanation = report.explanation.replace(report.outside.explanation, _NOT_IN_THE_TOP)
    outside = report.outside.model_copy(update={"explanation": _NOT_IN_THE_TOP})
    return report.model_copy(update={"explanation": explanation, "outside": outside})
