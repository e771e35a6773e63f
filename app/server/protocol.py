"""uvicorn's HTTP, with a limit on the time that a request's headers may take. It has none of its own."""

import asyncio

from uvicorn.protocols.http.h11_impl import H11Protocol

SECONDS_FOR_HEADERS = 10.0


class WithHeaderDeadline(H11Protocol):
    _deadline: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._watch()

    def data_received(self, data: bytes) -> None:
        super().data_received(data)
        self._watch()

    def _watch(self) -> None:
        answering = self.cycle is not None and not self.cycle.response_complete
        if answering and self._deadline:
            self._deadline.cancel()
            self._deadline = None
        elif not answering and not self._deadline:
            self._deadline = self.loop.call_later(SECONDS_FOR_HEADERS, self.transport.close)
