"""Lets the items that are being checked at once share a model's calls."""

import threading
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import Future
from functools import partial
from typing import Generic, TypeVar

from dkfnd.tools.models import cores

T = TypeVar("T")
R = TypeVar("R")


class Batcher(Generic[T, R]):
    """Whoever gets the cores also runs what others are waiting for, if it is of the same `kind`.

    The `size`s of a batch's inputs add up to `most` or less, unless one alone is larger.
    """

    def __init__(
        self,
        run: Callable[[list[T]], Sequence[R]],
        kind: Callable[[T], Hashable],
        most: int,
        size: Callable[[T], int] = lambda value: 1,
    ) -> None:
        self._run, self._kind, self._most, self._size = run, kind, most, size
        self._waiting: dict[Future[R], T] = {}
        self._lock = threading.Lock()

    def __call__(self, inputs: Sequence[T]) -> list[R]:
        own: dict[Future[R], T] = {Future(): value for value in inputs}
        with self._lock:
            self._waiting.update(own)
        try:
            for result, value in own.items():
                if not result.done():
                    cores.run(partial(self._run_with, result, value))
            return [result.result() for result in own]
        finally:
            with self._lock:
                for result in own:
                    self._waiting.pop(result, None)

    def _run_with(self, first: Future[R], value: T) -> None:
        """If the call fails, only its caller is told. The others try for themselves."""
        if first.done():
            return
        kind, batch, room = self._kind(value), {first: value}, self._most - self._size(value)
        with self._lock:
            del self._waiting[first]
            for result, other in self._waiting.items():
                if self._kind(other) == kind:
                    if (room := room - self._size(other)) < 0:
                        break
                    batch[result] = other
        for result, output in zip(batch, self._run([*batch.values()]), strict=True):
            result.set_result(output)
        with self._lock:
            for result in batch:
                self._waiting.pop(result, None)
