"""Whether a request meets a policy's `matchConstraints` or a binding's `matchResources`.

It follows k8s.io/apiserver/pkg/admission/plugin/policy/matching/matching.go.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from policies.custom.admission.documents import MatchResources, ResourceRule
from policies.custom.admission.namespaces import NamespaceUnknown, find_namespace
from policies.custom.admission.target import RequestTarget
from policies.engine import Kind, Request, State, Unchecked
from policies.engine.assumptions import may_become
from policies.engine.text import listed, quoted
from policies.kube.labels import LabelSelector
from policies.kube.names import NAMESPACE_NAME_LABEL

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
NO_NAMESPACE = NamespaceUnknown("it depends on the namespace, which the manifest leaves out; write it, or give -n")
UNKNOWN_SCOPE = NamespaceUnknown("it depends on the namespace, which the manifest leaves out; write it, or give --crds")

Match = bool | Unchecked


class LabelUnknown(Unchecked, frozen=True):
    """A selector reads a label whose value holds a placeholder."""


class Attributes(NamedTuple):
    """What matching looks at."""

    request: Request
    operation: str
    target: RequestTarget
    # Of the new and then of the old object, where there is one.
    labels: Sequence[Mapping[str, str]]
    state: State

    @property
    def namespace_doubt(self) -> NamespaceUnknown | None:
        if self.target.namespace is None:
            return UNKNOWN_SCOPE
        return NO_NAMESPACE if self.target.is_assumed else None


def both(first: Match, second: Match) -> Match:
    if first is False or second is False:
        return False
    return second if first is True else first


def reads_namespaces(resources: MatchResources) -> bool:
    return any(requirement.key != NAMESPACE_NAME_LABEL for requirement in resources.namespace_selector.requirements)


def names_kind(rule: ResourceRule, kind: Kind) -> bool:
    resources = [resource.partition("/")[0] for resource in rule.resources]
    return _has(rule.api_groups, kind.group) and _has(resources, kind.plural)


def match(resources: MatchResources, attributes: Attributes) -> Match:
    target = attributes.target
    if target.resource in _EXEMPT.get(attributes.request.group, ()):
        return False
    if target.namespace is None:
        # The kind has namespaces or it has none. If the rules say the same of both, it does not matter which.
        outcomes = [_match_rules(resources, attributes, scope) for scope in ("Cluster", "Namespaced")]
        by_rules = outcomes[0] if outcomes[0] == outcomes[1] else UNKNOWN_SCOPE
    else:
        by_rules = _match_rules(resources, attributes, "Namespaced" if target.namespace else "Cluster")
    if by_rules is False:
        return False
    selected = [_match_labels(resources.object_selector, labels, attributes.request) for labels in attributes.labels]
    by_labels = True in selected or next((each for each in selected if each is not False), False)
    return by_labels is not False and both(both(by_rules, by_labels), _match_namespace(resources, attributes))


def _match_labels(selector: LabelSelector, labels: Mapping[str, str], request: Request) -> Match:
    if request.origin != "check":
        return selector.matches(labels)
    outcome: Match = True
    for each in selector.requirements:
        written = labels.get(each.key, "")
        if written not in each.values and any(may_become(written, value) for value in each.values):
            outcome = LabelUnknown(f"it selects by the label {quoted(each.key)}, whose placeholder is filled in later")
        elif not each.matches(labels):
            return False
    return outcome


def _match_namespace(resources: MatchResources, attributes: Attributes) -> Match:
    selector, request, name = resources.namespace_selector, attributes.request, attributes.target.namespace
    if selector.is_empty:
        return True
    if (request.group, request.kind) == ("", "Namespace"):
        return _match_labels(selector, {**attributes.labels[0], NAMESPACE_NAME_LABEL: request.name}, request)
    if attributes.namespace_doubt or not name:
        return attributes.namespace_doubt or True
    by_name = LabelSelector(
        match_expressions=tuple(each for each in selector.requirements if each.key == NAMESPACE_NAME_LABEL)
    )
    named = _match_labels(by_name, {NAMESPACE_NAME_LABEL: name}, request)
    if named is False or not reads_namespaces(resources):
        return named
    namespace = find_namespace(attributes.state, name)
    return namespace if isinstance(namespace, Unchecked) else _match_labels(selector, namespace.labels, request)


def _match_rules(resources: MatchResources, attributes: Attributes, scope: str) -> Match:
    request = attributes.request
    including = [rule for rule in resources.resource_rules if _covers(rule, attributes, scope)]
    if resources.resource_rules and not including:
        return False
    equivalent = resources.match_policy == "Equivalent"
    for rule in resources.exclude_resource_rules:
        if _covers(rule, attributes, scope) and (equivalent or _has(rule.api_versions, request.version)):
            return False
    if not including or any(_has(rule.api_versions, request.version) for rule in including):
        return True
    versions = listed(including[0].api_versions)
    return equivalent and Unchecked(f"it is written for {versions}, and only the API server can convert the object")


def _covers(rule: ResourceRule, attributes: Attributes, scope: str) -> bool:
    """Whether the rule names this request, in some version."""
    request, target = attributes.request, attributes.target
    return (
        _has(rule.api_groups, request.group)
        and _has(rule.operations, attributes.operation)
        and rule.scope in ("*", scope)
        and (not rule.resource_names or request.name in rule.resource_names)
        and any(
            main in ("*", target.resource, *target.other_plurals) and sub in ("*", request.subresource)
            for main, _, sub in (resource.partition("/") for resource in rule.resources)
        )
    )


def _has(values: Sequence[str], wanted: str) -> bool:
    return wanted in values or "*" in values
