"""A limit on the whole of an HTTP request."""

import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import httpx


@contextmanager
def deadline(seconds: float) -> Iterator[object]:
    """httpx times each read alone, so a reply that trickles in is ended by shutting its socket. Yields a trace hook."""
    connections: list[socket.socket] = []
    late = threading.Event()

    def trace(event: str, details: dict[str, Any]) -> None:
        if event == "connection.connect_tcp.complete":
            connections.append(details["return_value"].get_extra_info("socket").dup())

    def end() -> None:
        late.set()
        for connection in connections:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    timer = threading.Timer(seconds, end)
    timer.daemon = True
    timer.start()
    try:
        yield trace
    finally:
        timer.cancel()
        for connection in connections:
            connection.close()
        if late.is_set():
            raise httpx.ReadTimeout("The reply is trickling in.")
