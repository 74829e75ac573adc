"""Users' own policies: ValidatingAdmissionPolicy documents, with usher's facts as one more variable."""

from collections.abc import Callable, Iterator, Sequence

from policies.custom.admission import documents
from policies.custom.admission.documents import BindingDocument, PolicyDocument, ResourceRule
from policies.custom.admission.evaluation import PolicyReview, UserPolicy
from policies.custom.admission.expressions import Compiled
from policies.custom.faults import DefinitionError, Fault
from policies.engine import Family, Metadata, Object, Policy, Rules
from policies.engine.rules import Rule
from policies.engine.text import did_you_mean, quoted
from policies.engine.views import Document

OVERRIDABLE = "kube-usher/overridable"
DESCRIPTION = "kubernetes.io/description"

_POLICY, _BINDING = "ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding"
_API_VERSIONS = tuple(f"admissionregistration.k8s.io/{version}" for version in ("v1", "v1beta1", "v1alpha1"))


def policy_family(sources: Sequence[Document], clock: Callable[[], float]) -> Family:
    """`clock` gives seconds of CPU time, by which loops are bounded. Raises DefinitionError."""
    faults = [(i, fault) for i, document in enumerate(sources) for fault in _foreign(document)]
    policies: dict[str, tuple[PolicyDocument, Compiled]] = {}
    for i, document in _of_kind(sources, _POLICY):
        policy, misread = documents.read(document, PolicyDocument)
        compiled = Compiled(policy.spec)
        found = misread or [*documents.policy_faults(policy.metadata, policy.spec), *compiled.faults]
        if policy.metadata.name in policies:
            found.append(Fault("metadata.name", f"there are two policies {quoted(policy.metadata.name)}; rename one"))
        if policy.metadata.annotations.get(OVERRIDABLE, "false") not in ("true", "false"):
            found.append(Fault(f"metadata.annotations[{OVERRIDABLE}]", 'must be "true" or "false"'))
        policies[policy.metadata.name] = policy, compiled
        faults += [(i, fault) for fault in found]
    bindings = []
    for i, document in _of_kind(sources, _BINDING):
        binding, misread = documents.read(document, BindingDocument)
        bindings.append(binding.spec)
        faults += [(i, fault) for fault in misread or documents.binding_faults(binding.spec, list(policies))]
    if faults:
        raise DefinitionError(sorted(faults, key=lambda pair: pair[0]))
    return Family(
        name="policy",
        policies=[
            _policy(
                policy.metadata,
                UserPolicy(policy.spec, compiled, [one for one in bindings if one.policy_name == name], clock),
            )
            for name, (policy, compiled) in policies.items()
        ],
    )


def _of_kind(sources: Sequence[Document], kind: str) -> Iterator[tuple[int, Document]]:
    return ((i, document) for i, document in enumerate(sources) if document.get("kind") == kind)


def _foreign(document: Document) -> Iterator[Fault]:
    """To pass over a document would be to pass over a policy with a typo."""
    kind = str(document.get("kind"))
    if kind in (_POLICY, _BINDING):
        if document.get("apiVersion") not in _API_VERSIONS:
            yield Fault("apiVersion", f"must be {_API_VERSIONS[0]}")
    elif kind != "Kustomization":
        hint = (
            did_you_mean(kind, (_POLICY, _BINDING), 0.9) or f"; keep only {_POLICY} documents and their bindings here"
        )
        yield Fault("kind", f"{quoted(kind)} is not supported as a policy{hint}")


def _policy(metadata: Metadata, policy: UserPolicy) -> Policy:
    messages = "; ".join(check.message for check in policy.compiled.validations)
    rule = Rule(
        id=f"policy.{metadata.name}",
        default="deny" if policy.denies else "warn",
        summary=" ".join(metadata.annotations.get(DESCRIPTION, messages).split()),
        check=PolicyReview.outcomes,
        on=("CREATE", "UPDATE", "DELETE", "CONNECT"),
        overridable=metadata.annotations.get(OVERRIDABLE) == "true",
        # Without facts the verdicts are the API server's own, and it forgives nothing.
        ratchets=policy.compiled.uses("facts"),
    )
    return Policy(
        kinds=(),
        view=Object,
        review=type(rule.id, (PolicyReview,), {"policy": policy}),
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
