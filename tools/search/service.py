"""A JSON service over HTTP: paced, bounded in time and size, and retried within limits."""

import json
import logging
import re
import threading
from collections.abc import Mapping
from time import monotonic
from typing import Any

import httpx

from dkfnd.errors import SearchError
from dkfnd.tools.runtime.journal import holding, sleep, status
from dkfnd.tools.runtime.rate_limiter import RateLimiter

logger = logging.getLogger(__name__)

ATTEMPTS = 3
MAX_REPLY_BYTES = 5_000_000
USUAL_PER_MINUTE = 120


class _HideKeys(logging.Filter):
    """httpx logs each URL, and SerpAPI and Google take their key in the URL."""

    def filter(self, record: logging.LogRecord) -> bool:
        record.msg, record.args = re.sub(r"key=[^&\s]+", "key=hidden", record.getMessage()), ()
        return True


logging.getLogger("httpx").addFilter(_HideKeys())


class JsonService:
    """`refusals` words each HTTP status that trying again cannot cure."""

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
    ) -> None:
        self._name, self._url, self._refusals = name, url, refusals
        self._timeout, self._patience, self._user_agent = timeout, patience, user_agent
        self._limiter = RateLimiter(name, per_minute)
        self._one_at_a_time = threading.Lock()

    def get(self, params: Mapping[str, str | int]) -> dict[str, Any]:
        """Raises `SearchError` with no cause attached: httpx's errors quote the URL, key and all."""
        patience = self._patience
        for attempt in range(ATTEMPTS):
            wait = 0.5 * 2**attempt
            try:
                response, body = self._request(params)
            except httpx.TimeoutException:
                problem = "did not answer in time"
            except httpx.HTTPError:
                problem = "could not be reached"
            else:
                code = response.status_code
                if code == 200:
                    return self._parse(body)
                problem = self._refusals.get(code, f"answered HTTP {code}")
                if code in self._refusals or (code < 500 and code != 429):
                    break
                if code == 429:
                    problem = "is limiting the rate of requests (HTTP 429)"
                if (asked := response.headers.get("retry-after", "")).isdecimal():
                    wait = float(asked)
            if attempt == ATTEMPTS - 1 or wait > patience:
                problem += "; try again later"
                break
            logger.info("%s %s; trying again in %.1f s", self._name, problem, wait)
            status(f"{self._name} {problem}; trying again")
            sleep(wait)
            patience -= wait
        raise SearchError(f"{self._name} {problem}.")

    def _request(self, params: Mapping[str, str | int]) -> tuple[httpx.Response, bytes]:
        with holding(self._one_at_a_time):
            self._limiter.wait()
            deadline = monotonic() + self._timeout
            body = bytearray()
            headers = {"User-Agent": self._user_agent}
            with httpx.stream("GET", self._url, params=params, headers=headers, timeout=self._timeout) as response:
                for chunk in response.iter_bytes():
                    body += chunk
                    if len(body) > MAX_REPLY_BYTES:
                        raise SearchError(f"{self._name} sent over {MAX_REPLY_BYTES:,} bytes; check its address.")
                    if monotonic() > deadline:
                        raise httpx.ReadTimeout("The reply is trickling in.")
            return response, bytes(body)

    def _parse(self, body: bytes) -> dict[str, Any]:
        try:
            reply = json.loads(body)
        except (ValueError, RecursionError):
            reply = None
        if not isinstance(reply, dict):
            raise SearchError(f"{self._name} did not send JSON; check its address.")
        return reply
