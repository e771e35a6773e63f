"""One owner for the cores. Each model uses all of them, so two at once would only fight.

The owner is a thread, since OpenMP keeps a team of workers for each thread that calls it, and a second team slows both.
"""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from functools import cache
from typing import TypeVar

from dkfnd.tools.runtime import journal

T = TypeVar("T")


def run(work: Callable[[], T]) -> T:
    """Turns go in the order asked for, so that a long job cannot keep a short one waiting. Not re-entrant."""

    def turn() -> T:
        journal.stop_if_asked()
        with journal.inside_a_model():
            return work()

    return _owner(os.getpid()).submit(copy_context().run, turn).result()


@cache
def _owner(process: int) -> ThreadPoolExecutor:
    """A forked process has none of its parent's threads."""
    # Once glibc has freed a block this large it reuses smaller ones, and a layer's output is not paged in anew.
    bytes(31 << 20)
    return ThreadPoolExecutor(1, "dkfnd-models")


_owner(os.getpid())
