"""One kind's collection on the API server, read page by page."""

import asyncio
from collections.abc import AsyncIterator
from typing import NamedTuple
from urllib.parse import quote

import msgspec

from policies.engine import Key, Kind, View
from webhook.cluster.api import Api, Query
from webhook.nesting import read_document, reader

_PAGE_SECONDS = 60
_METADATA_ONLY = "application/json;as={};g=meta.k8s.io;v=v1"


class _Metadata(View):
    name: str = ""
    namespace: str = ""
    resource_version: str = ""
    next_page: str = msgspec.field(default="", name="continue")


class Header(View):
    metadata: _Metadata = msgspec.field(default_factory=_Metadata)

    @property
    def key(self) -> Key:
        return self.metadata.namespace, self.metadata.name


class Page(Header):
    items: list[msgspec.Raw] | None = None


read_header = reader(Header)
_read_page = reader(Page)


class Resource(NamedTuple):
    kind: Kind
    version: str
    # Empty for all namespaces.
    namespace: str = ""
    metadata_only: bool = False

    def path(self, name: str = "") -> str:
        prefix = f"/{'apis' if self.kind.group else 'api'}/{self.kind.api_version(self.version)}"
        scope = f"/namespaces/{quote(self.namespace, safe='')}" if self.namespace else ""
        return f"{prefix}{scope}/{self.kind.plural}" + (f"/{quote(name, safe='')}" if name else "")

    def accept(self, partial_kind: str) -> dict[str, str]:
        return {"Accept": _METADATA_ONLY.format(partial_kind)} if self.metadata_only else {}

    def whole(self, item: msgspec.Raw) -> dict[str, object]:
        """A list item as a document: those of built-in kinds lack `apiVersion` and `kind`."""
        return {**read_document(item), "apiVersion": self.kind.api_version(self.version), "kind": self.kind.name}

    async def pages(self, api: Api, size: int = 500, *, cached: bool = False) -> AsyncIterator[Page]:
        """With `cached`, the list may lag a little, but the API server need not decode each object from etcd."""
        query: Query = {"limit": size}
        if cached:
            # Version 0 asks for the watch cache but ignores the limit, so it only serves to learn the cache's version.
            newest = await self._page(api, {"resourceVersion": 0, "fieldSelector": "metadata.name=usher"})
            query = {
                "limit": size,
                "resourceVersion": newest.metadata.resource_version,
                "resourceVersionMatch": "NotOlderThan",
            }
        page = await self._page(api, query)
        while page.metadata.next_page:
            # The API server prepares the next page while the caller works through this one.
            upcoming = asyncio.create_task(self._page(api, {"limit": size, "continue": page.metadata.next_page}))
            try:
                yield page
                page = await upcoming
            finally:
                upcoming.cancel()
        yield page

    async def named(self, api: Api, name: str) -> list[msgspec.Raw]:
        """The objects with this name. As a list, it needs no permission beyond those of a watch."""
        escaped = name.replace("\\", "\\\\").replace(",", "\\,").replace("=", "\\=")
        return (await self._page(api, {"fieldSelector": f"metadata.name={escaped}"})).items or []

    async def _page(self, api: Api, query: Query) -> Page:
        headers = self.accept("PartialObjectMetadataList")
        async with api.call("GET", self.path(), query, headers, seconds=_PAGE_SECONDS) as response:
            return _read_page(await response.read())
