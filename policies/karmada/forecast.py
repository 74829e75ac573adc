"""A policy against the fleet: a prediction for each object that it selects, within a bound on the work."""

from heapq import nsmallest

from msgspec import Struct

from policies.engine import Key, State, Unchecked
from policies.engine.text import counted
from policies.karmada.bindings import binding_of
from policies.karmada.clusters import MEMBERS
from policies.karmada.placement import Affinity, Placement
from policies.karmada.policy import PolicySpec
from policies.karmada.prediction import Prediction
from policies.karmada.scheduler import Scheduler
from policies.karmada.selection import Selected, selected_by
from policies.karmada.workloads import WorkloadIndex

# A test of one cluster against one requirement takes about 0.2 microseconds, and weighing it for a workload about 3.
# So these keep a review of any policy to a fraction of a second.
_MOST_TESTS = 500_000
_MOST_WEIGHINGS = 50_000
_MOST_OBJECTS = 100
# Further objects are predicted only while the review stays within some tens of milliseconds.
_USUAL_WEIGHINGS = 10_000


class Forecast(Struct, frozen=True):
    selected: Selected
    # Deployments come first, in the order of their names.
    predictions: list[Prediction] = []
    # What was left out to bound the work.
    gaps: tuple[Unchecked, ...] = ()


def forecast(spec: PolicySpec, policy: Key, state: State) -> Forecast:
    selected = selected_by(spec, policy, state.index(WorkloadIndex))
    members = state.rows(MEMBERS)
    most = affordable_objects(spec.placement, len(members))
    workloads = [*(selected.deployments[key] for key in nsmallest(most, selected.deployments)), *selected.unseen][:most]
    scheduler = Scheduler(spec.placement, members)
    predictions = [Prediction(scheduler, workload, binding_of(workload, state)) for workload in workloads]
    gaps = []
    if selected.partial:
        gaps.append(Unchecked("the resource selectors are too costly to evaluate in full"))
    if left_out := len(selected.deployments) + len(selected.unseen) - len(workloads):
        gaps.append(Unchecked(f"no prediction for {counted(left_out, 'selected object')}, to keep the review short"))
    return Forecast(selected, predictions, tuple(gaps))


def affordable_objects(placement: Placement, clusters: int) -> int:
    """For how many objects one review may predict this placement."""

    def reach(affinity: Affinity) -> int:
        return min(len(affinity.cluster_names) or clusters, clusters)

    tests = sum(reach(affinity) * _requirement_count(affinity) for _, affinity in placement.affinities())
    weighings = sum(1 + reach(tier) for term in placement.terms for tier in term.tiers)
    weighings += len(placement.spread_constraints)
    if tests > _MOST_TESTS or weighings > _MOST_WEIGHINGS:
        return 0
    return min(max(_USUAL_WEIGHINGS // weighings, 1), _MOST_OBJECTS)


def _requirement_count(affinity: Affinity) -> int:
    labels, fields = affinity.label_selector, affinity.field_selector
    return 2 + (len(labels.requirements) if labels else 0) + (len(fields.match_expressions) if fields else 0)
