"""List and watch for one resource."""

import math
import random
import time
from collections.abc import AsyncIterator

import aiohttp
import msgspec
import structlog

from policies.engine import Ref, State
from policies.engine.views import Json
from webhook.cluster.api import Api
from webhook.cluster.errors import ClusterError
from webhook.cluster.pacing import Backoff, Pacer, log_failure
from webhook.cluster.resources import Resource, read_header
from webhook.nesting import reader

log = structlog.get_logger()


class _Event(msgspec.Struct):
    type: str
    object: msgspec.Raw


class _Failure(msgspec.Struct):
    code: int = 500
    message: str = ""


_read_event = reader(_Event)


class Watch:
    """Keeps the state's rows of one resource true.

    Streams die silently, and bookmarks are not promised. So each stream is asked to end well within `stale_after`
    seconds: its orderly end proves that nothing was missed, and a stream that overstays is dropped.
    """

    def __init__(self, api: Api, state: State, resource: Resource, stale_after: float) -> None:
        self._api = api
        self._state = state
        self.resource = resource
        self._stale_after = stale_after
        self._version = ""
        self._heard = time.monotonic()
        self._server_fails = False
        self.listed = False

    @property
    def age(self) -> float:
        """Seconds since the rows were last known to be true."""
        return time.monotonic() - self._heard

    @property
    def is_stale(self) -> bool:
        return not self._version or self.age > self._stale_after

    @property
    def is_worth_waiting_for(self) -> bool:
        """False once listed, and for a resource whose aggregated server or conversion webhook is down."""
        return not self.listed and not (self._server_fails and self.age > self._stale_after / 3)

    async def run(self) -> None:
        """Returns once the resource is no longer served."""
        backoff = Backoff()
        recovering = False
        while True:
            try:
                if not self._version:
                    await self._list()
                # After a failure, a short stream soon shows that the rows are true again.
                await self._watch(1 if recovering else math.ceil(self._stale_after * random.uniform(0.3, 0.45)))
                recovering = False
                backoff.reset()
            except ClusterError as error:
                if error.status == 404:
                    return
                if error.status == 410 or "Too large resource version" in str(error):
                    log.info("watch expired; listing again", resource=self.resource.kind.resource)
                    self._version = ""
                else:
                    log_failure(f"list and watch {self.resource.kind.resource}", error)
                recovering = True
                self._server_fails = error.status >= 500
                await backoff.wait(error.retry_after)
            except Exception:
                log.exception("a watch failed; listing again", resource=self.resource.kind.resource)
                self._version = ""
                await backoff.wait()

    async def _list(self) -> None:
        """Rows are replaced in place and absent ones go last, so no review sees an existing object missing."""
        namespace = self.resource.namespace
        absent = self._state.keys(self.resource.kind)
        # After the first list the replica is in service, and a page is decoded in one go.
        pacer = Pacer(leisurely=self.listed)
        version = ""
        async for page in self.resource.pages(self._api, 100 if self.listed else 500):
            version = page.metadata.resource_version
            for item in page.items or ():
                key = read_header(item).key
                absent.discard(key)
                self._store(Ref(self.resource.kind, key), item)
                await pacer.turn()
        for key in absent:
            if not namespace or key[0] == namespace:
                self._store(Ref(self.resource.kind, key), None)
                await pacer.turn()
        self._version, self._heard, self.listed = version, time.monotonic(), True

    async def _watch(self, seconds: int) -> None:
        query = {
            "watch": "true",
            "allowWatchBookmarks": "true",
            "resourceVersion": self._version,
            "timeoutSeconds": seconds,
        }
        headers = self.resource.accept("PartialObjectMetadata")
        patience = seconds + max(2, self._stale_after / 6)
        started = time.monotonic()
        pacer = Pacer()
        async with self._api.call("GET", self.resource.path(), query, headers, seconds=patience) as response:
            async for line in _lines(response.content):
                self._apply(_read_event(line))
                await pacer.turn()
        if time.monotonic() - started < 0.5:
            raise ClusterError("the watch ended at once")
        self._heard = time.monotonic()

    def _apply(self, event: _Event) -> None:
        if event.type == "ERROR":
            failure = msgspec.json.decode(event.object, type=_Failure)
            raise ClusterError(failure.message, failure.code)
        header = read_header(event.object)
        if event.type != "BOOKMARK":
            self._store(Ref(self.resource.kind, header.key), None if event.type == "DELETED" else event.object)
        self._version, self._heard = header.metadata.resource_version, time.monotonic()

    def _store(self, ref: Ref, text: Json | None) -> None:
        try:
            self._state.put(ref, text)
        except Exception:
            # One object that a policy cannot digest must not stop the watch of all others.
            log.exception("cannot cache an object", object=str(ref))


async def _lines(content: aiohttp.StreamReader) -> AsyncIterator[bytes]:
    """aiohttp's own line reader refuses lines as long as a large object."""
    unfinished: list[bytes] = []
    async for chunk in content.iter_any():
        *ended, rest = chunk.split(b"\n")
        for part in ended:
            yield b"".join([*unfinished, part])
            unfinished.clear()
        unfinished.append(rest)
