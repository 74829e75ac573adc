"""Rules for `spec.resourceSelectors`."""

from typing import Any

from policies.engine import Problem, Problems, Rules
from policies.engine.text import quoted
from policies.karmada.model.selectors import (
    has_no_namespace,
    is_reserved_namespace,
    is_skipped_kind,
    is_skipped_namespace,
)
from policies.karmada.review import PropagationReview, SelectingReview
from policies.karmada.views.policy import SELECTORS, ResourceSelector

RULES = Rules[PropagationReview]()
# These hold for override policies too.
SHARED_RULES = Rules[SelectingReview[Any]]()


@SHARED_RULES.deny("karmada.resource-selector", upstream="schema")
def incomplete_selectors(review: SelectingReview[Any]) -> Problems:
    """A propagation policy has no resource selector, or a selector lacks `apiVersion` or `kind`."""
    selectors = review.selectors
    if not selectors and isinstance(review, PropagationReview):
        yield Problem(SELECTORS, "is empty, so the policy propagates nothing; list an apiVersion and a kind")
    for i, selector in enumerate(selectors):
        if not selector.api_version:
            message = "is missing, so the selector matches nothing; write the object's own, such as apps/v1"
            yield Problem(f"{SELECTORS}[{i}].apiVersion", message, "apiVersion")
        if not selector.kind:
            message = "is missing, so the selector matches nothing; write the object's own, such as Deployment"
            yield Problem(f"{SELECTORS}[{i}].kind", message, "kind")


@SHARED_RULES.deny("karmada.foreign-namespace", upstream="webhook")
def foreign_namespace(review: SelectingReview[Any]) -> Problems:
    """A PropagationPolicy or OverridePolicy selects objects in a namespace other than its own."""
    own = review.request.namespace
    for i, selector in enumerate(review.selectors):
        if own and selector.namespace and selector.namespace != own:
            message = (
                f"{quoted(selector.namespace)} is not the policy's namespace {quoted(own)}, the only one it can "
                f"select in; move the policy there or use a Cluster{review.request.kind}"
            )
            yield Problem(f"{SELECTORS}[{i}].namespace", message, selector.namespace)


@RULES.deny("karmada.preemption-without-name", upstream="webhook")
def preemption_without_name(review: PropagationReview) -> Problems:
    """A policy with `preemption: Always` has a resource selector without a name."""
    if review.spec.preemption != "Always":
        return
    for i, selector in enumerate(review.selectors):
        if not selector.name:
            message = (
                "is missing, and a policy may preempt only objects that it names; name one or use preemption Never"
            )
            yield Problem(f"{SELECTORS}[{i}].name", message)


@SHARED_RULES.deny("karmada.label-selector")
def label_selectors(review: SelectingReview[Any]) -> Problems:
    """A label selector for objects or clusters does not parse, so it matches nothing. Beside a resource selector's
    name, where Karmada ignores it, this is a warning."""
    for i, selector in enumerate(review.selectors):
        if selector.label_selector:
            consequence = "though the name overrides this selector" if selector.name else "so no object is selected"
            for problem in selector.label_selector.problems(f"{SELECTORS}[{i}].labelSelector", consequence):
                yield Problem(problem.field, problem.message, problem.value, warn_only=bool(selector.name))
    for path, affinity in review.affinities:
        if affinity.label_selector:
            yield from affinity.label_selector.problems(f"{path}.labelSelector", "so no cluster matches")


@RULES.deny("karmada.never-propagated")
def never_propagated(review: PropagationReview) -> Problems:
    """A selector can never claim anything: Karmada skips its kind or its namespace, or it looks for a cluster-scoped
    kind in a namespace. This is a warning, unless a PropagationPolicy selects only cluster-scoped kinds."""
    own = review.request.namespace
    cluster_scoped = [has_no_namespace(selector, review.state.tables) for selector in review.selectors]
    is_useless = bool(own) and all(cluster_scoped)
    for i, selector in enumerate(review.selectors):
        reason = _why_never(selector, own, cluster_scoped[i]) if selector.api_version else ""
        if reason:
            yield Problem(f"{SELECTORS}[{i}]", reason, (selector.group, selector.kind), warn_only=not is_useless)


def _why_never(selector: ResourceSelector, own_namespace: str, is_cluster_scoped: bool) -> str:
    group, kind, namespace = selector.group, selector.kind, own_namespace or selector.namespace
    if is_skipped_kind(group, kind):
        return f"Karmada never propagates a {quoted(kind)} of {quoted(selector.api_version)}; remove the selector"
    if namespace and is_cluster_scoped:
        advice = "use a ClusterPropagationPolicy" if own_namespace else "remove the selector's namespace"
        return f"a {kind} has no namespace, so this selector never matches one; {advice}"
    if is_reserved_namespace(namespace):
        return f"Karmada propagates nothing from the namespace {quoted(namespace)}; move the object to another"
    if is_skipped_namespace(namespace):
        return (
            f"by default Karmada propagates nothing from the namespace {quoted(namespace)}; "
            "move the object, or change the controller manager's --skipped-propagating-namespaces"
        )
    return ""
