"""Which kinds the API server serves."""

import msgspec

from policies.engine import Kind, View
from webhook.cluster.api import Api
from webhook.cluster.errors import ClusterError
from webhook.cluster.resources import Resource

_AGGREGATED = "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList"
_SECONDS = 15


class _Named(View):
    name: str = ""
    kind: str = ""


class _Resource(View):
    resource: str = ""
    response_kind: _Named | None = None
    scope: str = ""


class _Version(View):
    version: str = ""
    resources: tuple[_Resource, ...] = ()
    freshness: str = ""


class _Group(View):
    metadata: _Named = msgspec.field(default_factory=_Named)
    versions: tuple[_Version, ...] = ()


class _Groups(View):
    kind: str = ""
    items: tuple[_Group, ...] = ()


class Discovery:
    def __init__(self, api: Api) -> None:
        self._api = api
        self._etags: dict[str, str] = {}
        self._versions: dict[str, dict[tuple[str, str], _Version]] = {"/api": {}, "/apis": {}}

    async def refresh(self) -> None:
        """One request, and no body unless something changed. The core group never does."""
        for path in ("/apis",) if self._versions["/api"] else ("/api", "/apis"):
            headers = {"Accept": _AGGREGATED, "If-None-Match": self._etags.get(path, "")}
            async with self._api.call("GET", path, headers=headers, seconds=_SECONDS) as response:
                if response.status == 304:
                    continue
                groups = msgspec.json.decode(await response.read(), type=_Groups)
                if groups.kind != "APIGroupDiscoveryList":
                    raise ClusterError(
                        "the API server has no aggregated discovery; usher needs Kubernetes 1.30 or newer"
                    )
                self._versions[path] = {
                    (group.metadata.name, version.version): version
                    for group in groups.items
                    for version in group.versions
                }
                self._etags[path] = response.headers.get("ETag", "")

    def resource(self, kind: Kind) -> Resource | None:
        """The first version of the kind that is served."""
        for name in kind.versions:
            version = self._version(kind.group, name)
            # An aggregated server that is down lists no resources, but its objects still exist.
            if version and (version.freshness == "Stale" or any(r.resource == kind.plural for r in version.resources)):
                return Resource(kind, name)
        return None

    def find(self, api_version: str, kind_name: str) -> Resource | None:
        """A kind that no family declares."""
        group, _, name = api_version.rpartition("/")
        version = self._version(group, name)
        for served in version.resources if version else ():
            if served.response_kind and served.response_kind.kind == kind_name:
                return Resource(Kind(group, kind_name, served.resource, (name,), served.scope == "Namespaced"), name)
        return None

    def _version(self, group: str, name: str) -> _Version | None:
        return self._versions["/apis" if group else "/api"].get((group, name))
