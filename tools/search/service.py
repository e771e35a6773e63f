"""A JSON service over HTTP: paced, bounded in time and size, and retried within limits."""

import json
import logging
import re
from collections.abc import Callable, Mapping
from copy import copy
from typing import Any, Self

import httpx

from dkfnd.errors import SearchError, without_password
from dkfnd.tools.runtime.deadline import deadline
from dkfnd.tools.runtime.rate_limiter import RateLimiter
from dkfnd.tools.runtime.retries import Setback, asked_wait, retried

MAX_REPLY_BYTES = 5_000_000
USUAL_PER_MINUTE = 120


class _HideKeys(logging.Filter):
    """httpx logs each URL, and SerpAPI and Google take their key in the URL."""

    def filter(self, record: logging.LogRecord) -> bool:
        record.msg, record.args = re.sub(r"key=[^&\s]+", "key=hidden", without_password(record.getMessage())), ()
        return True


logging.getLogger("httpx").addFilter(_HideKeys())


class _BusyError(httpx.HTTPError):
    pass


class JsonService:
    """`refusals` words each HTTP status that trying again cannot cure. `is_busy` knows a passing error sent as 200."""

    def __init__(
        self,
        name: str,
        url: str,
        *,
        timeout: float,
        patience: float,
        refusals: Mapping[int, str],
        user_agent: str = "dkfnd",
        per_minute: int | None = None,
        at_once: int = 1,
        is_busy: Callable[[dict[str, Any]], bool] = lambda reply: False,
    ) -> None:
        self._name, self._url, self._refusals, self._is_busy = name, url, refusals, is_busy
        self._timeout, self._patience = timeout, patience
        # SearXNG's limiter refuses a client that names no language.
        self._headers = {"User-Agent": user_agent, "Accept-Language": "en, *;q=0.5"}
        self._limiter = RateLimiter(name, per_minute, at_once=at_once)

    def at(self, url: str) -> Self:
        """The same service at another address, under the same limit of rate."""
        other = copy(self)
        other._url = url
        return other

    def get(self, params: Mapping[str, str | int]) -> dict[str, Any]:
        """Raises `SearchError` with no cause attached: httpx's errors quote the URL, key and all."""
        try:
            return retried(lambda: self._answer(params), self._setback, patience=self._patience)
        except httpx.HTTPError as error:
            problem = self._problem(error) + ("; try again later" if self._setback(error) else "")
        raise SearchError(f"{problem}.")

    def _answer(self, params: Mapping[str, str | int]) -> dict[str, Any]:
        if self._is_busy(reply := self._parse(self._request(params))):
            raise _BusyError("It is busy.")
        return reply

    def _setback(self, error: BaseException) -> Setback | None:
        if isinstance(error, httpx.HTTPStatusError):
            code = error.response.status_code
            may_pass = code not in self._refusals and (code >= 500 or code == 429)
            return Setback(self._problem(error), asked_wait(error.response.headers)) if may_pass else None
        return Setback(self._problem(error)) if isinstance(error, httpx.HTTPError) else None

    def _problem(self, error: httpx.HTTPError) -> str:
        if isinstance(error, httpx.HTTPStatusError):
            code = error.response.status_code
            usual = "is limiting the rate of requests (HTTP 429)" if code == 429 else f"answered HTTP {code}"
            return f"{self._name} {self._refusals.get(code, usual)}"
        if isinstance(error, _BusyError):
            return f"{self._name} is too busy"
        late = isinstance(error, httpx.TimeoutException)
        return f"{self._name} {'did not answer in time' if late else 'could not be reached'}"

    def _request(self, params: Mapping[str, str | int]) -> bytes:
        with self._limiter.turn():
            body = bytearray()
            with (
                deadline(self._timeout) as trace,
                httpx.Client(headers=self._headers, timeout=self._timeout) as client,
                client.stream("GET", self._url, params=params, extensions={"trace": trace}) as response,
            ):
                for chunk in response.iter_bytes():
                    body += chunk
                    if len(body) > MAX_REPLY_BYTES:
                        raise SearchError(f"{self._name} sent over {MAX_REPLY_BYTES:,} bytes; check its address.")
        if response.status_code != 200:
            raise httpx.HTTPStatusError("There is no answer.", request=response.request, response=response)
        return bytes(body)

    def _parse(self, body: bytes) -> dict[str, Any]:
        try:
            reply = json.loads(body)
        except (ValueError, RecursionError):
            reply = None
        if not isinstance(reply, dict):
            raise SearchError(f"{self._name} did not send JSON; check its address.")
        return reply
