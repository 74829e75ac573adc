"""One reading of a cluster, for the command line."""

import asyncio
from collections.abc import Collection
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

# apiVersion, kind, namespace and name.
Wanted = tuple[str, str, str, str]

_CALLS_AT_ONCE = 8


class Snapshot(Struct):
    namespace: str
    documents: list[Document] = []
    # Kinds that may not be listed, with the reason.
    unreadable: dict[Kind, str] = {}


def take_snapshot(
    engine: Engine,
    kubeconfig: Path | None,
    context: str | None,
    *,
    whole: Collection[Kind] = (),
    wanted: Collection[Wanted] = (),
) -> Snapshot:
    """All objects of the watched kinds and of `whole`, and the stored versions of the `wanted` ones."""
    return asyncio.run(_take(engine, Api(kubeconfig, context), whole, wanted))


async def _take(engine: Engine, api: Api, whole: Collection[Kind], wanted: Collection[Wanted]) -> Snapshot:
    async with api:
        discovery = Discovery(api)
        await discovery.refresh()
        snapshot = Snapshot(api.namespace)
        turns = asyncio.Semaphore(_CALLS_AT_ONCE)

        async def read(resource: Resource, name: str = "") -> None:
            async with turns:
                try:
                    snapshot.documents.extend(await _documents(api, resource, name))
                except ClusterError as error:
                    if error.status not in (403, 503):
                        raise
                    snapshot.unreadable[resource.kind] = str(error)

        listed = _to_list(engine, discovery, whole)
        await asyncio.gather(*map(read, listed))
        known = {(r.kind.group, r.kind.name) for r in listed if not (r.metadata_only or r.kind in snapshot.unreadable)}
        singles = []
        for api_version, kind, namespace, name in wanted:
            resource = discovery.find(api_version, kind)
            if resource and name and (resource.kind.group, kind) not in known:
                scope = (namespace or api.namespace) if resource.kind.namespaced else ""
                singles.append(read(resource._replace(namespace=scope), name))
        await asyncio.gather(*singles)
        return snapshot


def _to_list(engine: Engine, discovery: Discovery, whole: Collection[Kind]) -> list[Resource]:
    state = engine.new_state()
    metadata_only = dict.fromkeys(whole, False)
    for kind in state.tables:
        if tables := active_tables(state, kind, discovery):
            metadata_only.setdefault(kind, all(table.metadata_only for table in tables))
    served = filter(None, map(discovery.resource, metadata_only))
    return [resource._replace(metadata_only=metadata_only[resource.kind]) for resource in served]


async def _documents(api: Api, resource: Resource, name: str) -> list[Document]:
    if name:
        document = await api.get(resource.path(name))
        return [document] if document else []
    return [resource.whole(item) async for page in resource.pages(api) for item in page.items or ()]
