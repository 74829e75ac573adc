"""A document from a file or a list, and the request that it stands for."""

from typing import Any

import msgspec

from policies.engine.engine import Engine
from policies.engine.kinds import Key, Kind, Ref
from policies.engine.request import Operation, Origin, Request, User
from policies.engine.state import State
from policies.engine.views import Document

# Group, kind, namespace and name. The version plays no part.
Identity = tuple[str, str, str, str]

_NOBODY = User()


class Manifest:
    """A document with `apiVersion` and `kind`, with its namespace as the API server would set it."""

    __slots__ = ("document", "group", "key", "kind", "kind_name", "text", "version")

    def __init__(self, document: Document, engine: Engine, namespace: str = "default") -> None:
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
        self.document = document
        self.text = msgspec.json.encode(document)

    @property
    def identity(self) -> Identity:
        return self.group, self.kind_name, *self.key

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
            user=_NOBODY,
            object=None if deleting else self.text,
            old_object=(old or self).text if deleting else old.text if old else None,
        )

    def store(self, state: State) -> None:
        if self.kind and self.key[1]:
            state.put(Ref(self.kind, self.key), self.text)


def _text(value: Any) -> str:
    return value if isinstance(value, str) else ""
