"""A bar with the time left or, where no terminal is, a line now and then."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.progress import MofNCompleteColumn, Progress

from dkfnd.app.terminal import say, stderr


@contextmanager
def progress(doing: str, total: int, seconds_between_lines: float = 10) -> Iterator[Callable[[], None]]:
    """Yields what to call as each one is done."""
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(
        *columns, console=stderr, refresh_per_second=2, redirect_stdout=False, speed_estimate_period=600
    ) as bar:
        task = bar.add_task(doing, total=total)
        last_line = 0.0

        def advance() -> None:
            nonlocal last_line
            bar.advance(task)
            if not stderr.is_terminal and time.monotonic() - last_line > seconds_between_lines:
                last_line, state = time.monotonic(), bar.tasks[0]
                left = "" if state.time_remaining is None else f", about {state.time_remaining:.0f} s left"
                say(f"{doing}: {state.completed:.0f}/{total}{left}")

        yield advance
