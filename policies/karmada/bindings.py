"""Where a workload runs today, from its ResourceBinding."""

from datetime import datetime

from msgspec import Struct, field

from policies.engine import State, Table, View
from policies.karmada import resources
from policies.karmada.kinds import BINDING, POLICY
from policies.karmada.workloads import Workload


class _Target(View):
    name: str = ""
    replicas: int = 0


class _Eviction(View):
    from_cluster: str = ""


class _Spec(View):
    clusters: tuple[_Target, ...] = ()
    graceful_eviction_tasks: tuple[_Eviction, ...] = ()
    reschedule_triggered_at: str = ""


class _Status(View):
    last_scheduled_time: str = ""
    scheduler_observing_affinity_name: str = ""


class _ResourceBinding(View):
    spec: _Spec = field(default_factory=_Spec)
    status: _Status = field(default_factory=_Status)


class Binding(Struct, frozen=True, gc=False):
    # Replicas by cluster.
    held: dict[str, int] = {}
    evicted_from: tuple[str, ...] = ()
    # The term of `clusterAffinities` that the scheduler last used.
    term: str = ""
    # Someone has asked for a division that ignores the present one.
    afresh: bool = False


def _binding(binding: _ResourceBinding) -> Binding:
    spec, status = binding.spec, binding.status
    return Binding(
        held={target.name: resources.as_replicas(target.replicas) for target in spec.clusters},
        evicted_from=tuple(task.from_cluster for task in spec.graceful_eviction_tasks),
        term=status.scheduler_observing_affinity_name,
        afresh=_is_later(spec.reschedule_triggered_at, status.last_scheduled_time),
    )


def _is_later(first: str, second: str) -> bool:
    try:
        return datetime.fromisoformat(first) > datetime.fromisoformat(second)
    except (ValueError, TypeError):
        return False


BINDINGS = Table(BINDING, _ResourceBinding, _binding, only_with=POLICY)
UNBOUND = Binding()


def binding_of(workload: Workload, state: State) -> Binding:
    namespace, name = workload.key
    return state.rows(BINDINGS).get((namespace, f"{name}-{workload.api[1]}".lower()), UNBOUND)
