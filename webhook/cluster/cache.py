"""Runs a watch for each kind that the families need and the cluster serves, and says how far to trust the result."""

import asyncio
from collections.abc import Collection, Sequence
from typing import Any

import structlog

from policies.engine import Kind, Ref, State, Table
from policies.engine.views import Json
from policies.kube.deployments import DEPLOYMENT
from webhook.cluster.api import Api
from webhook.cluster.discovery import Discovery
from webhook.cluster.errors import ClusterError
from webhook.cluster.pacing import Backoff, log_failure
from webhook.cluster.resources import Resource, read_header
from webhook.cluster.watch import Watch, forget

log = structlog.get_logger()

_DISCOVERY_SECONDS = 2
_ASSESS_SECONDS = 0.1
# Between two slices of the work that indexes have put off, and between two looks for such work.
_CATCH_UP_REST_SECONDS = 0.002
_CATCH_UP_IDLE_SECONDS = 0.05
# Well inside the webhook timeout of 5 s, even over several rounds.
_LIVE_READ_SECONDS = 1


def active_tables(state: State, kind: Kind, discovery: Discovery) -> list[Table[Any]]:
    return [table for table in state.tables[kind] if not table.only_with or discovery.resource(table.only_with)]


class _KindWatches:
    """The watches of one kind: one, or one for each namespace."""

    def __init__(self, watches: Sequence[Watch], tables: list[Table[Any]], group: asyncio.TaskGroup) -> None:
        self.watches = watches
        self.tables = tables
        self._tasks = [group.create_task(watch.run()) for watch in watches]

    @property
    def has_ended(self) -> bool:
        return any(task.done() for task in self._tasks)

    @property
    def is_awaited(self) -> bool:
        return any(watch.is_worth_waiting_for for watch in self.watches)

    def stop(self) -> None:
        for task in self._tasks:
            task.cancel()


