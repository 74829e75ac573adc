"""Rules for `spec.resourceSelectors`."""

from policies.engine import Problem, Problems, Rules
from policies.engine.text import quoted
from policies.karmada.policy import SELECTORS
from policies.karmada.review import PolicyReview

RULES = Rules[PolicyReview]()


@RULES.deny("karmada.resource-selector", upstream="schema")
def incomplete_selectors(review: PolicyReview) -> Problems:
    """A policy has no resource selector, or one that lacks `apiVersion` or `kind`."""
    selectors = review.spec.resource_selectors
    if not selectors:
        yield Problem(SELECTORS, "is empty, so the policy propagates nothing; list an apiVersion and a kind")
    for i, selector in enumerate(selectors):
        if not selector.api_version:
            message = "is missing, so the selector matches nothing; write the object's own, such as apps/v1"
            yield Problem(f"{SELECTORS}[{i}].apiVersion", message, "apiVersion")
        if not selector.kind:
            message = "is missing, so the selector matches nothing; write the object's own, such as Deployment"
            yield Problem(f"{SELECTORS}[{i}].kind", message, "kind")


@RULES.deny("karmada.foreign-namespace", upstream="webhook")
def foreign_namespace(review: PolicyReview) -> Problems:
    """A PropagationPolicy selects objects in a namespace other than its own."""
    own = review.request.namespace
    for i, selector in enumerate(review.spec.resource_selectors):
        if own and selector.namespace and selector.namespace != own:
            message = (
                f"{quoted(selector.namespace)} is not the policy's namespace {quoted(own)}, the only one it can "
                "select in; move the policy there or use a ClusterPropagationPolicy"
            )
            yield Problem(f"{SELECTORS}[{i}].namespace", message, selector.namespace)


@RULES.deny("karmada.preemption-without-name", upstream="webhook")
def preemption_without_name(review: PolicyReview) -> Problems:
    """A policy with `preemption: Always` has a resource selector without a name."""
    if review.spec.preemption != "Always":
        return
    for i, selector in enumerate(review.spec.resource_selectors):
        if not selector.name:
            message = (
                "is missing, and a policy may preempt only objects that it names; name one or use preemption Never"
            )
            yield Problem(f"{SELECTORS}[{i}].name", message)


@RULES.deny("karmada.label-selector")
def label_selectors(review: PolicyReview) -> Problems:
    """A label selector for objects or clusters does not parse, so it matches nothing. Beside a resource selector's
    name, where Karmada ignores it, this is a warning."""
    for i, selector in enumerate(review.spec.resource_selectors):
        if selector.label_selector:
            consequence = "though the name overrides this selector" if selector.name else "so no object is selected"
            for problem in selector.label_selector.problems(f"{SELECTORS}[{i}].labelSelector", consequence):
                yield Problem(problem.field, problem.message, problem.value, warn_only=bool(selector.name))
    for path, affinity in review.affinities:
        if affinity.label_selector:
            yield from affinity.label_selector.problems(f"{path}.labelSelector", "so no cluster matches")
