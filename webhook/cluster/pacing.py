"""Background work that neither hammers the API server nor holds up reviews."""

import asyncio
import random
import time

import structlog

from webhook.cluster.errors import ClusterError

log = structlog.get_logger()

# A review needs about three turns of the event loop, and waits for one slice in each.
_SLICE_SECONDS = 0.0001
# Work that can wait rests after each slice, so that a review meets at most one. The loop has no finer timer.
_LEISURELY_SLICE_SECONDS = 0.0003
_REST_SECONDS = 0.001


class Pacer:
    """Await `turn` between the steps of a long computation."""

    def __init__(self, *, leisurely: bool = False) -> None:
        self._slice, self._rest = (_LEISURELY_SLICE_SECONDS, _REST_SECONDS) if leisurely else (_SLICE_SECONDS, 0.0)
        self._since = time.monotonic()

    async def turn(self) -> None:
        if time.monotonic() - self._since > self._slice:
            await asyncio.sleep(self._rest)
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
