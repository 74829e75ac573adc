"""How kinds and objects are named."""

from typing import NamedTuple

from msgspec import Struct

# Namespace and name. The namespace of a cluster-scoped object is empty.
Key = tuple[str, str]


class Kind(Struct, frozen=True, eq=False):
    """A kind and the versions that we understand. The first one that a cluster serves is watched.

    Two declarations are equal whatever versions they list, so a plugin may declare a kind that usher knows too.
    """

    group: str
    name: str
    plural: str
    versions: tuple[str, ...]
    namespaced: bool = False

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Kind):
            return NotImplemented
        return (
            self.name == other.name
            and self.group == other.group
            and self.plural == other.plural
            and self.namespaced == other.namespaced
        )

    def __ne__(self, other: object) -> bool:
        # msgspec's own compares identities, whatever `__eq__` says.
        return not self == other

    def __hash__(self) -> int:
        return hash(self.name)

    def api_version(self, version: str = "") -> str:
        version = version or self.versions[0]
        return f"{self.group}/{version}" if self.group else version

    @property
    def resource(self) -> str:
        """The name that kubectl and RBAC messages use, such as `deployments.apps`."""
        return f"{self.plural}.{self.group}" if self.group else self.plural


class ObjectId(NamedTuple):
    """One object of any kind, also of a kind that no family declares. The version plays no part."""

    group: str
    kind: str
    namespace: str
    name: str

    @property
    def key(self) -> Key:
        return self.namespace, self.name

    @property
    def path(self) -> str:
        """`Kind/name` or `Kind/namespace/name`, as the command line and JSON spell it."""
        return f"{self.kind}/{display_name(self.key)}"

    def __str__(self) -> str:
        return f"{self.kind} {display_name(self.key)}"


class Ref(NamedTuple):
    """One object of a declared kind."""

    kind: Kind
    key: Key

    @classmethod
    def every(cls, kind: Kind) -> "Ref":
        """All objects of a kind, for a live read. No real object has an empty name."""
        return cls(kind, ("", ""))

    @property
    def id(self) -> ObjectId:
        return ObjectId(self.kind.group, self.kind.name, *self.key)

    def __str__(self) -> str:
        return f"{self.kind.name} {display_name(self.key)}"


def display_name(key: Key) -> str:
    namespace, name = key
    return f"{namespace}/{name}" if namespace else name
