"""Work that one step does on several threads, each of which keeps the step's journal."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


def side_by_side(work: Callable[[T], R], inputs: Sequence[T], most: int) -> list[R]:
    """In the order of the inputs. After a failure, what has not begun is dropped."""
    pool = ThreadPoolExecutor(max(1, most), "dkfnd-step")
    try:
        futures = [pool.submit(copy_context().run, work, one) for one in inputs]
        return [future.result() for future in futures]
    finally:
        pool.shutdown(cancel_futures=True)
