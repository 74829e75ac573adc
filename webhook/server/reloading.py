"""Reloads the configuration and users' policies when their files change."""

import asyncio
from collections.abc import Callable

import structlog

from policies.engine.engine import Engine
from webhook.server import metrics
from webhook.server.admission import Admission

log = structlog.get_logger()

_POLL_SECONDS = 1


class ReloadError(Exception):
    pass


class Reloader:
    """`fingerprint` changes when the files do. `load` raises ReloadError, and then the last good set stays."""

    def __init__(self, fingerprint: Callable[[], object], load: Callable[[], Engine]) -> None:
        self._fingerprint = fingerprint
        self._load = load
        self._tried = fingerprint()

    async def follow(self, admission: Admission) -> None:
        seen = self._tried
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            before, seen = seen, await asyncio.to_thread(self._fingerprint)
            # Waiting until the files are still keeps a half-saved one from being taken for the whole.
            if seen == before != self._tried:
                self._tried = seen
                await self._reload(admission)

    async def _reload(self, admission: Admission) -> None:
        try:
            engine = await asyncio.to_thread(self._load)
            if _watched(engine) != _watched(admission.engine):
                raise ReloadError("turning a family on or off takes a restart")
        except Exception as error:
            metrics.RELOAD_FAILED.set(1)
            cause = {"reason": str(error)} if isinstance(error, ReloadError) else {"exc_info": error}
            log.error("keeping the last good configuration and policies", **cause)
        else:
            admission.engine = engine
            metrics.RELOAD_FAILED.set(0)
            log.info("reloaded the configuration and policies")


def _watched(engine: Engine) -> list[str]:
    return [family.name for family in engine.families if family.tables]
