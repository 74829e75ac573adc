"""Typed views of ValidatingAdmissionPolicies and their bindings, and what the API server would refuse in them."""

from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

from msgspec import field

from policies.custom.faults import DefinitionFault, mistyped_fault
from policies.engine import Metadata, Object, View
from policies.engine.decoding import Walk
from policies.engine.text import did_you_mean, quoted
from policies.engine.views import Document
from policies.kube import names
from policies.kube.labels import LabelSelector, Requirement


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


class NamedExpression(_Strict):
    name: str = ""
    expression: str = ""


class Validation(_Strict):
    expression: str = ""
    message: str = ""
    message_expression: str = ""
    reason: str = "Invalid"


class AuditAnnotation(_Strict):
    key: str = ""
    value_expression: str = ""


class ParamKind(_Strict):
    api_version: str = ""
    kind: str = ""

    @property
    def group(self) -> str:
        return self.api_version.rpartition("/")[0]


class ParamRef(_Strict):
    name: str = ""
    namespace: str = ""
    selector: Selector | None = None
    parameter_not_found_action: str = "Deny"


class PolicySpec(_Strict):
    param_kind: ParamKind | None = None
    match_constraints: MatchResources = field(default_factory=MatchResources)
    match_conditions: tuple[NamedExpression, ...] = ()
    variables: tuple[NamedExpression, ...] = ()
    validations: tuple[Validation, ...] = ()
    audit_annotations: tuple[AuditAnnotation, ...] = ()
    failure_policy: str = "Fail"


class BindingSpec(_Strict):
    policy_name: str = ""
    param_ref: ParamRef | None = None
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


def read(document: Document, view: type[D]) -> tuple[D, list[DefinitionFault]]:
    walk = Walk()
    typed = walk.convert(document, view)
    faults = [mistyped_fault(bad) for bad in walk.mistyped]
    for bad in walk.unknown:
        faults.append(DefinitionFault(bad.field, f"unknown field{did_you_mean(bad.key, bad.known)}"))
    return typed, faults


def policy_faults(metadata: Metadata, spec: PolicySpec) -> Iterator[DefinitionFault]:
    if not names.is_dns_subdomain(metadata.name):
        yield DefinitionFault(
            "metadata.name", f"{quoted(metadata.name)} is not a valid name; write {names.SUBDOMAIN_FORM}"
        )
    yield from _one_of("spec.failurePolicy", spec.failure_policy, ("Fail", "Ignore"))
    if not spec.match_constraints.resource_rules:
        yield DefinitionFault(
            "spec.matchConstraints.resourceRules", "is required: without it the policy matches nothing"
        )
    yield from _match_faults("spec.matchConstraints", spec.match_constraints)
    if spec.param_kind and not (spec.param_kind.api_version and spec.param_kind.kind):
        yield DefinitionFault("spec.paramKind", "needs both an apiVersion and a kind")
    if not (spec.validations or spec.audit_annotations):
        yield DefinitionFault("spec.validations", "is required: without it the policy checks nothing")
    for i, validation in enumerate(spec.validations):
        reasons = ("Invalid", "Forbidden", "Unauthorized", "RequestEntityTooLarge")
        yield from _one_of(f"spec.validations[{i}].reason", validation.reason, reasons)


def binding_faults(spec: BindingSpec, policies: Sequence[str]) -> Iterator[DefinitionFault]:
    if spec.policy_name not in policies:
        hint = did_you_mean(spec.policy_name, policies)
        yield DefinitionFault("spec.policyName", f"there is no policy {quoted(spec.policy_name)} in these files{hint}")
    if not spec.validation_actions:
        yield DefinitionFault("spec.validationActions", "is required; write [Deny] or [Warn]")
    for i, action in enumerate(spec.validation_actions):
        yield from _one_of(f"spec.validationActions[{i}]", action, ("Deny", "Warn", "Audit"))
    yield from _match_faults("spec.matchResources", spec.match_resources)
    if reference := spec.param_ref:
        if bool(reference.name) == (reference.selector is not None):
            yield DefinitionFault("spec.paramRef", "needs either a name or a selector")
        yield from _selector_faults("spec.paramRef.selector", reference.selector or Selector())
        action = reference.parameter_not_found_action
        yield from _one_of("spec.paramRef.parameterNotFoundAction", action, ("Allow", "Deny"))


def _selector_faults(path: str, selector: Selector) -> Iterator[DefinitionFault]:
    for problem in selector.problems(path, "so the selector is invalid"):
        yield DefinitionFault(problem.field, problem.message)


def _match_faults(path: str, match: MatchResources) -> Iterator[DefinitionFault]:
    yield from _one_of(f"{path}.matchPolicy", match.match_policy, ("Equivalent", "Exact"))
    yield from _selector_faults(f"{path}.namespaceSelector", match.namespace_selector)
    yield from _selector_faults(f"{path}.objectSelector", match.object_selector)
    for name, rules in (
        ("resourceRules", match.resource_rules),
        ("excludeResourceRules", match.exclude_resource_rules),
    ):
        for i, rule in enumerate(rules):
            yield from _rule_faults(f"{path}.{name}[{i}]", rule)


def _rule_faults(path: str, rule: ResourceRule) -> Iterator[DefinitionFault]:
    """What the API server refuses here, it would refuse in the webhook configuration too."""
    lists = {"apiGroups": rule.api_groups, "apiVersions": rule.api_versions, "operations": rule.operations}
    for name, values in (lists | {"resources": rule.resources}).items():
        if not values:
            yield DefinitionFault(f"{path}.{name}", 'is required; write ["*"] for all')
        elif name in lists and "*" in values and len(values) > 1:
            yield DefinitionFault(f"{path}.{name}", '"*" must stand alone')
        elif name in ("apiVersions", "resources") and "" in values:
            yield DefinitionFault(f"{path}.{name}", "holds an empty name; remove it")
    for i, operation in enumerate(rule.operations):
        yield from _one_of(f"{path}.operations[{i}]", operation, ("CREATE", "UPDATE", "DELETE", "CONNECT", "*"))
    for i, resource in enumerate(rule.resources):
        main, slash, sub = resource.partition("/")
        wider = {"*/*", *((f"{main}/*", f"*/{sub}") if slash else ("*",))} - {resource}
        if resource != resource.lower():
            message = (
                f"{quoted(resource)} matches nothing; write the lower-case plural, as `kubectl api-resources` does"
            )
            yield DefinitionFault(f"{path}.resources[{i}]", message)
        elif covering := wider.intersection(rule.resources):
            yield DefinitionFault(f"{path}.resources[{i}]", f"{quoted(min(covering))} covers it already; remove it")
    yield from _one_of(f"{path}.scope", rule.scope, ("*", "Cluster", "Namespaced"))


def _one_of(path: str, value: str, allowed: Sequence[str]) -> Iterator[DefinitionFault]:
    if value not in allowed:
        yield DefinitionFault(path, f"must be one of {', '.join(allowed)}, not {quoted(value)}")