class Cache:
    def __init__(self, api: Api, state: State, stale_after: float, deployment_namespaces: Sequence[str] = ()) -> None:
        self._api = api
        self.state = state
        self._stale_after = stale_after
        self._deployment_namespaces = deployment_namespaces
        self.discovery = Discovery(api)
        self._running: dict[Kind, _KindWatches] = {}
        self._noticed: set[Kind] = set()
        # Set once. A replica whose cache goes stale later must stay in service, or an outage would take them all.
        self.synced = asyncio.Event()

    async def run(self) -> None:
        backoff = Backoff()
        self.state.defers_work = True
        async with asyncio.TaskGroup() as group:
            group.create_task(self._catch_up_forever())
            group.create_task(self._assess_forever())
            while True:
                try:
                    await self.discovery.refresh()
                except ClusterError as error:
                    log_failure("discover the served kinds", error)
                    await backoff.wait(error.retry_after)
                    continue
                backoff.reset()
                self._noticed.clear()
                for kind in list(self.state.tables):
                    await self._reconcile(kind, group)
                await asyncio.sleep(_DISCOVERY_SECONDS)

    def awaited(self) -> list[Kind]:
        """The kinds whose first list is still to come. One broken kind must not keep all families out of service."""
        given_up = {kind for kind, running in self._running.items() if not running.is_awaited}
        return [kind for kind in self.state.tables if kind not in self.state.complete and kind not in given_up]

    def add(self, table: Table[Any]) -> None:
        """Watch one more table, from the next round of discovery on."""
        if table not in self.state.tables.get(table.kind, ()):
            self.state.add(table)
            self.state.complete.discard(table.kind)
            if table.kind in self._running:
                self._running.pop(table.kind).stop()

    def ages(self) -> dict[Kind, float]:
        return {kind: max(watch.age for watch in running.watches) for kind, running in self._running.items()}

    def notice(self, kind: Kind) -> None:
        """A review of a kind that we think absent means new CRDs: until discovery has caught up, empty is unknown."""
        if kind not in self._noticed:
            self._noticed.add(kind)
            if not self.discovery.resource(kind):
                self.state.complete.intersection_update(self._running)

    async def read_live(self, refs: Collection[Ref]) -> dict[Ref, Json | None]:
        """Each object as it is now, with None for one that is gone. One that cannot be read in time is left out.

        A reference without a name stands for every object of its kind.
        """
        found: dict[Ref, Json | None] = {}

        async def read(ref: Ref, resource: Resource) -> None:
            try:
                async with asyncio.timeout(_LIVE_READ_SECONDS):
                    found.update(await (self._read_one if ref.key[1] else self._read_all)(ref, resource))
            except (ClusterError, TimeoutError) as error:
                log.warning("cannot confirm a denial", object=str(ref), reason=str(error) or "no answer in time")

        resources = {ref: self.discovery.resource(ref.kind) for ref in refs}
        await asyncio.gather(*(read(ref, resource) for ref, resource in resources.items() if resource))
        return found

    async def _read_one(self, ref: Ref, resource: Resource) -> dict[Ref, Json | None]:
        namespace, name = ref.key
        items = await resource._replace(namespace=namespace).named(self._api, name)
        return {ref: items[0] if items else None}

    async def _read_all(self, ref: Ref, resource: Resource) -> dict[Ref, Json | None]:
        listed: dict[Ref, Json | None] = {}
        async for page in resource.pages(self._api):
            listed |= {Ref(ref.kind, read_header(item).key): item for item in page.items or ()}
        cached = self.state.keys(ref.kind) if ref.kind in self.state.tables else set()
        return {ref: None} | dict.fromkeys(Ref(ref.kind, key) for key in cached) | listed

    async def _reconcile(self, kind: Kind, group: asyncio.TaskGroup) -> None:
        tables = active_tables(self.state, kind, self.discovery)
        running = self._running.get(kind)
        # Only its own 404 ends a watch: an API server that is starting may briefly not list a kind that it serves.
        if running and not running.has_ended and running.tables == tables:
            return
        if running:
            self._running.pop(kind).stop()
        resource = self.discovery.resource(kind)
        self.state.idle.update(self.state.tables[kind])
        self.state.idle.difference_update(tables)
        if resource and tables:
            resource = resource._replace(metadata_only=all(table.metadata_only for table in tables))
            watches = [
                Watch(
                    self._api,
                    self.state,
                    resource._replace(namespace=namespace),
                    self._stale_after,
                    optional=all(table.optional for table in tables),
                    is_in_service=self.synced.is_set,
                )
                for namespace in self._namespaces(resource, tables)
            ]
            self._running[kind] = _KindWatches(watches, tables, group)
            self.state.complete.discard(kind)
            log.info("watching", resource=kind.resource, version=resource.version)
        elif running or kind not in self.state.complete:
            self.state.complete.discard(kind)
            await forget(self.state, kind, self.state.keys(kind))
            self.state.complete.add(kind)
            self.state.stale.discard(kind)
            log.info("idle until the cluster serves it", resource=kind.resource)

    def _namespaces(self, resource: Resource, tables: Sequence[Table[Any]]) -> Sequence[str]:
        # The list says where controllers run. A table of workloads needs every namespace.
        narrowed = resource.kind == DEPLOYMENT and not any(table.only_with for table in tables)
        return self._deployment_namespaces if narrowed and self._deployment_namespaces else [""]

    async def _catch_up_forever(self) -> None:
        """Indexes put off what would hold the loop for long. What they have yet to work out is unknown meanwhile."""
        while True:
            try:
                has_more = self.state.catch_up()
            except Exception:
                log.exception("an index failed to catch up")
                await asyncio.sleep(_DISCOVERY_SECONDS)
            else:
                await asyncio.sleep(_CATCH_UP_REST_SECONDS if has_more else _CATCH_UP_IDLE_SECONDS)

    async def _assess_forever(self) -> None:
        while True:
            for kind, running in self._running.items():
                if all(watch.listed for watch in running.watches):
                    self.state.complete.add(kind)
                self._mark_stale(kind, any(watch.is_stale for watch in running.watches))
            if not self.synced.is_set() and not self.awaited():
                self.synced.set()
            await asyncio.sleep(_ASSESS_SECONDS)

    def _mark_stale(self, kind: Kind, stale: bool) -> None:
        if not stale:
            self.state.stale.discard(kind)
        elif kind not in self.state.stale and kind in self.state.complete:
            self.state.stale.add(kind)
            log.warning("the cache is stale; denials that need it are warnings", resource=kind.resource)
