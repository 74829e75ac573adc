"""CustomResourceDefinitions applied offline, as the API server would apply them."""

from collections.abc import Callable, Iterator, Sequence

import msgspec

from policies.custom.crds.definitions import Definition, DefinitionSpec
from policies.custom.crds.review import SchemaReview
from policies.custom.crds.rules import RULES, VERSION_RULES
from policies.custom.crds.served import ServedVersion
from policies.custom.faults import DefinitionError, DefinitionFault, mistyped_fault
from policies.engine import Family, Kind, Object, Policy
from policies.engine.decoding import decode
from policies.engine.family import SCHEMA_FAMILY
from policies.engine.views import Document

_API_VERSION = "apiextensions.k8s.io/v1"


class Crds:
    """The CRDs among some documents. Raises DefinitionError.

    `cel_clock` gives seconds of CPU time, by which the loops of CEL rules are bounded. Without it they go unchecked.
    """

    def __init__(self, documents: Sequence[Document], cel_clock: Callable[[], float] | None) -> None:
        specs = _read(documents)
        self._versions = versions = {
            key: {version.name: ServedVersion(version, cel_clock) for version in spec.versions if version.served}
            for key, spec in specs.items()
        }
        self.kinds = [
            Kind(group, name, spec.names.plural, tuple(versions[group, name]), spec.scope == "Namespaced")
            for (group, name), spec in specs.items()
        ]

        class ServedReview(SchemaReview):
            kinds = versions

            def applies(self) -> bool:
                return self.request.version in versions.get((self.request.group, self.request.kind), ())

        class UnservedReview(ServedReview):
            def applies(self) -> bool:
                return (self.request.group, self.request.kind) in versions and not super().applies()

        policies = [
            Policy(kinds=self.kinds, view=Object, review=ServedReview, rule_sets=[RULES], at_admission=False),
            Policy(kinds=(), view=Object, review=UnservedReview, rule_sets=[VERSION_RULES], at_admission=False),
        ]
        self.family = Family(name=SCHEMA_FAMILY, policies=policies)

    def with_defaults(self, document: Document) -> Document:
        """What the API server would hand to admission, except that unknown fields stay, to be reported."""
        group, _, version = str(document.get("apiVersion")).rpartition("/")
        served = self._versions.get((group, str(document.get("kind"))), {}).get(version)
        return served.with_defaults(document) if served else document


def _read(documents: Sequence[Document]) -> dict[tuple[str, str], DefinitionSpec]:
    specs: dict[tuple[str, str], DefinitionSpec] = {}
    faults = []
    for i, document in enumerate(documents):
        if document.get("kind") != "CustomResourceDefinition":
            continue
        if document.get("apiVersion") != _API_VERSION:
            faults.append(
                (i, DefinitionFault("apiVersion", f"must be {_API_VERSION}; Kubernetes has served no other since 1.22"))
            )
            continue
        definition, mistyped = decode(msgspec.json.encode(document), Definition)
        spec = definition.spec
        found = [mistyped_fault(bad) for bad in mistyped] or list(_missing(spec))
        if not found and specs.setdefault((spec.group, spec.names.kind), spec) != spec:
            found.append(
                DefinitionFault("spec", f"differs from an earlier definition of {spec.names.kind}; give only one")
            )
        faults += [(i, fault) for fault in found]
    if faults:
        raise DefinitionError(faults)
    return specs


def _missing(spec: DefinitionSpec) -> Iterator[DefinitionFault]:
    required = {
        "group": spec.group,
        "names.kind": spec.names.kind,
        "names.plural": spec.names.plural,
        "scope": spec.scope,
        "versions": spec.versions,
        **{f"versions[{i}].schema.openAPIV3Schema": version.schema.root for i, version in enumerate(spec.versions)},
    }
    return (DefinitionFault(f"spec.{path}", "is required") for path, value in required.items() if not value)
