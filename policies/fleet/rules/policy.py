"""Rules on a placement's type, cluster names, spread constraints and tolerations."""

from collections.abc import Iterator

from policies.engine import Edit, Problem, Problems, Rules
from policies.engine.text import quoted
from policies.fleet.review import PlacementReview
from policies.fleet.rules import checks
from policies.fleet.views import PICK_ALL, PICK_FIXED, PICK_N, PLACEMENT_TYPES, PlacementPolicy, Toleration
from policies.kube import names

RULES = Rules[PlacementReview]()

_MOST_ENTRIES = 100
_LONGEST_CLUSTER_NAME = 63
_MAX_INT32 = 2**31 - 1


@RULES.mutation("fleet.default-policy", on=("CREATE", "UPDATE"))
def default_policy(review: PlacementReview) -> Iterator[Edit]:
    """A new ClusterResourcePlacement without a policy gets `placementType: PickAll`, which is what it means. An update
    of either kind that omits the policy gets it again, if the stored placement has just that policy."""
    if review.obj.spec.written_policy is not None:
        return
    if review.old:
        is_due = review.old.spec.written_policy == PlacementPolicy(placement_type=PICK_ALL)
    else:
        # The type of a stored policy cannot change, and a ResourcePlacement without one may still become PickN.
        is_due = not review.is_namespaced
    if is_due:
        yield Edit(("spec", "policy", "placementType"), PICK_ALL)


@RULES.deny("fleet.policy-shape", upstream=f"schema after v0.3.1; {checks.PLACEMENT_WEBHOOK}")
def fields_fit_the_type(review: PlacementReview) -> Problems:
    """A policy field does not fit the placement type, PickN has no count, or a type, count or spread constraint is
    outside what the schema allows. An empty list is fine on a ClusterResourcePlacement, and is a warning otherwise."""
    policy, kind = review.policy, review.policy.type
    if kind not in PLACEMENT_TYPES:
        yield from checks.one_of("spec.policy.placementType", kind, PLACEMENT_TYPES)
        return
    for name, value, types in (
        ("clusterNames", policy.cluster_names, (PICK_FIXED,)),
        ("numberOfClusters", policy.number_of_clusters, (PICK_N,)),
        ("affinity", policy.affinity, (PICK_ALL, PICK_N)),
        ("topologySpreadConstraints", policy.topology_spread_constraints, (PICK_N,)),
        ("tolerations", policy.tolerations, (PICK_ALL, PICK_N)),
    ):
        if value is None or kind in types:
            continue
        subject = kind if policy.placement_type else f"{kind}, the default type,"
        # KubeFleet's own webhook drops an empty list from a ClusterResourcePlacement.
        if value == () and review.is_namespaced:
            message = f"{subject} takes no {name}, and releases after v0.3.1 refuse even an empty list; remove it"
            yield Problem(f"spec.policy.{name}", message, warn_only=True)
        elif value != ():
            message = f"{subject} takes no {name}; remove it, or {review.switch_to(*types)}"
            yield Problem(f"spec.policy.{name}", message, (kind, name))


@RULES.deny("fleet.policy-shape", upstream="schema")
def pickn_is_complete(review: PlacementReview) -> Problems:
    if review.policy.type != PICK_N:
        return
    count = review.policy.number_of_clusters
    if count is None:
        message = (
            f"PickN has no count, so it would place nothing; set numberOfClusters, or {review.switch_to(PICK_ALL)}"
        )
        yield Problem("spec.policy.numberOfClusters", message, "no count")
    elif not 0 <= count <= _MAX_INT32:
        yield Problem(
            "spec.policy.numberOfClusters", f"{quoted(count)} is not a valid count; write 0 to {_MAX_INT32}", str(count)
        )
    for i, constraint in enumerate(review.parsed.constraints):
        path = f"spec.policy.topologySpreadConstraints[{i}]"
        if not 1 <= constraint.max_skew <= _MAX_INT32:
            message = f"{quoted(constraint.max_skew)} is not a valid skew; write 1 to {_MAX_INT32}"
            yield Problem(f"{path}.maxSkew", message, ("maxSkew", str(constraint.max_skew)))
        if constraint.when_unsatisfiable:
            choices = ("DoNotSchedule", "ScheduleAnyway")
            yield from checks.one_of(f"{path}.whenUnsatisfiable", constraint.when_unsatisfiable, choices)


@RULES.deny("fleet.type-immutable", on=("UPDATE",), upstream="schema, unless a ResourcePlacement had no policy")
def type_stays(review: PlacementReview) -> Problems:
    """An update changes the placement type. An absent policy counts as PickAll, but for a ResourcePlacement that had
    none it is a warning."""
    if review.old is None:
        return
    was = review.old.spec.policy.type
    if was == review.policy.type or was not in PLACEMENT_TYPES:
        return
    if review.is_namespaced and review.old.spec.written_policy is None:
        message = (
            f"without a policy it was PickAll, and is now scheduled afresh as {quoted(review.policy.type)}; "
            "the type cannot change again"
        )
        yield Problem("spec.policy.placementType", message, warn_only=True)
    else:
        message = f"the type cannot change from {was} to {quoted(review.policy.type)}; create a new placement instead"
        yield Problem("spec.policy.placementType", message)


