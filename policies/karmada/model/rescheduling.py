"""When the scheduler acts on a binding that it looks at, and what it writes (`scheduler/scheduler.go`, `helper.go`)."""

from msgspec import Struct, structs

from policies.karmada.model.bindings import NO_CLUSTER_FIT, SCHEDULER_ERROR, UNSCHEDULABLE, Binding
from policies.karmada.model.fleet import Fleet
from policies.karmada.model.scheduler import Attempt, NoCluster, NoRoom, Scheduler
from policies.karmada.views.placement import Placement, Term

# A scheduling that changes the clusters makes the scheduler look again. In practice the second look changes nothing.
_MOST_LOOKS = 5


class Scheduled(Struct, frozen=True):
    binding: Binding
    # The attempt that succeeded, or else the first. None if the scheduler left the binding alone.
    attempt: Attempt | None = None
    doubt: str = ""


def needs_scheduling(binding: Binding, fleet: Fleet) -> bool:
    placement, demand = binding.placement, binding.demand
    if placement is None:
        return False
    if binding.afresh or _placement_changed(placement, binding.applied, binding.term):
        return True
    if placement.strategy == "Duplicated" or demand is None or not demand.is_workload:
        return True
    return sum(binding.held.values()) != demand.replicas or bool(departing(binding, fleet))


def departing(binding: Binding, fleet: Fleet) -> list[str]:
    """The clusters of a binding that are being deleted, or are gone."""
    return [name for name in binding.held if name not in fleet.members or fleet.members[name].deleting]


def _placement_changed(placement: Placement, applied: Placement | None, term: str) -> bool:
    if applied is None:
        return True
    if placement == applied:
        return False
    if structs.replace(placement, cluster_affinities=applied.cluster_affinities) != applied:
        return True
    # Only the terms differ, and then only the one that is in use counts.
    in_use = _term_named(placement, term)
    return in_use is None or in_use != _term_named(applied, term)


def _term_named(placement: Placement, name: str) -> Term | None:
    return next((term for term in placement.cluster_affinities if term.affinity_name == name), None)


def deciding(attempts: list[Attempt]) -> Attempt:
    """If every term fails, the first failure is the one that counts."""
    return attempts[0] if attempts[-1].failure else attempts[-1]


def schedule(scheduler: Scheduler, binding: Binding, descending: bool) -> Scheduled:
    attempt = deciding(scheduler.attempts(binding))
    if isinstance(attempt.failure, NoCluster):
        emptied = structs.replace(
            binding, held={}, applied=binding.placement, failure=NO_CLUSTER_FIT, is_unobserved=True
        )
        return Scheduled(emptied, attempt)
    if attempt.failure:
        # The clusters stay, even where the placement now forbids them.
        reason = UNSCHEDULABLE if isinstance(attempt.failure, NoRoom) else SCHEDULER_ERROR
        return Scheduled(structs.replace(binding, failure=reason, is_unobserved=True), attempt)
    shares = scheduler.assign(attempt, binding, descending)
    placed = structs.replace(
        binding,
        held=shares.replicas,
        applied=binding.placement,
        term=attempt.term.affinity_name,
        afresh=False,
        failure="",
        is_unobserved=False,
    )
    return Scheduled(placed, attempt, shares.doubt)


def look_at(scheduler: Scheduler, binding: Binding, descending: bool, *, forced: bool = False) -> Scheduled:
    """The binding once the scheduler has nothing more to do. With `forced`, it schedules at least once."""
    result = Scheduled(binding)
    for _ in range(_MOST_LOOKS):
        if not (forced or needs_scheduling(binding, scheduler.fleet)):
            break
        result, forced = schedule(scheduler, binding, descending), False
        if result.binding.held == binding.held:
            break
        binding = result.binding
    return result
