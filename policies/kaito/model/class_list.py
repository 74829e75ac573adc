"""The value of `--karpenter-node-classes`: the NodeClasses that KAITO creates at each start.

It follows KAITO's `pkg/nodeprovision/manager/factory.go`.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import msgspec

from policies.engine import Kind
from policies.engine.views import Document
from policies.kube import names

MANAGED_BY = "karpenter.kaito.sh/managed-by"
_DEFAULT = "karpenter.kaito.sh/default"

# Linux starts no process with a longer argument.
_MOST_BYTES = 128 * 1024
# Far beyond any class, and well within Python's stack.
_DEEPEST = 100
_FIELD_TYPES = {"name": (str, "a string"), "default": (bool, "a JSON boolean"), "spec": (dict, "an object")}
_FORM = '[{"name":"gpu","default":true,"spec":{}}]'


class DeclaredClass(NamedTuple):
    name: str
    is_default: bool
    spec: Document | None

    def document(self, kind: Kind) -> Document:
        """The object that KAITO creates."""
        labels = {MANAGED_BY: "kaito", _DEFAULT: "true"} if self.is_default else {MANAGED_BY: "kaito"}
        return class_document(kind, {"name": self.name, "labels": labels}, self.spec)


class ClassListFault(NamedTuple):
    what: str
    remedy: str
    # The name in the entry at fault, if that is what is wrong.
    name: str | None = None


class ClassList(NamedTuple):
    # The entries that can be told apart, by name.
    classes: dict[str, DeclaredClass]
    # KAITO exits on any of these.
    faults: list[ClassListFault]
    # Every entry, so that a fault in the list hides none in a spec.
    entries: Sequence[DeclaredClass] = ()


def class_document(kind: Kind, metadata: Document, spec: Document | None) -> Document:
    document: Document = {"apiVersion": kind.api_version(), "kind": kind.name, "metadata": metadata}
    return document if spec is None else {**document, "spec": spec}


def parse_classes(text: str) -> ClassList:
    entries = _entries(text)
    if isinstance(entries, ClassListFault):
        return ClassList({}, [entries])
    mistyped = list(dict.fromkeys(fault for entry in entries for fault in _type_faults(entry)))
    declared = [
        DeclaredClass(str(entry.get("name", "")), entry.get("default") is True, entry.get("spec"))
        for entry in entries
        if isinstance(entry.get("spec"), dict | None)
    ]
    if mistyped:
        return ClassList({}, mistyped, declared)
    classes: dict[str, DeclaredClass] = {}
    faults = []
    for each in declared:
        if not names.is_dns_subdomain(each.name):
            faults.append(ClassListFault("has an invalid name", f"use {names.SUBDOMAIN_FORM}", each.name))
        elif each.name in classes:
            faults.append(ClassListFault("repeats a name", "give each class its own", each.name))
        else:
            classes[each.name] = each
    defaults = sum(each.is_default for each in declared)
    remedy = 'set "default":true on exactly one'
    # One fault for each default too many, so that an update may drop one but not add one.
    faults += [ClassListFault("has several default classes", remedy)] * (defaults - 1)
    return ClassList(
        classes, faults if defaults else [*faults, ClassListFault("has no default class", remedy)], declared
    )


def _entries(text: str) -> list[Document] | ClassListFault:
    if len(text) > _MOST_BYTES:
        return ClassListFault("is longer than the 128 KiB that Linux allows for an argument", "declare fewer classes")
    try:
        entries = msgspec.json.decode(text)
    except (msgspec.DecodeError, RecursionError):
        return ClassListFault("is not JSON", f"write it as {_FORM}")
    if not (entries and isinstance(entries, list) and all(isinstance(entry, dict | None) for entry in entries)):
        return ClassListFault("is not a list of one or more objects", f"write it as {_FORM}")
    if _nests_too_deeply(entries):
        return ClassListFault(f"nests more than {_DEEPEST} levels deep", f"write it as {_FORM}")
    # Go matches keys in any case, and reads null as absent.
    return [{key.lower(): value for key, value in (entry or {}).items() if value is not None} for entry in entries]


def _type_faults(entry: Document) -> Iterator[ClassListFault]:
    for key, (wanted, noun) in _FIELD_TYPES.items():
        if key in entry and not isinstance(entry[key], wanted):
            yield ClassListFault(f'has a "{key}" of the wrong type', f"make it {noun}")


def _nests_too_deeply(entries: list[Any]) -> bool:
    level: list[Any] = [entries]
    for _ in range(_DEEPEST):
        contents = (value.values() if isinstance(value, dict) else value for value in level)
        level = [inner for values in contents for inner in values if isinstance(inner, dict | list)]
        if not level:
            return False
    return True
