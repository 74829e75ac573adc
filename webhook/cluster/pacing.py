"""Background work that neither hammers the API server nor holds up reviews."""

import asyncio
import random
import time
from typing import NamedTuple

import structlog

from webhook.cluster.errors import ClusterError

log = structlog.get_logger()


def now() -> float:
    """Seconds on the event loop's monotonic clock, which tests can fast-forward."""
    return asyncio.get_running_loop().time()


class Pace(NamedTuple):
    """How long work may hold the loop, and how long it then rests, in seconds."""

    work: float
    rest: float


# Before a replica is ready, only probes can be waiting.
STARTING = Pace(0.002, 0)
# A review needs about three turns of the event loop, and waits for one slice in each.
PROMPT = Pace(0.0001, 0)
# Work that can wait rests after each slice, so that a review meets at most one. The loop has no finer timer.
BACKGROUND = Pace(0.0003, 0.001)


class Pacer:
    """Await `turn` between the steps of a long computation."""

    def __init__(self, pace: Pace = PROMPT) -> None:
        self._pace = pace
        # uvloop's own clock stands still while a task runs.
        self._since = time.monotonic()

    async def turn(self) -> None:
        if time.monotonic() - self._since > self._pace.work:
            await asyncio.sleep(self._pace.rest)
            self._since = time.monotonic()


class Backoff:
    """Waits of 0.8 s to 30 s with jitter, as in client-go."""

    def __init__(self) -> None:
        self._seconds = 0.8

    def reset(self) -> None:
        self._seconds = 0.8

    async def wait(self, at_least: float = 0) -> None:
        await asyncio.sleep(max(at_least, self._seconds * random.uniform(0.7, 1)))
        self._seconds = min(30, self._seconds * 2)


def log_failure(action: str, error: ClusterError) -> None:
    """RBAC's refusal names the user, the verb and the resource. Admission refuses with 403 too."""
    if error.status == 403 and "forbidden: User" in str(error):
        log.error("missing permission", action=action, reason=str(error))
    else:
        log.warning("API call failed", action=action, status=error.status, reason=str(error))
