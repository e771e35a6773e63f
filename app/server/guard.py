"""What a request must pass before it reaches a route: its Host, its Origin, its token and its size."""

import asyncio
import hmac
import ipaddress
from collections.abc import Collection
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY_BYTES = 1_000_000
MAX_UPLOAD_BYTES = 20_000_000
_SECONDS_FOR_A_BODY = 30
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}


def is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host.lower() == "localhost"


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


class Guard:
    """The Host must be loopback or one of `names`, so that no other site can point its own name here.

    With a token, a bare IP address will do as well.
    """

    def __init__(self, app: ASGIApp, names: Collection[str], token: str | None) -> None:
        self._app, self._names, self._token = app, {name.lower() for name in names}, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_safely(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        most = MAX_UPLOAD_BYTES if scope["path"] == "/api/read" else MAX_BODY_BYTES
        read = self._refusal(Headers(scope=scope), scope["path"], most) or await _body(receive, most)
        if isinstance(read, tuple):
            headers = {"WWW-Authenticate": "Bearer"} if read[0] == 401 else None
            return await JSONResponse({"detail": read[1]}, read[0], headers)(scope, receive, send_safely)
        unread: list[Message] = [{"type": "http.request", "body": read}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        return await self._app(scope, replay, send_safely)

    def _refusal(self, headers: Headers, path: str, most: int) -> tuple[int, str] | None:
        host = headers.get("host", "").lower()
        try:
            name = "" if set(host) & set("@/\\?#") else urlsplit(f"//{host}").hostname or ""
        except ValueError:
            name = ""
        if not (is_loopback(name) or name in self._names or (self._token and _address(name))):
            return 400, "This server does not answer to that name; start it with --allow-host NAME."
        if headers.get("origin", f"http://{host}").lower() not in (f"http://{host}", f"https://{host}"):
            return 403, "Requests from other sites are refused."
        if path.startswith("/api/") and self._token:
            scheme, _, given = headers.get("authorization", "").partition(" ")
            if not (scheme.lower() == "bearer" and hmac.compare_digest(given.encode(), self._token.encode())):
                return 401, "This server needs its token, as `Authorization: Bearer TOKEN`."
        length = headers.get("content-length", "0")
        return _too_large(most) if length.isdecimal() and (len(length) > 12 or int(length) > most) else None


def _too_large(most: int) -> tuple[int, str]:
    return 413, f"A request holds at most {most:,} bytes."


async def _body(receive: Receive, most: int) -> bytes | tuple[int, str]:
    body = bytearray()
    try:
        async with asyncio.timeout(_SECONDS_FOR_A_BODY):
            while (message := await receive())["type"] == "http.request":
                body += message.get("body", b"")
                if len(body) > most:
                    return _too_large(most)
                if not message.get("more_body"):
                    return bytes(body)
    except TimeoutError:
        pass
    return 408, "The request did not arrive whole."
