"""List and watch for one resource."""

import math
import random
from collections.abc import AsyncIterator, Callable, Iterable

import aiohttp
import msgspec
import structlog

from policies.engine import Key, Kind, Ref, State
from policies.engine.views import Json
from webhook.cluster.api import Api
from webhook.cluster.errors import ClusterError
from webhook.cluster.pacing import BACKGROUND, PROMPT, STARTING, Backoff, Pacer, log_failure, now
from webhook.cluster.resources import Resource, read_header
from webhook.nesting import reader

log = structlog.get_logger()

# A page is decoded in one go, so a replica that is in service lists again in small ones.
_SMALL_PAGE = 100
_LARGE_PAGE = 500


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

    def __init__(
        self,
        api: Api,
        state: State,
        resource: Resource,
        stale_after: float,
        *,
        optional: bool,
        is_in_service: Callable[[], bool],
    ) -> None:
        """An `optional` resource is given up on for as long as usher lacks the permission to read it."""
        self._api = api
        self._optional = optional
        self._is_in_service = is_in_service
        self.is_forbidden = False
        self._state = state
        self.resource = resource
        self._stale_after = stale_after
        self._version = ""
        self._heard = now()
        self._server_fails = False
        self._is_first_attempt = True
        self.listed = False

    @property
    def age(self) -> float:
        """Seconds since the rows were last known to be true."""
        return now() - self._heard

    @property
    def is_stale(self) -> bool:
        return not self._version or self.age > self._stale_after

    @property
    def is_worth_waiting_for(self) -> bool:
        """Whether the first list is still to be expected."""
        # Its aggregated server or its conversion webhook is down.
        is_broken = self._server_fails and self.age > self._stale_after / 3
        return not (self.listed or self.is_forbidden or is_broken)

    async def run(self) -> None:
        """Returns once the resource is no longer served."""
        backoff = Backoff()
        recovering = False
        while True:
            try:
                if self.is_forbidden:
                    await self._check_permission()
                if not self._version:
                    await self._list()
                # After a failure, a short stream soon shows that the rows are true again.
                await self._watch(1 if recovering else math.ceil(self._stale_after * random.uniform(0.3, 0.45)))
                recovering = False
                backoff.reset()
            except ClusterError as error:
                if error.status == 404:
                    return
                await self._handle(error)
                recovering = True
                await backoff.wait(error.retry_after)
            except Exception:
                log.exception("a watch failed; listing again", resource=self.resource.kind.resource)
                self._version = ""
                await backoff.wait()

    async def _handle(self, error: ClusterError) -> None:
        name = self.resource.kind.resource
        self._server_fails = error.status >= 500
        if error.status == 410 or "Too large resource version" in str(error):
            log.info("watch expired; listing again", resource=name)
            self._version = ""
        elif error.status != 403 or not self._optional:
            log_failure(f"list and watch {name}", error)
        elif not self.is_forbidden:
            log.warning("missing permission; rules that need it are not checked", resource=name, reason=str(error))
            self.is_forbidden, self.listed, self._version = True, False, ""
            # Rows that no watch keeps true would mislead for ever.
            self._state.complete.discard(self.resource.kind)
            await forget(self._state, self.resource.kind, self._cached_keys())

    async def _check_permission(self) -> None:
        """Try a watch first. The audit's permission allows a list alone, which would fill the cache on every retry."""
        query = {"watch": "true", "fieldSelector": "metadata.name=usher", "timeoutSeconds": 1}
        async with self._api.call("GET", self.resource.path(), query):
            pass

    async def _list(self) -> None:
        """Rows are replaced in place and absent ones go last, so no review sees an existing object missing."""
        kind = self.resource.kind
        absent = self._cached_keys()
        if self.listed:
            pacer, page_size = Pacer(BACKGROUND), _SMALL_PAGE
        else:
            pacer, page_size = Pacer(PROMPT if self._is_in_service() else STARTING), _LARGE_PAGE
        # The watch makes up for a first list that lags. A later one must not take the rows back in time.
        cached, self._is_first_attempt = self._is_first_attempt, False
        version = ""
        async for page in self.resource.pages(self._api, page_size, cached=cached):
            version = page.metadata.resource_version
            for item in page.items or ():
                key = read_header(item).key
                absent.discard(key)
                _store(self._state, Ref(kind, key), item)
                await pacer.turn()
        await forget(self._state, kind, absent)
        self._version, self._heard, self.listed, self.is_forbidden = version, now(), True, False

    def _cached_keys(self) -> set[Key]:
        keys, namespace = self._state.keys(self.resource.kind), self.resource.namespace
        return {key for key in keys if key[0] == namespace} if namespace else keys

    async def _watch(self, seconds: int) -> None:
        query = {
            "watch": "true",
            "allowWatchBookmarks": "true",
            "resourceVersion": self._version,
            "timeoutSeconds": seconds,
        }
        headers = self.resource.accept("PartialObjectMetadata")
        patience = seconds + max(2, self._stale_after / 6)
        started = now()
        pacer = Pacer()
        async with self._api.call("GET", self.resource.path(), query, headers, seconds=patience) as response:
            async for line in _lines(response.content):
                self._apply(_read_event(line))
                await pacer.turn()
        if now() - started < 0.5:
            raise ClusterError("the watch ended at once")
        self._heard = now()

    def _apply(self, event: _Event) -> None:
        if event.type == "ERROR":
            failure = msgspec.json.decode(event.object, type=_Failure)
            raise ClusterError(failure.message, failure.code)
        header = read_header(event.object)
        if event.type != "BOOKMARK":
            text = None if event.type == "DELETED" else event.object
            _store(self._state, Ref(self.resource.kind, header.key), text)
        self._version, self._heard = header.metadata.resource_version, now()


async def forget(state: State, kind: Kind, keys: Iterable[Key]) -> None:
    pacer = Pacer()
    for key in keys:
        _store(state, Ref(kind, key), None)
        await pacer.turn()


def _store(state: State, ref: Ref, text: Json | None) -> None:
    try:
        state.put(ref, text)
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
