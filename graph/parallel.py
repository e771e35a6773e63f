"""Runs many checks at once, holding only a few in memory."""

import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from itertools import islice
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


def in_parallel(work: Callable[[T, threading.Event], R], tasks: Iterable[T], most: int) -> Iterator[R]:
    """Results as they finish. `work` is given an event, which is set when its result is no longer wanted."""
    waiting, stop = iter(tasks), threading.Event()
    running: set[Future[R]] = set()
    pool = ThreadPoolExecutor(most, "dkfnd-check")
    try:
        while running := running | {pool.submit(work, task, stop) for task in islice(waiting, most - len(running))}:
            done, running = wait(running, return_when=FIRST_COMPLETED)
            # One failure must not cost the results that finished beside it.
            yield from (future.result() for future in sorted(done, key=lambda future: bool(future.exception())))
    finally:
        stop.set()
        pool.shutdown(wait=False)
