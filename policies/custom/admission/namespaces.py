"""The Namespaces that a `namespaceSelector` or `namespaceObject` reads. They are watched only for such a policy."""

from typing import Any

import msgspec

from policies.engine import Metadata, Object, Ref, State, Table, Unchecked, View
from policies.engine.text import quoted
from policies.engine.views import Document
from policies.kube.names import NAMESPACE_NAME_LABEL
from policies.kube.namespaces import NAMESPACE


class _Metadata(Metadata):
    """With the base, the fields that the API server lets a policy see."""

    generate_name: str = ""
    uid: str = ""
    resource_version: str = ""
    generation: int = 0
    creation_timestamp: str = ""
    deletion_grace_period_seconds: int | None = None


class _Spec(View):
    finalizers: tuple[str, ...] = ()


class _Status(View):
    phase: str = ""
    conditions: tuple[dict[str, Any], ...] = ()


class Namespace(Object):
    metadata: _Metadata = msgspec.field(default_factory=_Metadata)
    spec: _Spec | None = None
    status: _Status | None = None

    @property
    def labels(self) -> dict[str, str]:
        return self.metadata.labels | {NAMESPACE_NAME_LABEL: self.metadata.name}

    def as_stored(self) -> Document:
        """A manifest lacks what the API server adds to every Namespace."""
        document: Document = msgspec.json.decode(msgspec.json.encode(self))
        document["metadata"]["labels"] = self.labels
        return {"spec": {"finalizers": ["kubernetes"]}, "status": {"phase": "Active"}} | document


NAMESPACES = Table(NAMESPACE, Namespace, keep=lambda namespace: namespace, optional=True)


class NamespaceUnknown(Unchecked, frozen=True):
    """The verdict depends on a namespace, or on a Namespace object, that usher does not know."""


def namespace_ref(name: str) -> Ref:
    return Ref(NAMESPACE, ("", name))


def find_namespace(state: State, name: str) -> Namespace | NamespaceUnknown:
    """Its absence proves nothing: a deployer may create it, and the cache may not have seen it yet."""
    ref = namespace_ref(name)
    stored = (state.objects or {}).get(ref.id)
    if stored and not stored.whole and not state.knows(NAMESPACES):
        return NamespaceUnknown("it reads Namespaces, and the snapshot was not taken with this --policy")
    # After a reload, the server takes a moment to add the table.
    if NAMESPACES in state.tables.get(NAMESPACE, ()) and ref.key in state.rows(NAMESPACES):
        return state.rows(NAMESPACES)[ref.key]
    reason = f"it depends on the Namespace {quoted(name)}, which is neither in the state nor among the inputs"
    return NamespaceUnknown(reason, missing=(ref,) if state.knows(NAMESPACES) else ())
