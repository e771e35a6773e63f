"""Checks a batch's tasks on Ray Data. Each worker holds one detector, and results come back to the one ledger."""

import json
import logging
import os
import tempfile
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from itertools import islice
from pathlib import Path
from typing import Any

from dkfnd.app.batch.checking import check_tasks
from dkfnd.app.batch.ledger import Outcome, Task
from dkfnd.errors import DkfndError, InputError, first_line
from dkfnd.graph.detector import Detector
from dkfnd.report import Report

_TASKS_A_PARCEL = 8
_MOST_BLOCKS = 20_000


class Worker:
    def __init__(self, options: Mapping[str, Any]) -> None:
        self._options = options
        self._detector: Detector | None = None

    def __call__(self, parcel: Mapping[str, str]) -> dict[str, str]:
        """A named failure goes back as data, or Ray would bury it in its own."""
        try:
            self._detector = self._detector or Detector(**self._options)
            outcomes = check_tasks(self._detector, (Task(*task) for task in json.loads(parcel["tasks"])))
            done = [(task.key, task.stage, report.model_dump_json(), page) for task, report, page in outcomes]
        except DkfndError as error:
            return {"done": "[]", "failure": str(error)}
        return {"done": json.dumps(done), "failure": ""}


@contextmanager
def connected(address: str, workers: int) -> Iterator[None]:
    with _kept_local() if address == "local" else nullcontext():
        try:
            import ray
        except ImportError:
            raise InputError("--ray needs its extra; pip install 'dkfnd[ray]'.") from None
        own: dict[str, Any] = (
            {"num_cpus": max(workers, os.cpu_count() or 1), "include_dashboard": False} if address == "local" else {}
        )
        try:
            ray.init(address, logging_level=logging.ERROR, log_to_driver=False, **own)
        except (ConnectionError, ValueError) as error:
            raise DkfndError(f"Cannot reach Ray at {address} ({first_line(error)}); try --ray local.") from None
        try:
            yield
        finally:
            ray.shutdown()


@contextmanager
def _kept_local() -> Iterator[None]:
    """Left alone, a new Ray listens on every interface, and asks cloud providers' metadata services where it is.

    It asks even with its usage reports off, unless the home folder holds a cluster's description.
    """
    from huggingface_hub.constants import HF_HOME

    earlier = dict(os.environ)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        Path(home, "ray_bootstrap_config.yaml").write_text("{}")
        os.environ.update(HOME=home, USERPROFILE=home, HF_HOME=HF_HOME)
        os.environ.update(RAY_USAGE_STATS_ENABLED="0", RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0")
        try:
            yield
        finally:
            os.environ.clear()
            os.environ.update(earlier)


def share_of(processors: Sequence[int], workers: int) -> int:
    """The most that each worker can have, given each node's. A worker must fit on one node, or Ray waits for ever."""
    shares = range(max(processors, default=0), 0, -1)
    if share := next((each for each in shares if sum(count // each for count in processors) >= workers), 0):
        return share
    raise InputError(f"The cluster has {sum(processors)} processors; lower --workers.")


def check_on_ray(options: Mapping[str, Any], workers: int, tasks: Iterable[Task]) -> Generator[Outcome, None, None]:
    """The workers share the cluster's processors and GPUs evenly. One that dies is started again, with its work."""
    import ray
    import ray.data

    context = ray.data.DataContext.get_current()
    context.enable_progress_bars = context.print_on_execution_start = False
    logging.getLogger("ray.data").setLevel(logging.ERROR)
    waiting = iter(tasks)
    parcels = [{"tasks": json.dumps(parcel)} for parcel in iter(lambda: list(islice(waiting, _TASKS_A_PARCEL)), [])]
    nodes = [node["Resources"] for node in ray.nodes() if node["Alive"]]
    gpus = sum(node.get("GPU", 0) for node in nodes)
    cpus = share_of([int(node.get("CPU", 0)) for node in nodes if node.get("GPU") or not gpus], workers)
    done = ray.data.from_items(parcels, override_num_blocks=min(len(parcels), _MOST_BLOCKS)).map(
        Worker,
        fn_constructor_args=(options,),
        compute=ray.data.ActorPoolStrategy(size=workers),
        num_cpus=cpus,
        num_gpus=1 / -(-workers // gpus) if gpus else 0,
    )
    del parcels
    for batch in done.iter_batches(batch_size=None, prefetch_batches=0):
        for failure, outcomes in zip(batch["failure"], batch["done"], strict=True):
            if failure:
                raise DkfndError(str(failure))
            for key, stage, report, page in json.loads(outcomes):
                yield Outcome(Task(key, stage, ""), Report.model_validate_json(report), page)
