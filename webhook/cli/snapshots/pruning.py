"""Decides what a snapshot keeps of a stored object.

The fields come from the views that tables and policies declare. Views read whole lists of environment variables and
whole maps of annotations, where anything may be written, so each of those stays only if it makes a difference.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache
from typing import Any

import msgspec

from policies.engine import Engine, Kind, Object, Policy, View
from policies.engine.applying import LAST_APPLIED
from policies.engine.decoding import decode, document_of
from policies.engine.manifest import Manifest
from policies.engine.settings import Config
from policies.engine.views import Document, mapping_at
from webhook.cli.inputs.repository.relevance import is_custom_resource
from webhook.cli.inputs.repository.screening import selects_any_kind
from webhook.cli.snapshots.fields import Fields

_NONSENSE = "?"

# A mapping, and a key of it.
_Place = tuple[Document, str]


class _Identity(View):
    name: str = ""
    namespace: str = ""
    uid: str = ""
    deletion_timestamp: str = ""


class _Header(View):
    """What the engine itself reads of every stored object."""

    api_version: str = ""
    kind: str = ""
    metadata: _Identity | None = None


class Pruner:
    def __init__(self, engine: Engine, now: float) -> None:
        # What is kept must not depend on which rules are turned off today.
        self._engine = Engine(engine.families, Config(families=engine.config.families))
        self._now = now
        self._empty = engine.new_state()
        self._fields = cache(Fields.of)
        # Annotations that hold one of these words belong to usher or to the project of a family.
        self._projects = ("kube-usher", *(family.name for family in engine.families))

    def objects(self, manifests: Iterable[Manifest]) -> list[Document]:
        """What tables keep and policies judge, and the metadata of other objects that those refer to.

        On a hub, a later policy or placement may select any ConfigMap by its name or labels, so those stay too.
        """
        allowed = (each for each in manifests if each.key[1] and (each.group, each.kind_name) != ("", "Secret"))
        kept = {manifest: self._pruned(manifest) for manifest in allowed}
        references = {each for manifest, document in kept.items() for each in _references(document, manifest.key[0])}
        is_hub = selects_any_kind(document for document in kept.values() if document)
        for manifest, document in kept.items():
            is_selectable = is_hub and manifest.kind in self._empty.tables
            if document is None and (is_selectable or (manifest.kind_name, *manifest.key) in references):
                kept[manifest] = self._metadata_of(manifest)
        return [document for document in kept.values() if document]

    def _metadata_of(self, manifest: Manifest) -> Document:
        document: Document = self._fields((_Header, Object)).keep(manifest.document)
        annotations = _annotations(document)
        for key in [key for key in annotations if self._is_foreign(key, annotations[key], is_ours=False)]:
            del annotations[key]
        return document

    def _pruned(self, manifest: Manifest) -> Document | None:
        kind = manifest.kind
        if kind is None:
            return None
        tables = [table for table in self._empty.tables.get(kind, ()) if table.row(manifest.text) is not None]
        policies = [policy for policy in self._engine.policies if self._judges(policy, kind, manifest)]
        if not (tables or policies):
            return None
        fields = self._fields((_Header, *(table.view for table in tables), *(policy.view for policy in policies)))
        # Through JSON, because the steps below edit what may still be shared with the manifest.
        document: Document = document_of(msgspec.json.encode(fields.keep(manifest.document)))
        annotations = _annotations(document)
        annotations.pop(LAST_APPLIED, None)
        is_ours = bool(policies) and is_custom_resource(kind)
        foreign = [(annotations, key) for key in annotations if self._is_foreign(key, annotations[key], is_ours)]
        inner = [(each, key) for each in _inner_annotations(document) for key in each]
        _drop_unread([*foreign, *inner], lambda: (self._rows(kind, document), self._judgement(manifest, document)))
        # Rows may hold whole containers, so they cannot tell which variables matter.
        _drop_unread(list(_environment_values(document)), lambda: self._judgement(manifest, document))
        earlier = _pruned_like(_annotations(manifest.document).get(LAST_APPLIED), document, fields)
        if earlier:
            document["metadata"]["annotations"] = annotations | {LAST_APPLIED: msgspec.json.encode(earlier).decode()}
        return document

    def _judges(self, policy: Policy, kind: Kind, manifest: Manifest) -> bool:
        if kind not in policy.kinds or not policy.audited:
            return False
        request = manifest.request("CREATE", "audit", self._now)
        viewed = decode(manifest.text, policy.view)[0]
        return policy.review(request, viewed, None, self._empty, self._engine.config).applies()

    def _is_foreign(self, key: str, value: object, is_ours: bool) -> bool:
        """Deployers such as kapp copy the whole manifest into an annotation, also on the kinds that we judge."""
        if isinstance(value, str) and '"apiVersion"' in value and '"spec"' in value:
            return True
        return not is_ours and not any(project in key for project in self._projects)

    def _rows(self, kind: Kind, document: Document) -> object:
        text = msgspec.json.encode(document)
        return [table.row(text) for table in self._empty.tables.get(kind, ())]

    def _judgement(self, original: Manifest, document: Document) -> object:
        """All that the policies make of an object by itself."""
        request = original.with_document(document).request("CREATE", "audit", self._now)
        decision = self._engine.validate(request, self._empty, details=["facts"])
        return decision.judged, decision.findings, decision.unchecked, decision.facts


def _drop_unread(places: list[_Place], reading: Callable[[], object]) -> None:
    """Remove each entry whose value makes no difference. Mostly that is all of them, which is tried first.

    A valid value may read the same as none, so an invalid one is tried too.
    """
    if not places:
        return
    expected = reading()

    def try_without(group: list[_Place]) -> bool:
        values = [mapping[key] for mapping, key in group]
        for mapping, key in group:
            mapping[key] = _NONSENSE
        is_unread = reading() == expected
        for mapping, key in group:
            del mapping[key]
        if is_unread and reading() == expected:
            return True
        for (mapping, key), value in zip(group, values, strict=True):
            mapping[key] = value
        return False

    if not try_without(places):
        for place in places:
            try_without([place])


def _mappings(value: Any) -> Iterator[Document]:
    if isinstance(value, dict):
        yield value
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _mappings(inner)


def _references(document: Document | None, own_namespace: str) -> Iterator[tuple[str, str, str]]:
    """The kind, namespace and name of each object that its spec names."""
    for mapping in _mappings(document.get("spec") if document else None):
        if "kind" in mapping and "name" in mapping:
            for namespace in (mapping.get("namespace") or own_namespace, ""):
                yield str(mapping["kind"]), str(namespace), str(mapping["name"])


def _environment_values(document: Document) -> Iterator[_Place]:
    for mapping in _mappings(document):
        variables = mapping.get("env")
        for variable in variables if isinstance(variables, list) else ():
            if isinstance(variable, dict) and "value" in variable:
                yield variable, "value"


def _annotations(document: Document) -> Document:
    return mapping_at(document, "metadata", "annotations")


def _inner_annotations(document: Document) -> Iterator[Document]:
    """Those of pod templates."""
    for mapping in _mappings(document.get("spec")):
        if isinstance(mapping.get("spec"), dict) and "containers" in mapping["spec"]:
            yield _annotations(mapping)


def _pruned_like(last_applied: object, kept: Document, fields: Fields) -> Document | None:
    """The engine learns from the last applied manifest which labels are the user's. It holds environment values too."""
    earlier = None
    with suppress(msgspec.DecodeError, RecursionError):
        earlier = document_of(last_applied.encode()) if isinstance(last_applied, str) else None
    if not isinstance(earlier, dict):
        return None
    pruned: Document = fields.keep(earlier)
    kept_variables = [variable for variable, _ in _environment_values(kept)]
    for variable, key in _environment_values(pruned):
        if variable not in kept_variables:
            del variable[key]
    kept_keys = {key for each in (_annotations(kept), *_inner_annotations(kept)) for key in each}
    for annotations in (_annotations(pruned), *_inner_annotations(pruned)):
        for key in annotations.keys() - kept_keys:
            del annotations[key]
    return pruned
