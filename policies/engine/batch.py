"""Judges a set of manifests together, as the state that the cluster will end in."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import msgspec

from policies.engine.decision import Decision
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
        metadata = document.get("metadata")
        metadata = metadata if isinstance(metadata, dict) else {}
        written = _text(metadata.get("namespace"))
        actual = written if self.kind is None else (written or namespace) if self.kind.namespaced else ""
        if actual != written:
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


class Judged(msgspec.Struct):
    manifest: Manifest
    request: Request
    decision: Decision


def state_of(engine: Engine, manifests: Iterable[Manifest], complete: bool = True) -> State:
    state = engine.new_state()
    for manifest in manifests:
        manifest.store(state)
    if complete:
        state.complete.update(engine.kinds.values())
    return state


def judge_together(
    engine: Engine,
    written: Sequence[Manifest],
    deleted: Sequence[Manifest],
    stored: Iterable[Manifest],
    *,
    complete: bool,
    now: float,
) -> Iterator[Judged]:
    """One result for each written and then each deleted manifest. Their order does not change a verdict."""
    before = {manifest.identity: manifest for manifest in stored}
    changed = {manifest.identity for manifest in (*written, *deleted)}
    state = state_of(engine, (manifest for key, manifest in before.items() if key not in changed), complete)
    pending = []
    for manifest in written:
        old = before.get(manifest.identity) if manifest.key[1] else None
        operation: Operation = "UPDATE" if old else "CREATE"
        applied = Manifest(_over(old.document, manifest.document), engine) if old else manifest
        mutated = engine.mutate(applied.request(operation, "check", now, old), state)
        if mutated.document:
            applied = Manifest(mutated.document, engine)
        applied.store(state)
        pending.append((manifest, applied.request(operation, "check", now, old), mutated.crashes))
    for manifest in deleted:
        pending.append((manifest, manifest.request("DELETE", "check", now, before.get(manifest.identity)), []))
    for manifest, request, crashes in pending:
        decision = engine.validate(request, state)
        decision.crashes += crashes
        yield Judged(manifest, request, decision)


def _over(stored: Document, written: Document) -> Document:
    """A manifest leaves the stored status alone, and other objects' verdicts may rest on it."""
    return {**written, "status": stored["status"]} if "status" in stored and "status" not in written else written


def _text(value: Any) -> str:
    return value if isinstance(value, str) else ""
