"""What `kubectl apply` keeps of a stored object, which a manifest alone does not show."""

from typing import Any

import msgspec

from policies.engine.engine import Engine
from policies.engine.manifest import Manifest
from policies.engine.overrides import OVERRIDE, OVERRIDE_UNTIL
from policies.engine.state import State
from policies.engine.views import Document

_SHARED_MAPS = ("labels", "annotations")
_LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"
_NEVER_KEPT = (_LAST_APPLIED, OVERRIDE, OVERRIDE_UNTIL)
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
    if fixed := {key: metadata[key] for key in ("uid", "deletionTimestamp") if metadata.get(key)}:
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
            if value != own and (inner := _filled(own, value, _mapping(stored, key), _mapping(last_applied, key))):
                filled[key] = inner
        elif key not in written and key not in last_applied and stored.get(key) == value:
            filled[key] = value
    return filled


def with_foreign_metadata(stored: Manifest | None, written: Manifest) -> Manifest:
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
        own.update(written.removed_labels if name == "labels" else ())
        foreign = {key: value for key, value in _mapping(stored.document, "metadata", name).items() if key not in own}
        if foreign:
            kept[name] = foreign | _mapping(metadata, name)
    return written.with_document(written.document | {"metadata": metadata | kept}) if kept else written


def changes_nothing(stored: Manifest, applied: Manifest, given: Manifest, base: Manifest | None) -> bool:
    """Whether applying the `given` manifest, which leads to `applied`, leaves the stored object as it is.

    A stored object has defaults that its manifest lacks. A key that the manifest never had is not removed.
    """
    if stored.text == applied.text:
        return True
    old, new = _without_server_metadata(stored.document), _without_server_metadata(applied.document)
    if old == new:
        return True
    if given.removed_labels:
        return False
    earlier = _bare(base.document if base else given.with_document(_last_applied(stored)).document)
    manifest = _bare(given.document)
    if base or stored.whole:
        is_same_manifest = earlier == manifest
    else:
        # A snapshot prunes the last applied manifest as it does the object, so only what is left can be compared.
        is_same_manifest = "kind" in earlier and _is_part_of(earlier, manifest, True)
    return is_same_manifest and _is_part_of(new, old, stored.whole)


def _without_server_metadata(document: Document) -> Document:
    metadata = _mapping(document, "metadata")
    return document | {"metadata": {key: value for key, value in metadata.items() if key not in _SERVER_METADATA}}


def _bare(document: Document) -> Document:
    """kubectl records an empty `annotations` where the manifest had none."""
    return document | {"metadata": {key: value for key, value in _mapping(document, "metadata").items() if value}}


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
    text = _mapping(stored.document, "metadata", "annotations").get(_LAST_APPLIED)
    try:
        return _mapping(msgspec.json.decode(text)) if isinstance(text, str) else {}
    except (msgspec.DecodeError, RecursionError):
        return {}


def _mapping(value: Any, *path: str) -> Document:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}
