"""How kinds and objects are named."""

from typing import NamedTuple

from msgspec import Struct

# Namespace and name. The namespace of a cluster-scoped object is empty.
Key = tuple[str, str]


class Kind(Struct, frozen=True, cache_hash=True):
    """A kind and the versions that we understand. The first one that a cluster serves is watched."""

    group: str
    name: str
    plural: str
    versions: tuple[str, ...]
    namespaced: bool = False

    def api_version(self, version: str = "") -> str:
        version = version or self.versions[0]
        return f"{self.group}/{version}" if self.group else version

    @property
    def resource(self) -> str:
        """The name that kubectl and RBAC messages use, such as `deployments.apps`."""
        return f"{self.plural}.{self.group}" if self.group else self.plural


class Ref(NamedTuple):
    """One object in the cluster."""

    kind: Kind
    key: Key

    def __str__(self) -> str:
        return f"{self.kind.name} {display_name(self.key)}"


def display_name(key: Key) -> str:
    namespace, name = key
    return f"{namespace}/{name}" if namespace else name
