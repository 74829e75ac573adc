"""Rules and the one mutation for `spec.placement.replicaScheduling`."""

from collections.abc import Iterator

from policies.engine import Edit, Problem, Problems, Rules
from policies.karmada.review import PropagationReview
from policies.karmada.views.placement import SCHEDULING, WEIGHTS

RULES = Rules[PropagationReview]()


@RULES.mutation("karmada.division-preference", on=("CREATE", "UPDATE"))
def default_division_preference(review: PropagationReview) -> Iterator[Edit]:
    """A policy that divides replicas and has no `replicaDivisionPreference` gets `Weighted`. An update that leaves it
    out gets it again only if the stored policy has just that."""
    scheduling = review.placement.replica_scheduling
    divides = scheduling is not None and scheduling.replica_scheduling_type in ("", "Divided")
    stored = review.old.spec.placement.replica_scheduling if review.old else None
    had_default = stored is not None and stored.replica_division_preference == "Weighted"
    if scheduling and divides and scheduling.replica_division_preference is None and (had_default or not review.old):
        yield Edit((*SCHEDULING.split("."), "replicaDivisionPreference"), "Weighted")


@RULES.deny("karmada.static-weight", upstream="schema")
def static_weights(review: PropagationReview) -> Problems:
    """An entry of `staticWeightList` lacks `targetCluster`, or has no weight of at least 1."""
    for i, entry in enumerate(review.placement.static_weights):
        if entry.target_cluster is None:
            message = "is missing, so the weight is for no cluster; write an affinity such as clusterNames"
            yield Problem(f"{WEIGHTS}.staticWeightList[{i}].targetCluster", message)
        if entry.weight is None or entry.weight < 1:
            written = "missing" if entry.weight is None else entry.weight
            message = f"is {written}, and Karmada takes only 1 or more; to give a cluster nothing, remove its entry"
            yield Problem(f"{WEIGHTS}.staticWeightList[{i}].weight", message, ("weight", entry.weight))


@RULES.warn("karmada.unused-setting")
def unused_settings(review: PropagationReview) -> Problems:
    """A setting has no effect under the chosen strategy: a preference or weights under `Duplicated`, weights under
    `Aggregated`, or a static list beside `dynamicWeight`."""
    placement = review.placement
    scheduling = placement.replica_scheduling
    if scheduling is None or not review.default_scheduler:
        return
    strategy, weights = placement.strategy, scheduling.weight_preference
    if strategy == "Duplicated" and scheduling.replica_division_preference:
        message = "has no effect: under Duplicated every cluster gets all replicas; remove it or use Divided"
        yield Problem(f"{SCHEDULING}.replicaDivisionPreference", message)
    if weights is None:
        return
    if strategy in ("Duplicated", "Aggregated") and (weights.static_weight_list or weights.dynamic_weight):
        yield Problem(WEIGHTS, f"has no effect under {strategy}; remove it, or use Divided with Weighted")
    elif weights.static_weight_list and weights.dynamic_weight:
        yield Problem(f"{WEIGHTS}.staticWeightList", "has no effect beside dynamicWeight; remove one of them")
