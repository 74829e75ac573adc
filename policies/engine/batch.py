"""Judges a set of manifests together, as the state that the cluster will end in."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

import msgspec

from policies.engine.decision import Decision
from policies.engine.engine import Engine
from policies.engine.kinds import Key, Kind, Ref
from policies.engine.overrides import OVERRIDE, OVERRIDE_UNTIL
from policies.engine.request import Operation, Origin, Request, User
from policies.engine.state import State
from policies.engine.views import Document

# Group, kind, namespace and name. The version plays no part.
Identity = tuple[str, str, str, str]

_NOBODY = User()
_SHARED_MAPS = ("labels", "annotations")
_LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"
_NEVER_KEPT = (_LAST_APPLIED, OVERRIDE, OVERRIDE_UNTIL)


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

    def row_for(manifest: Manifest) -> Manifest:
        return _with_foreign_metadata(before.get(manifest.identity), manifest, engine)

    def request_for(manifest: Manifest) -> Request:
        old = before.get(manifest.identity)
        return manifest.request("UPDATE" if old else "CREATE", "check", now, old)

    def replace(index: int, document: Document | None) -> None:
        if document:
            manifest = applied[index]
            applied[index] = Manifest(document, engine, manifest.key[0])
            if after.get(manifest.identity) is manifest:
                after[manifest.identity] = applied[index]
                row_for(applied[index]).store(state)

    state = state_of(engine, map(row_for, after.values()), complete, unreadable)
    kept = [_with_creation_defaults(before.get(each.identity), each, engine, state, now) for each in applied]
    for index, document in enumerate(kept):
        replace(index, document)
    mutations = [engine.mutate(request_for(manifest), state) for manifest in applied]
    for index, mutated in enumerate(mutations):
        replace(index, mutated.document)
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
    """Applying a manifest leaves the stored status and uid alone, and does not call off a deletion that has begun."""
    if stored is None:
        return written
    kept = {}
    if "status" in stored.document and "status" not in written.document:
        kept["status"] = stored.document["status"]
    metadata = stored.document["metadata"]
    if fixed := {key: metadata[key] for key in ("uid", "deletionTimestamp") if metadata.get(key)}:
        kept["metadata"] = written.document["metadata"] | fixed
    return Manifest(written.document | kept, engine, written.key[0]) if kept else written


def _with_creation_defaults(
    stored: Manifest | None, written: Manifest, engine: Engine, state: State, now: float
) -> Document | None:
    """The manifest with what our mutations gave the stored object on creation, if any: an apply keeps it."""
    if stored is None:
        return None
    created = engine.mutate(written.request("CREATE", "check", now), state).document
    if created is None:
        return None
    filled = _filled(written.document, created, stored.document, _last_applied(stored))
    return None if filled == written.document else filled


def _filled(written: Document, created: Document, stored: Document, last_applied: Document) -> Document:
    """`written` with each key that it lacks and never set, and on which `created` and `stored` agree."""
    filled = dict(written)
    for key, value in created.items():
        # Several writers share labels and annotations, so those are compared key by key even if the manifest has none.
        own = written.get(key, {} if key in _SHARED_MAPS else None)
        if isinstance(own, dict) and isinstance(value, dict):
            if value != own and (inner := _filled(own, value, _mapping(stored, key), _mapping(last_applied, key))):
                filled[key] = inner
        elif key not in written and key not in last_applied and stored.get(key) == value:
            filled[key] = value
    return filled


def _with_foreign_metadata(stored: Manifest | None, written: Manifest, engine: Engine) -> Manifest:
    """What other objects see: the manifest, with the labels and annotations that others put on the stored object.

    The object itself is judged without them, since a key that the manifest lacks may as well have been removed.
    """
    # Without a uid the stored copy is an earlier manifest, so all that it has was the user's.
    if stored is None or stored is written or not stored.document["metadata"].get("uid"):
        return written
    last_applied, metadata = _last_applied(stored), written.document["metadata"]
    kept = {}
    # Labels decide what selectors match, so they stay only where it is on record that the manifest never set them.
    for name in _SHARED_MAPS if last_applied else ("annotations",):
        own = {*_mapping(last_applied, "metadata", name), *_NEVER_KEPT}
        foreign = {key: value for key, value in _mapping(stored.document, "metadata", name).items() if key not in own}
        if foreign:
            kept[name] = foreign | _mapping(metadata, name)
    return Manifest(written.document | {"metadata": metadata | kept}, engine, written.key[0]) if kept else written


def _last_applied(stored: Manifest) -> Document:
    """The manifest that `kubectl apply` last sent, or nothing."""
    text = _text(_mapping(stored.document, "metadata", "annotations").get(_LAST_APPLIED))
    try:
        return _mapping(msgspec.json.decode(text)) if text else {}
    except (msgspec.DecodeError, RecursionError):
        return {}


def _mapping(value: Any, *path: str) -> Document:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def _text(value: Any) -> str:
    return value if isinstance(value, str) else ""
