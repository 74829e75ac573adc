"""One reading of a cluster, for the command line."""

import asyncio
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from msgspec import Struct

from policies.engine import Kind
from policies.engine.engine import Engine
from policies.engine.views import Document
from webhook.cluster.api import Api
from webhook.cluster.cache import active_tables
from webhook.cluster.discovery import Discovery
from webhook.cluster.errors import ClusterError
from webhook.cluster.resources import Resource

# apiVersion, kind, namespace and name. An empty namespace stands for the context's.
Wanted = tuple[str, str, str, str]

_CALLS_AT_ONCE = 8
# Forbidden, or served by an aggregated server that is down.
_UNREADABLE = (403, 503)
# The CRD was removed after discovery.
_NOT_SERVED = 404


class ClusterReading(Struct):
    context: str
    namespace: str
    documents: list[Document] = []
    # Objects of which only the metadata was asked for.
    metadata: list[Document] = []
    # The kinds of which it has every object. A kind that is not served has none.
    covered: set[Kind] = set()
    # Kinds that may not be read, with the reason.
    unreadable: dict[Kind, str] = {}


def read_cluster(
    engine: Engine,
    kubeconfig: Path | None,
    context: str | None,
    *,
    whole: Collection[Kind] = (),
    also: Collection[Kind] = (),
    wanted: Collection[Wanted] = (),
) -> ClusterReading:
    """What the tables keep, every field of the `whole` kinds, and the stored versions of the `wanted` objects.

    A table is left empty where the cluster does not serve its `only_with` kind, unless its own kind is in `also`.
    """

    async def read() -> ClusterReading:
        async with Api(kubeconfig, context) as api:
            reader = _Reader(api)
            await reader.discovery.refresh()
            await reader.list_all(_to_list(engine, reader.discovery, whole, also))
            await reader.get_all(wanted)
            reader.reading.covered.update(kind for kind in engine.kinds.values() if not reader.discovery.resource(kind))
            return reader.reading

    return asyncio.run(read())


def _to_list(
    engine: Engine, discovery: Discovery, whole: Collection[Kind], also: Collection[Kind]
) -> Iterator[Resource]:
    metadata_only = dict.fromkeys(whole, False)
    state = engine.new_state()
    for kind, tables in state.tables.items():
        needed = tables if kind in also else active_tables(state, kind, discovery)
        if needed:
            metadata_only.setdefault(kind, all(table.metadata_only for table in needed))
    for kind, partial in metadata_only.items():
        resource = discovery.resource(kind)
        if resource and kind.resource != "secrets":
            yield resource._replace(metadata_only=partial)


class _Reader:
    def __init__(self, api: Api) -> None:
        self._api = api
        self._turns = asyncio.Semaphore(_CALLS_AT_ONCE)
        self._listed_whole: set[str] = set()
        self.discovery = Discovery(api)
        self.reading = ClusterReading(api.context_name, api.namespace)

    async def list_all(self, resources: Iterable[Resource]) -> None:
        await asyncio.gather(*map(self._list, resources))

    async def get_all(self, wanted: Iterable[Wanted]) -> None:
        calls = []
        for api_version, kind, namespace, name in wanted:
            resource = self.discovery.find(api_version, kind)
            if resource and name and resource.kind.resource not in self._listed_whole:
                scope = (namespace or self._api.namespace) if resource.kind.namespaced else ""
                calls.append(self._get(resource._replace(namespace=scope), name))
        await asyncio.gather(*calls)

    async def _list(self, resource: Resource) -> None:
        try:
            async with self._turns:
                documents = [
                    resource.whole(item) async for page in resource.pages(self._api) for item in page.items or ()
                ]
        except ClusterError as error:
            if error.status != _NOT_SERVED:
                self._leave_out(resource.kind, error)
                return
            documents = []
        self.reading.covered.add(resource.kind)
        if resource.metadata_only:
            self.reading.metadata += documents
        else:
            self.reading.documents += documents
            self._listed_whole.add(resource.kind.resource)

    async def _get(self, resource: Resource, name: str) -> None:
        try:
            async with self._turns:
                document = await self._api.get(resource.path(name))
        except ClusterError as error:
            self._leave_out(resource.kind, error)
            return
        if document:
            self.reading.documents.append(document)

    def _leave_out(self, kind: Kind, error: ClusterError) -> None:
        if error.status not in _UNREADABLE:
            raise error
        self.reading.unreadable.setdefault(kind, str(error))
