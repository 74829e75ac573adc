"""The changes that `usher plan` makes up without a file: `--label`, `--taint` and `--remove`."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from policies.engine.kinds import Kind, ObjectId
from policies.engine.manifest import Manifest
from policies.engine.text import did_you_mean, listed, quoted
from policies.engine.views import Document
from policies.kube.names import QUALIFIED_FORM, SEGMENT_FORM, is_label_value, is_qualified_name
from webhook.cli.errors import CommandError
from webhook.cli.inputs.naming import ObjectName
from webhook.cli.setup import Edits

_EFFECTS = ("NoSchedule", "PreferNoSchedule", "NoExecute")
_TAINTS_AT = {
    "Node": ("spec", "taints"),
    "Cluster": ("spec", "taints"),
    "MemberCluster": ("spec", "taints"),
    "NodeClaim": ("spec", "taints"),
    "NodePool": ("spec", "template", "spec", "taints"),
}


class ObjectEdit(NamedTuple):
    target: ObjectName
    # None removes the object.
    apply: Callable[[Manifest], Manifest] | None


def parse_edits(
    labels: Sequence[tuple[str, str]], taints: Sequence[tuple[str, str]], removals: Sequence[str]
) -> list[ObjectEdit]:
    return [
        *(ObjectEdit(ObjectName.parse(target), _label_edit(text)) for target, text in labels),
        *(ObjectEdit(ObjectName.parse(target), _taint_edit(text)) for target, text in taints),
        *(ObjectEdit(ObjectName.parse(target), None) for target in removals),
    ]


def apply_edits(
    edits: Sequence[ObjectEdit], objects: Mapping[ObjectId, Manifest], kinds: Collection[Kind], namespace: str
) -> Edits:
    written: dict[ObjectId, Manifest] = {}
    deleted: dict[ObjectId, Manifest] = {}
    for edit in edits:
        for manifest in edit.target.find(objects.values(), kinds, namespace):
            identity = manifest.identity
            if edit.apply is None:
                deleted[identity] = manifest
            else:
                written[identity] = edit.apply(written.get(identity, manifest))
    return Edits([each for identity, each in written.items() if identity not in deleted], list(deleted.values()))


def _label_edit(text: str) -> Callable[[Manifest], Manifest]:
    key, equals, value = text.partition("=")
    if not equals and not text.endswith("-"):
        raise CommandError(f"--label: write KEY=VALUE, or KEY- to remove a label, not {quoted(text)}")
    if not equals:
        key = text.removesuffix("-")
    _refuse_invalid("--label", key, value)
    return partial(_with_label, key, value if equals else None)


def _with_label(key: str, value: str | None, manifest: Manifest) -> Manifest:
    path = ("metadata", "labels")
    labels = dict(_value_at(manifest.document, path, dict))
    if value is None:
        labels.pop(key, None)
    else:
        labels[key] = value
    edited = _with_value(manifest, path, labels)
    if value is None:
        edited.removed_labels += (key,)
    return edited


def _taint_edit(text: str) -> Callable[[Manifest], Manifest]:
    removes = text.endswith("-")
    pair, _, effect = text.removesuffix("-").partition(":")
    key, _, value = pair.partition("=")
    if not effect and not removes:
        raise CommandError(f"--taint: write KEY[=VALUE]:EFFECT, or KEY- to remove a taint, not {quoted(text)}")
    if effect and effect not in _EFFECTS:
        hint = did_you_mean(effect, _EFFECTS) or f"; write one of {listed(_EFFECTS)}"
        raise CommandError(f"--taint: {quoted(effect)} is not a valid effect{hint}")
    _refuse_invalid("--taint", key, value)
    taint = {"key": key, **({"value": value} if value else {}), "effect": effect}
    return partial(_with_taint, key, effect, None if removes else taint)


def _with_taint(key: str, effect: str, taint: Document | None, manifest: Manifest) -> Manifest:
    """As in kubectl, a taint replaces the one with its key and effect. Without an effect, all of that key go."""
    path = _TAINTS_AT.get(manifest.kind_name)
    if path is None:
        raise CommandError(f"--taint: a {manifest.kind_name} has no taints; these do: {listed(_TAINTS_AT)}")

    def is_replaced(other: Any) -> bool:
        return isinstance(other, dict) and other.get("key") == key and effect in ("", other.get("effect"))

    taints = _value_at(manifest.document, path, list)
    kept = [other for other in taints if not is_replaced(other)]
    return _with_value(manifest, path, taints if taint in taints else [*kept, *filter(None, [taint])])


def _refuse_invalid(option: str, key: str, value: str) -> None:
    if not is_qualified_name(key):
        raise CommandError(f"{option}: {quoted(key)} is not a valid key; write {QUALIFIED_FORM}")
    if not is_label_value(value):
        raise CommandError(f"{option}: {quoted(value)} is not a valid value; write {SEGMENT_FORM}")


def _value_at(value: Any, path: Sequence[str], expected: type) -> Any:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, expected) else expected()


def _with_value(manifest: Manifest, path: Sequence[str], value: Any) -> Manifest:
    """An edit that changes nothing does not even add an empty field, so that it counts as no change."""
    if value == _value_at(manifest.document, path, type(value)):
        return manifest.with_document(manifest.document)
    for depth in reversed(range(len(path))):
        value = _value_at(manifest.document, path[:depth], dict) | {path[depth]: value}
    return manifest.with_document(value)
