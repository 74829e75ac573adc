"""ValidatingAdmissionPolicies and their bindings, as far as usher can honour them. It refuses the rest by name."""

from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

from msgspec import field

from policies.custom.faults import Fault, mistyped_fault
from policies.engine import Metadata, Object, View
from policies.engine.decoding import Walk
from policies.engine.text import did_you_mean, quoted
from policies.engine.views import Document
from policies.kube import names
from policies.kube.labels import LabelSelector, Requirement

# The one label of a Namespace that a request tells.
NAMESPACE_NAME = "kubernetes.io/metadata.name"

_UNSUPPORTED = {
    "spec.paramKind": "usher reads no parameter objects; write the values as variables",
    "spec.paramRef": "usher reads no parameter objects; write the values as variables of the policy",
    "spec.auditAnnotations": "usher writes no audit annotations for a policy; remove them",
}


class _Strict(View, forbid_unknown_fields=True):
    pass


class _Requirement(Requirement, forbid_unknown_fields=True):
    pass


class Selector(LabelSelector, forbid_unknown_fields=True):
    match_expressions: tuple[_Requirement, ...] = ()


class ResourceRule(_Strict):
    api_groups: tuple[str, ...] = ()
    api_versions: tuple[str, ...] = ()
    operations: tuple[str, ...] = ()
    resources: tuple[str, ...] = ()
    resource_names: tuple[str, ...] = ()
    scope: str = "*"


class MatchResources(_Strict):
    resource_rules: tuple[ResourceRule, ...] = ()
    exclude_resource_rules: tuple[ResourceRule, ...] = ()
    namespace_selector: Selector = field(default_factory=Selector)
    object_selector: Selector = field(default_factory=Selector)
    match_policy: str = "Equivalent"


class Named(_Strict):
    name: str = ""
    expression: str = ""


class Validation(_Strict):
    expression: str = ""
    message: str = ""
    message_expression: str = ""
    reason: str = "Invalid"


class PolicySpec(_Strict):
    match_constraints: MatchResources = field(default_factory=MatchResources)
    match_conditions: tuple[Named, ...] = ()
    variables: tuple[Named, ...] = ()
    validations: tuple[Validation, ...] = ()
    failure_policy: str = "Fail"


class BindingSpec(_Strict):
    policy_name: str = ""
    match_resources: MatchResources = field(default_factory=MatchResources)
    validation_actions: tuple[str, ...] = ()


class _Document(Object, forbid_unknown_fields=True):
    api_version: str = ""
    kind: str = ""
    status: Any = None


class PolicyDocument(_Document):
    spec: PolicySpec = field(default_factory=PolicySpec)


class BindingDocument(_Document):
    spec: BindingSpec = field(default_factory=BindingSpec)


D = TypeVar("D", bound=_Document)


def read(document: Document, view: type[D]) -> tuple[D, list[Fault]]:
    walk = Walk()
    typed = walk.convert(document, view)
    faults = [mistyped_fault(bad) for bad in walk.mistyped]
    for bad in walk.unknown:
        if bad.field in _UNSUPPORTED:
            faults.append(Fault(bad.field, f"is not supported: {_UNSUPPORTED[bad.field]}"))
        else:
            faults.append(Fault(bad.field, f"unknown field{did_you_mean(bad.key, bad.known)}"))
    return typed, faults


def policy_faults(metadata: Metadata, spec: PolicySpec) -> Iterator[Fault]:
    if not names.is_dns_subdomain(metadata.name):
        yield Fault("metadata.name", f"{quoted(metadata.name)} is no name; write {names.SUBDOMAIN_FORM}")
    yield from _one_of("spec.failurePolicy", spec.failure_policy, ("Fail", "Ignore"))
    if not spec.match_constraints.resource_rules:
        yield Fault("spec.matchConstraints.resourceRules", "is required: without it the policy matches nothing")
    yield from _match_faults("spec.matchConstraints", spec.match_constraints)
    if not spec.validations:
        yield Fault("spec.validations", "is required: without it the policy checks nothing")
    for i, validation in enumerate(spec.validations):
        reasons = ("Invalid", "Forbidden", "Unauthorized", "RequestEntityTooLarge")
        yield from _one_of(f"spec.validations[{i}].reason", validation.reason, reasons)


def binding_faults(spec: BindingSpec, policies: Sequence[str]) -> Iterator[Fault]:
    if spec.policy_name not in policies:
        hint = did_you_mean(spec.policy_name, policies)
        yield Fault("spec.policyName", f"there is no policy {quoted(spec.policy_name)} in these files{hint}")
    if not spec.validation_actions:
        yield Fault("spec.validationActions", "is required; write [Deny] or [Warn]")
    for i, action in enumerate(spec.validation_actions):
        yield from _one_of(f"spec.validationActions[{i}]", action, ("Deny", "Warn", "Audit"))
    yield from _match_faults("spec.matchResources", spec.match_resources)


def _match_faults(path: str, match: MatchResources) -> Iterator[Fault]:
    yield from _one_of(f"{path}.matchPolicy", match.match_policy, ("Equivalent", "Exact"))
    for name, selector in (("namespaceSelector", match.namespace_selector), ("objectSelector", match.object_selector)):
        for problem in selector.problems(f"{path}.{name}", "so the selector is invalid"):
            yield Fault(problem.field, problem.message)
    for key in sorted({requirement.key for requirement in match.namespace_selector.requirements} - {NAMESPACE_NAME}):
        message = f"the label {quoted(key)} is not supported: usher reads no Namespaces; select by {NAMESPACE_NAME}"
        yield Fault(f"{path}.namespaceSelector", message)
    for name, rules in (
        ("resourceRules", match.resource_rules),
        ("excludeResourceRules", match.exclude_resource_rules),
    ):
        for i, rule in enumerate(rules):
            yield from _rule_faults(f"{path}.{name}[{i}]", rule)


def _rule_faults(path: str, rule: ResourceRule) -> Iterator[Fault]:
    """What the API server refuses here, it would refuse in the webhook configuration too."""
    lists = {"apiGroups": rule.api_groups, "apiVersions": rule.api_versions, "operations": rule.operations}
    for name, values in (lists | {"resources": rule.resources}).items():
        if not values:
            yield Fault(f"{path}.{name}", 'is required; write ["*"] for all')
        elif name in lists and "*" in values and len(values) > 1:
            yield Fault(f"{path}.{name}", '"*" must stand alone')
        elif name in ("apiVersions", "resources") and "" in values:
            yield Fault(f"{path}.{name}", "holds an empty name; remove it")
    for i, operation in enumerate(rule.operations):
        yield from _one_of(f"{path}.operations[{i}]", operation, ("CREATE", "UPDATE", "DELETE", "CONNECT", "*"))
    for i, resource in enumerate(rule.resources):
        main, slash, sub = resource.partition("/")
        wider = {"*/*", *((f"{main}/*", f"*/{sub}") if slash else ("*",))} - {resource}
        if resource != resource.lower():
            message = (
                f"{quoted(resource)} matches nothing; write the lower-case plural, as `kubectl api-resources` does"
            )
            yield Fault(f"{path}.resources[{i}]", message)
        elif covering := wider.intersection(rule.resources):
            yield Fault(f"{path}.resources[{i}]", f"{quoted(min(covering))} covers it already; remove it")
    yield from _one_of(f"{path}.scope", rule.scope, ("*", "Cluster", "Namespaced"))


def _one_of(path: str, value: str, allowed: Sequence[str]) -> Iterator[Fault]:
    if value not in allowed:
        yield Fault(path, f"must be one of {', '.join(allowed)}, not {quoted(value)}")
