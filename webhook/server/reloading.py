"""Reloads the configuration and users' policies when their files change."""

import asyncio
from collections.abc import Callable
from typing import Any

import structlog

from policies.engine import Engine, Table
from policies.engine.family import POLICY_FAMILY
from policies.engine.text import listed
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
        started_with = admission.engine
        seen = self._tried
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            before, seen = seen, await asyncio.to_thread(self._fingerprint)
            # Waiting until the files are still keeps a half-saved one from being taken for the whole.
            if seen == before and seen != self._tried:
                self._tried = seen
                await self._reload(admission, started_with)

    async def _reload(self, admission: Admission, started_with: Engine) -> None:
        try:
            engine = await asyncio.to_thread(self._load)
            _check_watches(started_with, engine)
        except Exception as error:
            metrics.RELOAD_FAILED.set(1)
            cause = {"reason": str(error)} if isinstance(error, ReloadError) else {"exc_info": error}
            log.error("keeping the last good configuration and policies", **cause)
        else:
            for table in _tables_of_policies(engine):
                (admission.cache or admission.state).add(table)
            admission.engine = engine
            metrics.RELOAD_FAILED.set(0)
            log.info("reloaded the configuration and policies")


def _check_watches(running: Engine, new: Engine) -> None:
    """The state's tables and indexes are fixed at the start. Only those of users' policies can join later."""
    before, after = _tables_by_family(running), _tables_by_family(new)
    if before.keys() != after.keys():
        raise ReloadError("turning a family on or off takes a restart")
    for name, tables in after.items():
        resources = sorted({table.kind.resource for table in tables - before[name]})
        if resources:
            raise ReloadError(f"a setting that makes {name} watch {listed(resources)} takes a restart")


def _tables_by_family(engine: Engine) -> dict[str, set[Table[Any]]]:
    return {
        family.name: {table for table in family.tables if table.is_watched(engine.config)}
        for family in engine.families
        if family.tables and family.name != POLICY_FAMILY
    }


def _tables_of_policies(engine: Engine) -> list[Table[Any]]:
    return [table for family in engine.families if family.name == POLICY_FAMILY for table in family.tables]