@RULES.deny("fleet.cluster-names", upstream=checks.PLACEMENT_WEBHOOK)
def cluster_names_are_possible(review: PlacementReview) -> Problems:
    """A name in `clusterNames` is repeated or is one that no MemberCluster can have, or there are more than 100.
    For a ResourcePlacement, an impossible name beside a possible one is a warning."""
    cluster_names = review.policy.cluster_names
    if not cluster_names:
        return
    others_work = review.is_namespaced and any(map(is_cluster_name, cluster_names))
    yield from checks.at_most("spec.policy.clusterNames", cluster_names, _MOST_ENTRIES)
    for i, name in enumerate(cluster_names):
        if not is_cluster_name(name):
            form = f"at most {_LONGEST_CLUSTER_NAME} {names.SUBDOMAIN_FORM}"
            message = f"no cluster can be named {quoted(name)}; write {form}"
            yield Problem(f"spec.policy.clusterNames[{i}]", message, name, warn_only=others_work)
    for i, name in checks.repeats(cluster_names):
        yield Problem(f"spec.policy.clusterNames[{i}]", f"{quoted(name)} is listed twice; remove one", ("twice", name))


def is_cluster_name(name: str) -> bool:
    return len(name) <= _LONGEST_CLUSTER_NAME and names.is_dns_subdomain(name)


@RULES.warn("fleet.fixed-emptied", on=("UPDATE",))
def cluster_names_are_not_emptied(review: PlacementReview) -> Problems:
    """An update empties `clusterNames`. The scheduler then does nothing, so the resources stay where they are."""
    policy = review.policy
    if policy.type == PICK_FIXED and not policy.cluster_names and review.old and review.old.spec.policy.cluster_names:
        message = (
            "the scheduler ignores an empty list, so the resources stay placed; delete the placement to remove them"
        )
        yield Problem("spec.policy.clusterNames", message)


@RULES.deny("fleet.toleration", upstream=f"{checks.PLACEMENT_WEBHOOK}; partly the schema")
def tolerations_are_well_formed(review: PlacementReview) -> Problems:
    """A toleration has a bad key, value, operator or effect or is repeated, or there are more than 100. For a
    ResourcePlacement, a bad key or value and a repeat are warnings."""
    if not review.policy.tolerations:
        return
    tolerations = [toleration.defaulted() for toleration in review.policy.tolerations]
    yield from checks.at_most("spec.policy.tolerations", tolerations, _MOST_ENTRIES)
    for i, toleration in enumerate(tolerations):
        yield from _toleration_faults(f"spec.policy.tolerations[{i}]", toleration, review.is_namespaced)
    for i, toleration in checks.repeats(tolerations):
        message = f"{quoted(toleration)} is listed twice; remove one"
        yield Problem(f"spec.policy.tolerations[{i}]", message, toleration, warn_only=review.is_namespaced)


def _toleration_faults(path: str, toleration: Toleration, is_namespaced: bool) -> Problems:
    key, value, exists = toleration.key, toleration.value, toleration.operator == "Exists"
    yield from checks.key_and_value(path, key or None, "" if exists else value, "taint", warn_only=is_namespaced)
    yield from checks.one_of(f"{path}.operator", toleration.operator, ("Equal", "Exists"))
    if toleration.effect:
        yield from checks.one_of(f"{path}.effect", toleration.effect, ("NoSchedule",))
    if exists and value:
        yield Problem(f"{path}.value", "Exists takes no value; remove it, or use Equal", ("Exists", value))
    if toleration.operator == "Equal" and not key:
        message = "Equal needs a key; name the taint, or use Exists to tolerate all taints"
        yield Problem(f"{path}.key", message, ("Equal", key))


@RULES.deny("fleet.tolerations-append-only", on=("UPDATE",), upstream=checks.PLACEMENT_WEBHOOK)
def tolerations_stay(review: PlacementReview) -> Problems:
    """An update edits or removes a toleration. One that is itself at fault may be repaired. For a ResourcePlacement
    it is a warning."""
    if not review.old or not review.old.spec.policy.tolerations or review.old.spec.policy.type == PICK_FIXED:
        return
    kept = {toleration.defaulted() for toleration in review.policy.tolerations or ()}
    for toleration in map(Toleration.defaulted, review.old.spec.policy.tolerations):
        if toleration in kept or any(_toleration_faults("", toleration, review.is_namespaced)):
            continue
        if review.is_namespaced:
            message = f"{quoted(toleration)} is edited or removed, so the placement leaves the clusters that needed it"
            yield Problem("spec.policy.tolerations", f"{message}; keep it unless that is meant", warn_only=True)
        else:
            message = f"{quoted(toleration)} is edited or removed, but tolerations can only be added; put it back"
            yield Problem("spec.policy.tolerations", message, toleration)
