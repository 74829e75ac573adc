"""Whether a request meets a policy's `matchConstraints` or a binding's `matchResources`."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from policies.custom.admission.documents import NAMESPACE_NAME, MatchResources, ResourceRule
from policies.custom.admission.target import Target
from policies.engine import Unchecked
from policies.engine.request import Request
from policies.engine.text import listed

# The API server keeps these from every policy, so that no policy can stop its own repair.
_EXEMPT = {
    "admissionregistration.k8s.io": (
        "validatingadmissionpolicies",
        "validatingadmissionpolicybindings",
        "mutatingadmissionpolicies",
        "mutatingadmissionpolicybindings",
    ),
    "authentication.k8s.io": ("selfsubjectreviews", "tokenreviews"),
    "authorization.k8s.io": (
        "localsubjectaccessreviews",
        "selfsubjectaccessreviews",
        "selfsubjectrulesreviews",
        "subjectaccessreviews",
    ),
}
UNKNOWN_NAMESPACE = Unchecked("it depends on the namespace, which the manifest leaves out; write it, or give --crds")


class Attributes(NamedTuple):
    request: Request
    operation: str
    target: Target
    # Of the new and of the old object, where there is one.
    labels: Sequence[Mapping[str, str]]


def match(resources: MatchResources, attributes: Attributes) -> bool | Unchecked:
    request, _, target, labels = attributes
    if target.resource in _EXEMPT.get(request.group, ()):
        return False
    if target.namespace is None:
        # It lands in some namespace or in none. If neither could match, which one does not matter.
        outcomes = [_match(resources, attributes, namespace) for namespace in ("", "default")]
        is_settled = outcomes[0] == outcomes[1] and (outcomes[0] is False or resources.namespace_selector.is_empty)
        outcome = outcomes[0] if is_settled else UNKNOWN_NAMESPACE
    else:
        outcome = _match(resources, attributes, target.namespace)
    return outcome if outcome is not False and any(map(resources.object_selector.matches, labels)) else False


def _match(resources: MatchResources, attributes: Attributes, namespace: str) -> bool | Unchecked:
    request = attributes.request
    including = [rule for rule in resources.resource_rules if _covers(rule, attributes, namespace)]
    if resources.resource_rules and not including:
        return False
    equivalent = resources.match_policy == "Equivalent"
    for rule in resources.exclude_resource_rules:
        if _covers(rule, attributes, namespace) and (equivalent or _has(rule.api_versions, request.version)):
            return False
    selected = request.name if (request.group, attributes.target.resource) == ("", "namespaces") else namespace
    if selected and not resources.namespace_selector.matches({NAMESPACE_NAME: selected}):
        return False
    if not including or any(_has(rule.api_versions, request.version) for rule in including):
        return True
    versions = listed(including[0].api_versions)
    return equivalent and Unchecked(f"it is written for {versions}, and only the API server can convert the object")


def _covers(rule: ResourceRule, attributes: Attributes, namespace: str) -> bool:
    """In some version."""
    request, operation, target, _ = attributes
    return (
        _has(rule.api_groups, request.group)
        and _has(rule.operations, operation)
        and rule.scope in ("*", "Namespaced" if namespace else "Cluster")
        and (not rule.resource_names or request.name in rule.resource_names)
        and any(
            main in ("*", target.resource) and sub in ("*", request.subresource)
            for main, _, sub in (resource.partition("/") for resource in rule.resources)
        )
    )


def _has(values: Sequence[str], wanted: str) -> bool:
    return wanted in values or "*" in values
