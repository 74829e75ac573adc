"""A document from a file or a list, and the request that it stands for."""

from collections.abc import Mapping
from typing import Any, Protocol

import msgspec

from policies.engine.budget import ADMISSION_STEPS, Budget
from policies.engine.kinds import Key, Kind, ObjectId, Ref
from policies.engine.request import Operation, Origin, Request
from policies.engine.state import State, StoredObject
from policies.engine.views import Document


class DeclaresKinds(Protocol):
    """All that a manifest needs of an engine."""

    @property
    def kinds(self) -> Mapping[tuple[str, str], Kind]: ...


class Manifest:
    """A document with `apiVersion` and `kind`, with its namespace as the API server would set it.

    `namespace` is for a document that names none, and is only a guess unless `namespace_given`.
    `whole` is false for a document that lacks fields which the cluster holds, as in a snapshot.
    """

    __slots__ = (
        "_engine", "document", "given_namespace", "group", "key", "kind", "kind_name", "namespace_assumed",
        "removed_labels", "text", "version", "whole",
    )  # fmt: skip

    def __init__(
        self,
        document: Document,
        engine: DeclaresKinds,
        namespace: str = "default",
        *,
        namespace_given: bool = False,
        whole: bool = True,
    ) -> None:
        self._engine = engine
        self.whole = whole
        self.group, _, self.version = str(document.get("apiVersion", "")).rpartition("/")
        self.kind_name = str(document.get("kind", ""))
        self.kind: Kind | None = engine.kinds.get((self.group, self.kind_name))
        given = document.get("metadata")
        metadata = given if isinstance(given, dict) else {}
        written = _text(metadata.get("namespace"))
        actual = written if self.kind is None else (written or namespace) if self.kind.namespaced else ""
        # A value of the wrong type stays, for validation to report.
        if actual != written and isinstance(given, dict | None) and isinstance(metadata.get("namespace"), str | None):
            document = {**document, "metadata": {**metadata, "namespace": actual}}
        self.key: Key = (actual, _text(metadata.get("name")))
        self.namespace_assumed = bool(actual) and metadata.get("namespace") in (None, "") and not namespace_given
        self.given_namespace = namespace if namespace_given else ""
        # Labels that the write removes whoever set them, as `kubectl label KEY-` does.
        self.removed_labels: tuple[str, ...] = ()
        self.document = document
        self.text = msgspec.json.encode(document)

    @property
    def identity(self) -> ObjectId:
        return ObjectId(self.group, self.kind_name, *self.key)

    def with_document(self, document: Document) -> "Manifest":
        """Another version of the same object."""
        changed = Manifest(document, self._engine, self.key[0], whole=self.whole)
        changed.namespace_assumed, changed.removed_labels = self.namespace_assumed, self.removed_labels
        changed.given_namespace = self.given_namespace
        return changed

    def request(self, operation: Operation, origin: Origin, now: float, old: "Manifest | None" = None) -> Request:
        deleting = operation == "DELETE"
        return Request(
            group=self.group,
            version=self.version,
            kind=self.kind_name,
            resource=self.kind.plural if self.kind else "",
            namespace=self.key[0],
            name=self.key[1],
            operation=operation,
            origin=origin,
            time=now,
            budget=Budget(ADMISSION_STEPS) if origin == "admission" else Budget(),
            namespace_assumed=self.namespace_assumed and origin == "check",
            old_namespace_assumed=old is not None and old.namespace_assumed,
            old_is_whole=old is None or old.whole,
            given_namespace=self.given_namespace,
            object=None if deleting else self.text,
            old_object=(old or self).text if deleting else old.text if old else None,
        )

    def store(self, state: State) -> None:
        if self.kind and self.key[1]:
            state.put(Ref(self.kind, self.key), self.text)
        if self.key[1]:
            state.put_object(self.identity, StoredObject(self.document, self.whole))


def _text(value: Any) -> str:
    return value if isinstance(value, str) else ""
