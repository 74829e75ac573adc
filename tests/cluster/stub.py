"""An API server in memory, for the cache and the controllers on a virtual clock. `tests/live` has the real one."""

import asyncio
import copy
import json
import re
from contextlib import asynccontextmanager, contextmanager
from types import SimpleNamespace
from typing import NamedTuple

from tests.support import ENGINE
from webhook.cluster.api import CALL_SECONDS, Api
from webhook.cluster.cache import Cache
from webhook.cluster.errors import ClusterError

STALE_AFTER = 90
_PATH = re.compile(
    r"/(?:api|apis/[^/]+)/[^/]+(?:/namespaces/(?P<namespace>[^/]+)(?=/))?/(?P<plural>[^/]+)(?:/(?P<name>[^/]+))?"
)
_VERBS = {"POST": "create", "PUT": "update", "PATCH": "patch", "DELETE": "delete"}


class Call(NamedTuple):
    time: float
    verb: str
    plural: str
    name: str
    query: dict


class StubCluster:
    def __init__(self, kinds):
        self.kinds = list(kinds)
        self.objects = {}
        self.calls = []
        # The status with which to refuse, by verb and plural.
        self.refusals = {}
        # Stands for the mutating webhook. It is given the object to be stored, and the call's query.
        self.mutate = lambda document, query: document
        self._events = []
        self._oldest_version = 0
        self._changed = asyncio.Event()
        # What the watch cache holds while it lags.
        self._stuck_objects = self._stuck_version = None

    def put(self, *documents, plural=None):
        for document in documents:
            metadata = document["metadata"]
            key = (plural or self._plural(document), metadata.get("namespace", ""), metadata["name"])
            self._record("MODIFIED" if key in self.objects else "ADDED", key, document)

    def delete(self, document):
        metadata = document["metadata"]
        key = (self._plural(document), metadata.get("namespace", ""), metadata["name"])
        self._record("DELETED", key, self.objects[key])

    def get(self, plural, name, namespace=""):
        return self.objects.get((plural, namespace, name))

    def compact(self):
        """Forget the history, so that an older watch cannot resume."""
        self._oldest_version = len(self._events)

    @contextmanager
    def lagging(self):
        """Within the block, watches and lists that name a version see no further change."""
        self._stuck_objects, self._stuck_version = dict(self.objects), len(self._events)
        yield
        self._stuck_objects = self._stuck_version = None
        self._announce()

    def made(self, verb, plural):
        """The calls with that verb, but for dry runs and look-ups by name."""
        calls = (call for call in self.calls if call.query.keys().isdisjoint({"dryRun", "fieldSelector"}))
        return [call for call in calls if (call.verb, call.plural) == (verb, plural)]

    def answer(self, method, path, query, body):
        if path in ("/api", "/apis"):
            return self._discovery(core=path == "/api")
        place = _PATH.match(path).groupdict("")
        plural, namespace, name = place["plural"], place["namespace"], place["name"]
        verb = _VERBS.get(method) or ("watch" if "watch" in query else "get" if name else "list")
        self.calls.append(Call(asyncio.get_running_loop().time(), verb, plural, name, query))
        if (verb, plural) in self.refusals:
            raise ClusterError(f"forbidden: User cannot {verb} {plural}", self.refusals[verb, plural])
        if verb in ("list", "watch") and plural not in (kind.plural for kind in self.kinds):
            raise ClusterError("not served", 404)
        if verb == "list":
            return self._page(plural, namespace, query)
        if verb == "watch":
            return self._stream(plural, namespace, query)
        if verb == "create":
            return self._create(plural, namespace, body)
        return self._change(verb, (plural, namespace, name), query, body)

    def _create(self, plural, namespace, body):
        name = body["metadata"].get("name") or f"generated-{len(self._events)}"
        if (plural, namespace, name) in self.objects:
            raise ClusterError("already exists", 409)
        return self._record("ADDED", (plural, namespace, name), body)

    def _change(self, verb, key, query, body):
        stored = self.objects.get(key)
        # Only a server-side apply has `force`, and it may create.
        if "force" in query:
            return self._record("MODIFIED" if stored else "ADDED", key, body)
        if stored is None:
            raise ClusterError("not found", 404)
        if verb == "get":
            return stored
        if verb == "delete":
            return self._record("DELETED", key, stored)
        if verb == "update" and body["metadata"]["resourceVersion"] != stored["metadata"]["resourceVersion"]:
            raise ClusterError("conflict", 409)
        document = self.mutate(stored | body, query)
        return document if "dryRun" in query or document == stored else self._record("MODIFIED", key, document)

    def _record(self, event, key, document):
        document = copy.deepcopy(document)
        document["metadata"] |= {"name": key[2], "uid": "uid", "resourceVersion": str(len(self._events) + 1)}
        if key[1]:
            document["metadata"]["namespace"] = key[1]
        self._events.append((event, key, document))
        self.objects[key] = document
        if event == "DELETED":
            del self.objects[key]
        self._announce()
        return document

    def _announce(self):
        self._changed.set()
        self._changed = asyncio.Event()

    def _page(self, plural, namespace, query):
        name = query.get("fieldSelector", "").removeprefix("metadata.name=")
        objects, version = self.objects, len(self._events)
        if self._stuck_objects and "resourceVersion" in query:
            objects, version = self._stuck_objects, self._stuck_version
        items = [d for key, d in objects.items() if _is_in(key, plural, namespace) and name in ("", key[2])]
        start = int(query.get("continue", 0))
        end = start + query.get("limit", len(items))
        metadata = {"resourceVersion": str(version), "continue": str(end) if end < len(items) else ""}
        return {"metadata": metadata, "items": items[start:end]}

    async def _stream(self, plural, namespace, query):
        seen = int(query.get("resourceVersion", len(self._events)))
        if seen < self._oldest_version:
            yield {"type": "ERROR", "object": {"code": 410, "message": "too old resource version"}}
            return
        end = asyncio.get_running_loop().time() + query["timeoutSeconds"]
        while True:
            while seen < (self._stuck_version or len(self._events)):
                event, key, document = self._events[seen]
                seen += 1
                if _is_in(key, plural, namespace):
                    yield {"type": event, "object": document}
            try:
                await asyncio.wait_for(self._changed.wait(), end - asyncio.get_running_loop().time())
            except TimeoutError:
                return

    def _discovery(self, *, core):
        groups = {}
        for kind in self.kinds:
            if core == (kind.group == ""):
                groups.setdefault((kind.group, kind.versions[0]), []).append({"resource": kind.plural})
        items = [
            {"metadata": {"name": group}, "versions": [{"version": version, "resources": resources}]}
            for (group, version), resources in groups.items()
        ]
        return {"kind": "APIGroupDiscoveryList", "items": items}

    def _plural(self, document):
        return next(kind.plural for kind in self.kinds if kind.name == document["kind"])


