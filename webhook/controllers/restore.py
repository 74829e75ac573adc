"""Brings back a NodeClass in use that was deleted past the webhook."""

import time
from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial
from typing import Any

import structlog
from prometheus_client import Counter

from policies.engine import Key, Kind, Ref, State
from policies.engine.config import Config
from policies.engine.text import listed
from policies.engine.views import Document
from policies.kaito.restoring import CLASS_TABLES, NEEDED_KINDS, missing_classes, restoration, users_of
from webhook.cluster.api import Api
from webhook.cluster.cache import Cache
from webhook.cluster.errors import ClusterError
from webhook.cluster.pacing import log_failure, now
from webhook.cluster.resources import Resource
from webhook.controllers.queue import WorkQueue

log = structlog.get_logger()

_RESTORES = Counter("usher_class_restores", "NodeClasses restored.")

# A teardown deletes a class and its users together, in no order. This lets their events arrive.
_SETTLE_SECONDS = 1
# A tool that prunes the class would delete it again at once, so each restore waits longer than the last.
_FIRST_REPEAT_SECONDS = 10
_LONGEST_REPEAT_SECONDS = 600
_RETRY_SECONDS = 5
_REFUSED_RETRY_SECONDS = 60
_HANDOVER_SECONDS = 120
_MOST_CONFIRMED_USERS = 8
# Where Kubernetes keeps the Events of cluster-scoped objects.
_EVENTS = Resource(Kind("", "Event", "events", ("v1",), namespaced=True), "v1", "default")


class Restorer:
    """Every replica remembers deleted classes, so that a new leader can still restore one. Only the leader runs."""

    def __init__(self, api: Api, cache: Cache, config: Callable[[], Config]) -> None:
        self._api = api
        self._cache = cache
        self._state: State = cache.state
        self._config = config
        self._queue: WorkQueue[Ref] = WorkQueue()
        # For each class that is gone: its last row, and when it went.
        self._deleted: dict[Ref, tuple[Any, float]] = {}
        # Classes that were free to go, or were deleted with the override.
        self._released: set[Ref] = set()
        # For each class that we restored: the wait before the next restore, and when that wait began.
        self._restored: dict[Ref, tuple[float, float]] = {}
        for table in CLASS_TABLES:
            self._state.subscribe(table, partial(self._follow, table.kind))

    async def run(self) -> None:
        # An earlier leader has had its say on older deletions.
        self._deleted = {ref: gone for ref, gone in self._deleted.items() if now() - gone[1] < _HANDOVER_SECONDS}
        for ref in missing_classes(self._state, self._config()):
            log.warning(
                "a class is referred to or declared, but does not exist", object=str(ref), users=self._users(ref)
            )
            # It went while usher was down, so only KAITO's declaration can say what it held.
            if ref not in self._released:
                self._deleted.setdefault(ref, (None, now()))
                self._queue.add(ref)
        while True:
            ref = await self._queue.get()
            try:
                await self._reconcile(ref)
            except ClusterError as error:
                log_failure(f"restore {ref}", error)
                is_transient = error.status in (0, 429) or error.status >= 500
                self._queue.delay(ref, _RETRY_SECONDS if is_transient else _REFUSED_RETRY_SECONDS)

    def _follow(self, kind: Kind, key: Key, old: Any, new: object) -> None:
        ref = Ref(kind, key)
        if new is not None:
            self._deleted.pop(ref, None)
            self._released.discard(ref)
        elif restoration(ref, old, self._state, self._config(), time.time()):
            self._deleted[ref] = old, now()
            wait, since = self._restored.get(ref, (0, 0))
            self._queue.delay(ref, max(_SETTLE_SECONDS, since + wait - now()))
        else:
            self._released.add(ref)

    async def _reconcile(self, ref: Ref) -> None:
        if ref not in self._deleted:
            return
        resource = self._cache.discovery.resource(ref.kind)
        if resource is None or not self._state.is_current(*NEEDED_KINDS):
            self._queue.delay(ref, _RETRY_SECONDS)
            return
        last_row = self._deleted[ref][0]
        users = users_of(ref, self._state, self._config())[:_MOST_CONFIRMED_USERS]
        live = await self._cache.read_live(users)
        if len(live) < len(users):
            raise ClusterError("its users could not be read")
        with self._state.assuming(live):
            document = restoration(ref, last_row, self._state, self._config(), time.time())
        if document is None:
            self._deleted.pop(ref, None)
            return
        try:
            created = await self._api.write(
                "POST", resource.path(), document | {"apiVersion": ref.kind.api_version(resource.version)}
            )
        except ClusterError as error:
            # Someone else was quicker. While the CRD terminates, the API server refuses, and we try again later.
            if error.status == 409:
                return
            raise
        self._note_restore(ref)
        await self._announce(ref, created)

    def _note_restore(self, ref: Ref) -> None:
        wait, since = self._restored.get(ref, (0, 0))
        recent = wait and now() - since < 2 * _LONGEST_REPEAT_SECONDS
        next_wait = min(2 * wait, _LONGEST_REPEAT_SECONDS) if recent else _FIRST_REPEAT_SECONDS
        self._restored[ref] = next_wait, now()
        _RESTORES.inc()
        log.warning("restored a deleted class", object=str(ref), users=self._users(ref))

    async def _announce(self, ref: Ref, created: Document) -> None:
        stamp = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        name = ref.key[1]
        event = {
            "metadata": {"generateName": f"{name[:200]}."},
            "involvedObject": {
                "apiVersion": created["apiVersion"],
                "kind": ref.kind.name,
                "name": name,
                "uid": created["metadata"]["uid"],
            },
            "type": "Warning",
            "reason": "Restored",
            "message": f"usher restored this class: it was deleted while in use by {self._users(ref)}",
            "source": {"component": "usher"},
            "firstTimestamp": stamp,
            "lastTimestamp": stamp,
            "count": 1,
        }
        await self._api.write("POST", _EVENTS.path(), event)

    def _users(self, ref: Ref) -> str:
        return listed([str(user) for user in users_of(ref, self._state, self._config())])
