"""What `kubectl apply` keeps of a stored object, which a manifest alone does not show."""

from collections.abc import Sequence
from typing import Any

import msgspec

from policies.engine.decoding import decode
from policies.engine.engine import Engine
from policies.engine.manifest import Manifest
from policies.engine.overrides import OVERRIDE, OVERRIDE_UNTIL
from policies.engine.state import State, Table
from policies.engine.views import Document, mapping_at

_SHARED_MAPS = ("labels", "annotations")
LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"
_NEVER_KEPT = (LAST_APPLIED, OVERRIDE, OVERRIDE_UNTIL)
# The API server and controllers write these, and an apply that omits them leaves them alone.
_SERVER_METADATA = ("creationTimestamp", "generation", "managedFields", "resourceVersion", "selfLink")


def over_stored(stored: Manifest | None, written: Manifest) -> Manifest:
    """Applying a manifest leaves the stored status and uid alone, and does not call off a deletion that has begun."""
    if stored is None:
        return written
    kept = {}
    if "status" in stored.document and "status" not in written.document:
        kept["status"] = stored.document["status"]
    metadata = stored.document["metadata"]
    fixed = {key: metadata[key] for key in ("uid", "creationTimestamp", "deletionTimestamp") if metadata.get(key)}
    if fixed:
        kept["metadata"] = written.document["metadata"] | fixed
    return written.with_document(written.document | kept) if kept else written


def with_creation_defaults(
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
            if value != own and (inner := _filled(own, value, mapping_at(stored, key), mapping_at(last_applied, key))):
                filled[key] = inner
        elif key not in written and key not in last_applied and stored.get(key) == value:
            filled[key] = value
    return filled


def with_foreign_fields(
    stored: Manifest, applied: Manifest, given: Manifest, base: Manifest | None, engine: Engine
) -> Manifest:
    """What other objects and the predictions see: `applied`, with what others have set on the stored object.

    An apply removes only what an earlier manifest set, so an autoscaler's replicas and a controller's labels stay.
    The object itself is judged without them, so that a wrong guess at their owner cannot make it invalid.
    """
    # Without a uid the stored copy is an earlier manifest, so all that it has was the user's.
    # A manifest with a uid is an edited copy of the stored object, so all that it lacks was removed.
    if not _is_from_a_cluster(stored) or _is_from_a_cluster(given):
        return applied
    earlier = [_last_applied(stored), base.document if base and _was_applied(base, stored, engine) else {}]
    metadata = _kept_metadata(stored, earlier, given.removed_labels)
    document = _merged(applied.document, {"metadata": metadata})
    if any(earlier):
        others = {key: value for key, value in stored.document.items() if key not in ("metadata", "status")}
        document = _merged(document, others, earlier)
    return applied.with_document(document)


def _kept_metadata(stored: Manifest, earlier: Sequence[Document], removed_labels: Sequence[str]) -> Document:
    metadata = stored.document["metadata"]
    kept = {key: metadata.get(key) for key in ("finalizers", "ownerReferences")}
    # Labels decide what selectors match, so they stay only where it is on record that no manifest set them.
    for name in _SHARED_MAPS if any(earlier) else ("annotations",):
        removed = {key for each in earlier for key in mapping_at(each, "metadata", name)}
        removed.update(removed_labels if name == "labels" else _NEVER_KEPT)
        kept[name] = {key: value for key, value in mapping_at(metadata, name).items() if key not in removed}
    return {key: value for key, value in kept.items() if value}


def _is_from_a_cluster(manifest: Manifest) -> bool:
    return bool(mapping_at(manifest.document, "metadata").get("uid"))


def _was_applied(base: Manifest, stored: Manifest, engine: Engine) -> bool:
    """The state may be older than the base. What it has beyond the base is then not known to be anybody else's."""
    reapplied = msgspec.json.encode(_merged(base.document, stored.document))
    return all(table.row(reapplied) == table.row(stored.text) for table in _tables_of(stored, engine))


def _tables_of(manifest: Manifest, engine: Engine) -> list[Table[Any]]:
    return [table for family in engine.families for table in family.tables if table.kind == manifest.kind]


def _merged(written: Document, stored: Document, earlier: Sequence[Document] = ()) -> Document:
    """`written` with each key of `stored` that it lacks and no `earlier` manifest had. Lists are replaced whole."""
    merged = dict(written)
    for key, value in stored.items():
        if isinstance(value, dict) and isinstance(written.get(key), dict):
            merged[key] = _merged(written[key], value, [mapping_at(each, key) for each in earlier])
        elif key not in written and not any(key in each for each in earlier):
            merged[key] = value
    return merged


def changes_nothing(stored: Manifest, applied: Manifest, given: Manifest, base: Manifest | None) -> bool:
    """Whether applying the `given` manifest, which leads to `applied`, leaves the stored object as it is.

    A stored object has defaults that its manifest lacks. A key that the manifest never had is not removed.
    """
    if stored.text == applied.text:
        return True
    old, new = _comparable(stored), _comparable(applied)
    if old == new:
        return True
    # A snapshot prunes the last applied manifest too, so that no longer shows what a manifest adds.
    if given.removed_labels or not (base or stored.whole):
        return False
    earlier = base or given.with_document(_last_applied(stored))
    return _bare(earlier.document) == _bare(given.document) and _is_part_of(new, old, stored.whole)


def reads_alike(stored: Manifest, applied: Manifest, engine: Engine) -> bool:
    """Whether the two agree in every field that usher reads, which is all that a snapshot keeps."""
    views: list[type] = [table.view for table in _tables_of(stored, engine)]
    views += (policy.view for policy in engine.policies if stored.kind in policy.kinds)
    old, new = (msgspec.json.encode(_comparable(each), order="sorted") for each in (stored, applied))
    return bool(views) and all(decode(old, view) == decode(new, view) for view in views)


def _comparable(manifest: Manifest) -> Document:
    """The document without what changes on every apply."""
    document = _without_server_metadata(manifest.document)
    annotations = mapping_at(document, "metadata", "annotations")
    if LAST_APPLIED in annotations:
        document["metadata"]["annotations"] = {key: value for key, value in annotations.items() if key != LAST_APPLIED}
    return _bare(document)


def _without_server_metadata(document: Document) -> Document:
    metadata = mapping_at(document, "metadata")
    return document | {"metadata": {key: value for key, value in metadata.items() if key not in _SERVER_METADATA}}


def _bare(document: Document) -> Document:
    """kubectl records an empty `annotations` where the manifest had none."""
    return document | {"metadata": {key: value for key, value in mapping_at(document, "metadata").items() if value}}


def _is_part_of(part: Any, stored: Any, stored_is_whole: bool) -> bool:
    if isinstance(part, dict) and isinstance(stored, dict):
        return all(
            _is_part_of(value, stored.get(key), stored_is_whole)
            for key, value in part.items()
            if stored_is_whole or key in stored
        )
    if isinstance(part, list) and isinstance(stored, list):
        pairs = zip(part, stored, strict=False)
        return len(part) == len(stored) and all(_is_part_of(*pair, stored_is_whole) for pair in pairs)
    return bool(part == stored)


def _last_applied(stored: Manifest) -> Document:
    """The manifest that `kubectl apply` last sent, or nothing."""
    text = mapping_at(stored.document, "metadata", "annotations").get(LAST_APPLIED)
    try:
        return mapping_at(msgspec.json.decode(text)) if isinstance(text, str) else {}
    except (msgspec.DecodeError, RecursionError):
        return {}
