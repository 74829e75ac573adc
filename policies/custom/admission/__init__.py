"""Users' own policies: ValidatingAdmissionPolicy documents, with usher's facts and effects as two more variables."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from policies.custom.admission import documents
from policies.custom.admission.documents import (
    BindingDocument,
    BindingSpec,
    ParamKind,
    ParamRef,
    PolicyDocument,
    ResourceRule,
)
from policies.custom.admission.expressions import CompiledPolicy
from policies.custom.admission.facts import FactNames
from policies.custom.admission.namespaces import NAMESPACES
from policies.custom.admission.parameters import ParameterSource, kind_of, parameter_from
from policies.custom.admission.review import UserPolicy, UserPolicyReview
from policies.custom.faults import DefinitionError, DefinitionFault
from policies.engine import Family, Metadata, Object, ObjectId, Policy, Rules
from policies.engine.family import POLICY_FAMILY
from policies.engine.rules import Rule
from policies.engine.state import StoredObject
from policies.engine.text import did_you_mean, quoted
from policies.engine.views import Document

OVERRIDABLE = "kube-usher/overridable"
DESCRIPTION = "kubernetes.io/description"

_POLICY, _BINDING = "ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding"
_API_VERSIONS = tuple(f"admissionregistration.k8s.io/{version}" for version in ("v1", "v1beta1", "v1alpha1"))
# Libraries of policies ship these beside them: the second defines the kind of their parameters.
_PASSED_OVER = ("Kustomization", "CustomResourceDefinition")

# Each fault with the index of its document.
_Faults = list[tuple[int, DefinitionFault]]


def policy_family(
    sources: Sequence[Document], clock: Callable[[], float], families: Sequence[Family] | None = None
) -> Family:
    """The family of the policies, bindings and parameters in `sources`. Raises DefinitionError.

    `clock` gives seconds of CPU time, by which loops are bounded. With the other `families`, a fact that none of them
    gives is an error.
    """
    faults: _Faults = []
    policies = _read_policies(sources, families, faults)
    bindings = _read_bindings(sources, list(policies), faults)
    kinds = (policy.spec.param_kind for policy, _ in policies.values())
    faults += _other_documents(sources, {(kind.group, kind.kind) for kind in kinds if kind})
    if faults:
        raise DefinitionError(sorted(faults, key=lambda pair: pair[0]))
    loaded = []
    for name, (document, compiled) in policies.items():
        spec = document.spec
        parameters = ParameterSource(spec.param_kind, sources) if spec.param_kind else None
        own_bindings = [binding for binding in bindings if binding.policy_name == name]
        loaded.append((document.metadata, UserPolicy(name, spec, compiled, own_bindings, parameters, clock)))
    return Family(
        name=POLICY_FAMILY,
        policies=[_engine_policy(metadata, policy) for metadata, policy in loaded],
        tables=[NAMESPACES] if any(policy.reads_namespaces for _, policy in loaded) else [],
    )


def named_parameters(policies: Iterable[Policy]) -> Iterator[tuple[ParamKind, ParamRef]]:
    """The bindings' references by name, among those policies that are users'."""
    for review in (policy.review for policy in policies):
        if issubclass(review, UserPolicyReview) and review.policy.spec.param_kind:
            for binding in review.policy.bindings:
                if binding.param_ref and binding.param_ref.name:
                    yield review.policy.spec.param_kind, binding.param_ref


def _read_policies(
    sources: Sequence[Document], families: Sequence[Family] | None, faults: _Faults
) -> dict[str, tuple[PolicyDocument, CompiledPolicy]]:
    policies: dict[str, tuple[PolicyDocument, CompiledPolicy]] = {}
    for i, document in _of_kind(sources, _POLICY):
        policy, misread = documents.read(document, PolicyDocument)
        name, spec = policy.metadata.name, policy.spec
        facts = None if families is None else FactNames(families, spec.match_constraints.resource_rules)
        compiled = CompiledPolicy(spec, facts)
        found = misread or [*documents.policy_faults(policy.metadata, spec), *compiled.faults]
        if name in policies:
            found.append(DefinitionFault("metadata.name", f"there are two policies {quoted(name)}; rename one"))
        if policy.metadata.annotations.get(OVERRIDABLE, "false") not in ("true", "false"):
            found.append(DefinitionFault(f"metadata.annotations[{OVERRIDABLE}]", 'must be "true" or "false"'))
        policies[name] = policy, compiled
        faults += [(i, fault) for fault in found]
    return policies


def _read_bindings(sources: Sequence[Document], policy_names: list[str], faults: _Faults) -> list[BindingSpec]:
    bindings = []
    for i, document in _of_kind(sources, _BINDING):
        binding, misread = documents.read(document, BindingDocument)
        bindings.append(binding.spec)
        faults += [(i, fault) for fault in misread or documents.binding_faults(binding.spec, policy_names)]
    return bindings


def _of_kind(sources: Sequence[Document], kind: str) -> Iterator[tuple[int, Document]]:
    return ((i, document) for i, document in enumerate(sources) if document.get("kind") == kind)


def _other_documents(
    sources: Sequence[Document], param_kinds: set[tuple[str, str]]
) -> Iterator[tuple[int, DefinitionFault]]:
    """A document that plays no part is an error, because it may be a policy with a typo."""
    parameters: set[ObjectId] = set()
    for i, document in enumerate(sources):
        group, kind = kind_of(document)
        if kind in (_POLICY, _BINDING):
            if document.get("apiVersion") not in _API_VERSIONS:
                yield i, DefinitionFault("apiVersion", f"must be {_API_VERSIONS[0]}")
        elif (group, kind) in param_kinds:
            identity = parameter_from(StoredObject(document)).id
            if not identity.name or identity in parameters:
                yield i, DefinitionFault("metadata.name", "each parameter needs a name of its own")
            parameters.add(identity)
        elif kind not in _PASSED_OVER:
            hint = did_you_mean(kind, (_POLICY, _BINDING), 0.9) or ", and no policy has it as its paramKind"
            yield i, DefinitionFault("kind", f"{quoted(kind)} is not supported as a policy{hint}")


def _engine_policy(metadata: Metadata, policy: UserPolicy) -> Policy:
    messages = "; ".join(check.message for check in policy.compiled.validations) or "Writes audit annotations."
    rule = Rule(
        id=f"{POLICY_FAMILY}.{metadata.name}",
        default="deny" if policy.denies else "warn",
        summary=" ".join(metadata.annotations.get(DESCRIPTION, messages).split()),
        check=UserPolicyReview.outcomes,
        on=("CREATE", "UPDATE", "DELETE", "CONNECT"),
        overridable=metadata.annotations.get(OVERRIDABLE) == "true",
    )
    return Policy(
        kinds=(),
        view=Object,
        review=type(rule.id, (UserPolicyReview,), {"policy": policy}),
        rule_sets=[Rules([rule])],
        resource_rules=[_webhook_rule(one) for one in policy.spec.match_constraints.resource_rules],
    )


def _webhook_rule(rule: ResourceRule) -> Document:
    return {
        "apiGroups": list(rule.api_groups),
        "apiVersions": list(rule.api_versions),
        "operations": list(rule.operations),
        "resources": list(rule.resources),
        "scope": rule.scope,
    }
