"""The one policy for trying a request again."""

import math
import re
from collections.abc import Callable, Mapping
from typing import NamedTuple, TypeVar

from tenacity import RetryCallState, Retrying, retry_if_exception, stop_after_attempt, wait_exponential

from dkfnd.tools.runtime.journal import sleep, status

T = TypeVar("T")

ATTEMPTS = 3
_BACKOFF = wait_exponential(multiplier=0.5)


class Setback(NamedTuple):
    """A failure that may pass. `problem` is shown to the user, so it never quotes a server or an address.

    `wait` is the pause in seconds, where the server asked for one.
    """

    problem: str
    wait: float | None = None


def retried(
    request: Callable[[], T],
    setback_in: Callable[[BaseException], Setback | None],
    *,
    attempts: int = ATTEMPTS,
    patience: float = math.inf,
) -> T:
    """Raises the last error once it is no setback, or the attempts or the `patience`, in seconds of waiting, run out.

    A check that is stopped ends during the pause.
    """

    def setback(state: RetryCallState) -> Setback:
        error = state.outcome and state.outcome.exception()
        found = error and setback_in(error)
        assert found, "tenacity waits only after a setback"
        return found

    def pause(state: RetryCallState) -> float:
        asked = setback(state).wait
        return _BACKOFF(state) if asked is None else asked

    def gives_up(state: RetryCallState) -> bool:
        return stop_after_attempt(attempts)(state) or state.idle_for + state.upcoming_sleep > patience

    def announce(state: RetryCallState) -> None:
        when = f" in {state.upcoming_sleep:.1f} s" if state.upcoming_sleep else ""
        status(f"{setback(state).problem}; trying again{when}")

    may_pass = retry_if_exception(lambda error: setback_in(error) is not None)
    policy = Retrying(retry=may_pass, wait=pause, stop=gives_up, before_sleep=announce, sleep=sleep, reraise=True)
    return policy(request)


def asked_wait(headers: Mapping[str, str]) -> float | None:
    """The seconds that a reply asks its client to wait. OpenAI's servers give them in thousandths too."""
    for name, scale in (("retry-after-ms", 1000), ("retry-after", 1)):
        if re.fullmatch(r"\d+(\.\d+)?", asked := headers.get(name, "")):
            return float(asked) / scale
    return None
