"""Keeps `status.nodeCount` true. The API server drops a status that comes with the spec, so a mutator is not enough."""

import asyncio
from collections.abc import Callable

import structlog
from prometheus_client import Counter, Gauge

from policies.engine import Key, State
from policies.engine.request import FIELD_MANAGER
from policies.volcano.hypernode.kinds import HYPERNODE, NODE
from policies.volcano.hypernode.model.topology import Topology
from policies.volcano.hypernode.tables import HYPERNODES, HyperNodeRow
from webhook.cluster.api import Api
from webhook.cluster.errors import ClusterError
from webhook.cluster.pacing import Pacer, log_failure, now
from webhook.cluster.resources import Resource
from webhook.controllers.queue import WorkQueue
from webhook.nesting import read_document

log = structlog.get_logger()

_WRITES = Counter("usher_node_count_writes", "Writes of status.nodeCount.")
_CONTESTED = Gauge("usher_node_counts_contested", "HyperNodes whose count another writer keeps overwriting.")

# A lagging replica's mutator may undo a write once or twice. More often than that is a fight.
_TOLERATED_OVERWRITES = 2
_LONGEST_BACKOFF_SECONDS = 600
_RETRY_SECONDS = 2
_PROBE_SECONDS = 3
_MERGE_PATCH = "application/merge-patch+json"


class NodeCounts:
    def __init__(self, api: Api, state: State, is_wanted: Callable[[], bool]) -> None:
        self._is_wanted = is_wanted
        self._api = api
        self._state = state
        self._topology = state.index(Topology)
        self._queue: WorkQueue[str] = WorkQueue()
        # By name: the count that we wrote last, and how often and when a write of ours was last undone.
        self._written: dict[str, int] = {}
        self._overwrites: dict[str, tuple[int, float]] = {}
        self._topology.on_count_change(self._queue.add)
        state.subscribe(HYPERNODES, self._follow)
        _CONTESTED.set_function(lambda: len(self._contested()))

    async def run(self) -> None:
        self._written.clear()
        for _, name in self._state.rows(HYPERNODES):
            self._queue.add(name)
        async with asyncio.TaskGroup() as group:
            group.create_task(self._end_backoffs_forever())
            await self._write_forever()

    async def _write_forever(self) -> None:
        pacer = Pacer()
        while True:
            name = await self._queue.get()
            try:
                await self._reconcile(name)
            except ClusterError as error:
                if error.status != 404:
                    log_failure(f"patch {HYPERNODE.resource}/status", error)
                    self._queue.delay(name, _RETRY_SECONDS)
                    # What failed one write is likely to fail the next.
                    await asyncio.sleep(max(error.retry_after, _RETRY_SECONDS / 4))
            await pacer.turn()

    async def _reconcile(self, name: str) -> None:
        while not (self._state.is_current(NODE, HYPERNODE) and self._is_wanted()):  # noqa: ASYNC110
            await asyncio.sleep(_RETRY_SECONDS / 4)
        row = self._state.rows(HYPERNODES).get(("", name))
        # A count that is not worked out yet is None. The index announces it once it is.
        count = self._topology.node_count(name)
        if row is None or count is None or row.stored_count == count:
            return
        self._written[name] = count
        await self._api.write("PATCH", _status_path(name), {"status": {"nodeCount": count}}, _MERGE_PATCH)
        _WRITES.inc()

    async def _end_backoffs_forever(self) -> None:
        """Once the mutator is called again, the other writer can no longer undo a count."""
        while True:
            await asyncio.sleep(_PROBE_SECONDS)
            contested = self._contested()
            if contested and await self._is_mutator_called(contested[0]):
                log.info("the mutating webhook is called again; writing the contested counts", count=len(contested))
                self._overwrites.clear()
                for name in contested:
                    self._queue.hasten(name)

    async def _is_mutator_called(self, name: str) -> bool:
        """Try a wrong count in a dry run. Other calls may never come, or may reach another replica."""
        wrong = (self._topology.node_count(name) or 0) + 1
        # The mutator leaves the writes of usher's own field manager alone.
        query = {"dryRun": "All", "fieldManager": f"{FIELD_MANAGER}-probe"}
        headers, patch = {"Content-Type": _MERGE_PATCH}, {"status": {"nodeCount": wrong}}
        try:
            async with self._api.call("PATCH", _status_path(name), query, headers, patch) as response:
                answer = read_document(await response.read())
        except ClusterError:
            return False
        return bool(answer.get("status", {}).get("nodeCount") != wrong)

    def _follow(self, key: Key, old: HyperNodeRow | None, new: HyperNodeRow | None) -> None:
        name = key[1]
        if new is None:
            self._written.pop(name, None)
            self._overwrites.pop(name, None)
            return
        ours = self._written.get(name)
        undone = old is not None and ours is not None and old.stored_count == ours != new.stored_count
        if undone and self._topology.node_count(name) not in (None, new.stored_count):
            self._back_off(name)
        self._queue.add(name)

    def _back_off(self, name: str) -> None:
        times = self._recent_overwrites(name) + 1
        self._overwrites[name] = times, now()
        if times > _TOLERATED_OVERWRITES:
            seconds = min(2 ** min(times, 10), _LONGEST_BACKOFF_SECONDS)
            self._queue.delay(name, seconds)
            log.warning(
                "another writer keeps changing nodeCount; is the mutating webhook registered?", name=name, wait=seconds
            )

    def _recent_overwrites(self, name: str) -> int:
        times, last = self._overwrites.get(name, (0, 0.0))
        return times if now() - last < 2 * _LONGEST_BACKOFF_SECONDS else 0

    def _contested(self) -> list[str]:
        return [name for name in self._overwrites if self._recent_overwrites(name) > _TOLERATED_OVERWRITES]


def _status_path(name: str) -> str:
    return f"{Resource(HYPERNODE, HYPERNODE.versions[0]).path(name)}/status"