class StubApi(Api):
    """One client's connection to a StubCluster."""

    namespace = "default"

    def __init__(self, cluster):
        super().__init__(None)
        self._cluster = cluster
        # While it is clear, nothing gets through and nobody is told.
        self.connected = asyncio.Event()
        self.connected.set()
        # How long an answer takes after the call has had its effect.
        self.latency = 0

    @asynccontextmanager
    async def call(self, method, path, query=None, headers=None, body=None, seconds=CALL_SECONDS):
        try:
            async with asyncio.timeout(seconds):
                await self._pass()
                answer = self._cluster.answer(method, path, dict(query or {}), body)
                await asyncio.sleep(self.latency)

                async def read():
                    return json.dumps(answer).encode()

                async def chunks():
                    async for event in answer:
                        await self._pass()
                        yield json.dumps(event).encode() + b"\n"
                    await self._pass()

                yield SimpleNamespace(status=200, headers={}, read=read, content=SimpleNamespace(iter_any=chunks))
        except TimeoutError:
            raise ClusterError("no answer in time") from None

    async def _pass(self):
        if not self.connected.is_set():
            await asyncio.Future()


async def synced_cache(start, api, engine=ENGINE, **options):
    cache = Cache(api, engine.new_state(watched_only=True), STALE_AFTER, **options)
    start(cache.run())
    await asyncio.wait_for(cache.synced.wait(), STALE_AFTER)
    return cache


def _is_in(key, plural, namespace):
    return key[0] == plural and namespace in ("", key[1])
