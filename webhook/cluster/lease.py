"""Leader election on a Lease, with every deadline on the monotonic clock.

The client library's own election keeps leading through a hung call, so it is not used.
"""

import asyncio
import secrets
import socket
from collections.abc import Callable, Coroutine
from contextlib import suppress
from datetime import UTC, datetime

import structlog

from policies.engine import Kind
from policies.engine.views import Document
from webhook.cluster.api import CALL_SECONDS, Api
from webhook.cluster.errors import ClusterError
from webhook.cluster.pacing import log_failure, now
from webhook.cluster.resources import Resource

log = structlog.get_logger()

LEASE = Kind("coordination.k8s.io", "Lease", "leases", ("v1",), namespaced=True)
# Others take over after seeing no renewal for this long.
DURATION_SECONDS = 15
# The leader stops this long after it sent its last good renewal, which leaves time for a write in flight to end.
LEAD_SECONDS = DURATION_SECONDS - CALL_SECONDS - 1
_RETRY_SECONDS = 2
_RELEASE_SECONDS = 2


class Election:
    def __init__(self, api: Api, namespace: str, name: str) -> None:
        self._api = api
        self._resource = Resource(LEASE, "v1", namespace)
        self._name = name
        self._identity = f"{socket.gethostname()}_{secrets.token_hex(4)}"
        self._lease: Document | None = None
        self._seen_at = 0.0
        self._lead_until = 0.0

    def is_leader(self) -> bool:
        return now() < self._lead_until

    async def run(self, lead: Callable[[], Coroutine[None, None, None]]) -> None:
        """Run `lead` whenever this replica holds the Lease, and give the Lease up when cancelled."""
        try:
            while True:
                if await self._try_to_hold():
                    log.info("leading", lease=self._name, identity=self._identity)
                    await self._serve_term(lead)
                    log.warning("stopped leading", lease=self._name)
                await asyncio.sleep(_RETRY_SECONDS)
        finally:
            await self._release()

    async def _serve_term(self, lead: Callable[[], Coroutine[None, None, None]]) -> None:
        async with asyncio.TaskGroup() as group:
            working = group.create_task(lead())
            with suppress(TimeoutError):
                while self.is_leader():
                    async with asyncio.timeout(self._lead_until - now()):
                        await asyncio.sleep(_RETRY_SECONDS)
                        await self._try_to_hold()
            self._lead_until = 0
            working.cancel()

    async def _try_to_hold(self) -> bool:
        started = now()
        try:
            lease = await self._api.get(self._resource.path(self._name))
            if lease != self._lease:
                self._lease, self._seen_at = lease, now()
            if self._is_taken():
                self._lead_until = 0
                return False
            self._lease = await self._write(self._identity)
        except ClusterError as error:
            if error.status != 409:
                log_failure(f"hold the Lease {self._resource.namespace}/{self._name}", error)
            return False
        self._lead_until = started + LEAD_SECONDS
        return self.is_leader()

    def _is_taken(self) -> bool:
        if self._lease is None:
            # The holder of a deleted Lease may not have noticed yet.
            return not self.is_leader() and self._seen_at > 0 and now() - self._seen_at < DURATION_SECONDS
        spec = self._lease.get("spec", {})
        if spec.get("holderIdentity", "") in ("", self._identity):
            return False
        # The holder's clock may differ from ours, so what counts is how long we have seen no change.
        return bool(now() - self._seen_at < spec.get("leaseDurationSeconds", DURATION_SECONDS))

    async def _write(self, holder: str) -> Document:
        stamp = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")
        lease = self._lease or {"metadata": {"name": self._name}}
        spec = {**lease.get("spec", {}), "leaseDurationSeconds": DURATION_SECONDS, "renewTime": stamp}
        if holder and spec.get("holderIdentity") != holder:
            spec |= {"acquireTime": stamp, "leaseTransitions": spec.get("leaseTransitions", -1) + 1}
        body = {**lease, "spec": {**spec, "holderIdentity": holder}}
        if self._lease is None:
            return await self._api.write("POST", self._resource.path(), body)
        return await self._api.write("PUT", self._resource.path(self._name), body)

    async def _release(self) -> None:
        self._lead_until = 0
        with suppress(ClusterError, TimeoutError):
            async with asyncio.timeout(_RELEASE_SECONDS):
                # A write that was cancelled may have reached the API server all the same.
                self._lease = await self._api.get(self._resource.path(self._name))
                if self._lease and self._lease.get("spec", {}).get("holderIdentity") == self._identity:
                    await self._write("")
