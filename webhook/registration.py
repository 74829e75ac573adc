"""The webhook configurations, derived from what the families declare."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from msgspec import Struct

from policies.engine import Family, Kind, Policy
from policies.engine.views import Document

_GROUP = "admissionregistration.k8s.io"
VALIDATING = Kind(_GROUP, "ValidatingWebhookConfiguration", "validatingwebhookconfigurations", ("v1",))
MUTATING = Kind(_GROUP, "MutatingWebhookConfiguration", "mutatingwebhookconfigurations", ("v1",))
CONFIGURATION_KINDS = (MUTATING, VALIDATING)

Route = Literal["mutate", "validate"]
_OPERATIONS = ("CREATE", "UPDATE", "DELETE")
TIMEOUT_SECONDS = 5
# For kinds that mostly belong to others.
SHARED_TIMEOUT_SECONDS = 2
# What a wildcard in a user's policy leaves out: the cluster's heartbeats and its way to reach usher.
_VITAL = ["nodes", "leases", "endpoints", "endpointslices", "ipaddresses", "events"]
NOT_VITAL = f"!(request.resource.resource in {_VITAL})"


class Entry(Struct, rename="camel", omit_defaults=True):
    """One webhook: the requests for one kind on one route."""

    name: str
    route: Route
    rules: list[Document]
    # The families that act on it, each with the CEL condition for its own objects, if it shares the kind.
    families: dict[str, str]


def entries(families: Sequence[Family]) -> list[Entry]:
    """An entry for each kind, not each family, so that a kind that two families judge is reviewed once."""
    by_kind: dict[Kind, list[tuple[Family, Policy]]] = {}
    for family in families:
        for policy in family.policies:
            for kind in policy.kinds if policy.at_admission else ():
                by_kind.setdefault(kind, []).append((family, policy))
    return [
        *(entry for kind, judges in by_kind.items() for entry in _entries_for(kind, judges)),
        *(entry for family in families for entry in _custom_entries(family)),
    ]


def configurations(
    families: Sequence[Family], name: str, url: str, ca_bundle: str, failure_policy: str, exempt: Sequence[str]
) -> list[Document]:
    def webhook(entry: Entry) -> Document:
        shared = all(entry.families.values())
        condition = " || ".join(f"({expression})" for expression in entry.families.values())
        exemption = {"key": "kubernetes.io/metadata.name", "operator": "NotIn", "values": list(exempt)}
        return {
            "name": entry.name,
            "admissionReviewVersions": ["v1"],
            "clientConfig": {"url": f"{url}/{entry.route}", "caBundle": ca_bundle},
            "rules": entry.rules,
            "sideEffects": "None",
            "failurePolicy": "Ignore" if shared else failure_policy,
            "timeoutSeconds": SHARED_TIMEOUT_SECONDS if shared else TIMEOUT_SECONDS,
            "namespaceSelector": {"matchExpressions": [exemption]},
            **({"matchConditions": [{"name": "ours", "expression": condition}]} if shared else {}),
            **({"reinvocationPolicy": "IfNeeded"} if entry.route == "mutate" else {}),
        }

    every = entries(families)
    return [
        {
            "apiVersion": kind.api_version(),
            "kind": kind.name,
            "metadata": {"name": name},
            "webhooks": [webhook(entry) for entry in every if entry.route == route],
        }
        for kind, route in ((MUTATING, "mutate"), (VALIDATING, "validate"))
    ]


def _entries_for(kind: Kind, judges: Sequence[tuple[Family, Policy]]) -> Iterator[Entry]:
    name = f"{kind.plural}.{kind.group or 'core'}.kube-usher"
    operations = (operation for _, policy in judges for rule in policy.rules for operation in rule.on)
    validators = {family.name: policy.match_condition for family, policy in judges if policy.rules}
    yield Entry(name, "validate", [_rule(kind, "", operations)], validators)

    by_subresource: dict[str, list[str]] = {}
    for mutation in (mutation for _, policy in judges for mutation in policy.mutations):
        by_subresource.setdefault(mutation.subresource, []).extend(mutation.on)
    if by_subresource:
        mutators = {family.name: policy.match_condition for family, policy in judges if policy.mutations}
        yield Entry(name, "mutate", [_rule(kind, *wanted) for wanted in by_subresource.items()], mutators)


def _custom_entries(family: Family) -> Iterator[Entry]:
    rules = [rule for policy in family.policies for rule in policy.resource_rules]
    wild = [rule for rule in rules if any(resource.startswith("*") for resource in rule["resources"])]
    if named := [rule for rule in rules if rule not in wild]:
        yield Entry(f"{family.name}.custom.kube-usher", "validate", named, {family.name: ""})
    if wild:
        yield Entry(f"{family.name}.wildcard.kube-usher", "validate", wild, {family.name: NOT_VITAL})


def _rule(kind: Kind, subresource: str, operations: Iterable[str]) -> Document:
    wanted = set(operations)
    return {
        "apiGroups": [kind.group],
        "apiVersions": list(kind.versions),
        "resources": [f"{kind.plural}/{subresource}" if subresource else kind.plural],
        "operations": [operation for operation in _OPERATIONS if operation in wanted],
    }
