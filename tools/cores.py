"""One owner for the cores. Each model uses all of them, so two at once would only fight."""

import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from dkfnd.tools import journal

_changed = threading.Condition()
_waiting: deque[object] = deque()


@contextmanager
def turn() -> Iterator[None]:
    """Turns go in the order asked for, so that a long job cannot keep a short one waiting. Not re-entrant."""
    ticket = object()
    try:
        with _changed:
            _waiting.append(ticket)
            _changed.wait_for(lambda: _waiting[0] is ticket)
        journal.stop_if_asked()
        with journal.inside_a_model():
            yield
    finally:
        with _changed:
            _waiting.remove(ticket)
            _changed.notify_all()
