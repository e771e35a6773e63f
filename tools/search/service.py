"""A JSON service over HTTP: paced, bounded in time and size, and retried within limits."""

import json
import logging
import re
import threading
from collections import deque
from collections.abc import Mapping
from time import monotonic, sleep
from typing import Any

import httpx

from dkfnd.errors import SearchError

logger = logging.getLogger(__name__)

ATTEMPTS = 3
MAX_REPLY_BYTES = 5_000_000


class _HideKeys(logging.Filter):
    """httpx logs each URL, and SerpAPI takes its key in the URL."""

    def filter(self, record: logging.LogRecord) -> bool:
        record.msg, record.args = re.sub(r"api_key=[^&\s]+", "api_key=hidden", record.getMessage()), ()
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
        self._sent: deque[float] = deque(maxlen=per_minute or 0)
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
                status = response.status_code
                if status == 200:
                    return self._parse(body)
                problem = self._refusals.get(status, f"answered HTTP {status}")
                if status in self._refusals or (status < 500 and status != 429):
                    break
                if status == 429:
                    problem = "is limiting the rate of requests (HTTP 429)"
                if (asked := response.headers.get("retry-after", "")).isdecimal():
                    wait = float(asked)
            if attempt == ATTEMPTS - 1 or wait > patience:
                problem += "; try again later"
                break
            logger.info("%s %s; trying again in %.1f s", self._name, problem, wait)
            sleep(wait)
            patience -= wait
        raise SearchError(f"{self._name} {problem}.")

    def _request(self, params: Mapping[str, str | int]) -> tuple[httpx.Response, bytes]:
        with self._one_at_a_time:
            if self._sent and len(self._sent) == self._sent.maxlen:
                sleep(max(0.0, self._sent[0] + 60 - monotonic()))
            self._sent.append(monotonic())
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
