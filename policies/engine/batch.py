"""Judges a set of manifests together, as the state that the cluster will end in."""

from collections.abc import Collection, Iterable, Iterator, Sequence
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


class Judged(msgspec.Struct):
    # As it was given. The request holds the object after mutation.
    manifest: Manifest
    request: Request
    decision: Decision


def state_of(
    engine: Engine, manifests: Iterable[Manifest], complete: bool = True, unreadable: Collection[Kind] = ()
) -> State:
    state = engine.new_state()
    for manifest in manifests:
        manifest.store(state)
    if complete:
        state.complete.update(kind for kind in engine.kinds.values() if kind not in unreadable)
    return state


def judge_together(
    engine: Engine,
    written: Sequence[Manifest],
    deleted: Sequence[Manifest],
    stored: Iterable[Manifest],
    *,
    complete: bool,
    now: float,
    unreadable: Collection[Kind] = (),
) -> Iterator[Judged]:
    """One result for each written and then each deleted manifest, all judged in the state that they lead to.

    Their order does not change a verdict, but of two manifests for one object the others see the later.
    """
    before = {manifest.identity: manifest for manifest in stored if manifest.key[1]}
    applied = [_over(before.get(manifest.identity), manifest, engine) for manifest in written]
    after = before | {manifest.identity: manifest for manifest in applied}
    for manifest in deleted:
        after.pop(manifest.identity, None)
    state = state_of(engine, after.values(), complete, unreadable)

    def request_for(manifest: Manifest) -> Request:
        old = before.get(manifest.identity)
        return manifest.request("UPDATE" if old else "CREATE", "check", now, old)

    mutations = [engine.mutate(request_for(manifest), state) for manifest in applied]
    for index, (manifest, mutated) in enumerate(zip(applied, mutations, strict=True)):
        if mutated.document:
            applied[index] = Manifest(mutated.document, engine, manifest.key[0])
            if after.get(manifest.identity) is manifest:
                applied[index].store(state)
    for manifest, request, mutated in zip(written, map(request_for, applied), mutations, strict=True):
        decision = engine.validate(request, state)
        decision.crashes += mutated.crashes
        yield Judged(manifest, request, decision)
    for manifest in deleted:
        request = manifest.request("DELETE", "check", now, before.get(manifest.identity))
        yield Judged(manifest, request, engine.validate(request, state))


def judge_stored(engine: Engine, manifests: Iterable[Manifest], state: State, now: float) -> Iterator[Judged]:
    """Audit objects that the state already holds."""
    for manifest in manifests:
        request = manifest.request("CREATE", "audit", now)
        yield Judged(manifest, request, engine.validate(request, state))


def _over(stored: Manifest | None, written: Manifest, engine: Engine) -> Manifest:
    """Applying a manifest leaves the stored status alone, and does not call off a deletion that has begun."""
    if stored is None:
        return written
    kept = {}
    if "status" in stored.document and "status" not in written.document:
        kept["status"] = stored.document["status"]
    if deleted_at := stored.document["metadata"].get("deletionTimestamp"):
        kept["metadata"] = {**written.document["metadata"], "deletionTimestamp": deleted_at}
    return Manifest(written.document | kept, engine, written.key[0]) if kept else written


def _text(value: Any) -> str:
    return value if isinstance(value, str) else ""
