"""Where an object runs, and all that the scheduler remembers of it (`apis/work/v1alpha2/binding_types.go`)."""

from datetime import datetime
from functools import lru_cache

import msgspec
from msgspec import Struct, structs

from policies.engine import Key, ObjectId
from policies.engine.decoding import decode
from policies.karmada.model import resources
from policies.karmada.model.templates import NO_DEMAND, Demand, Template, requests_of
from policies.karmada.views.binding import BindingSpec, ResourceBinding
from policies.karmada.views.placement import Placement
from policies.karmada.views.policy import DEFAULT_SCHEDULER, PolicySpec

# Replicas by cluster. An object that is not a workload has 0 on each of its clusters.
Assignment = dict[str, int]

# The reasons of a false `Scheduled` condition. The scheduler retries the first within 10 seconds, the second after
# 5 minutes, and the third never.
SCHEDULER_ERROR = "SchedulerError"
UNSCHEDULABLE = "Unschedulable"
NO_CLUSTER_FIT = "NoClusterFit"


class Binding(Struct, frozen=True, gc=False, kw_only=True):
    subject: ObjectId
    api_version: str
    uid: str = ""
    # The policy that last refreshed it, unless that has released it since.
    claim: Key | None = None
    # None if no policy has refreshed it, as for an object that only follows others.
    placement: Placement | None = None
    scheduler: str = DEFAULT_SCHEDULER
    propagates_dependencies: bool = False
    # None if it is not known.
    demand: Demand | None = NO_DEMAND

    held: Assignment = {}
    # The clusters that it gets as a dependency, by the name of the workload's binding.
    required_by: dict[str, tuple[str, ...]] = {}
    evicted_from: tuple[str, ...] = ()

    # The placement under which it was last scheduled.
    applied: Placement | None = None
    # The term of `clusterAffinities` that the scheduler last used.
    term: str = ""
    # A WorkloadRebalancer has asked for a division that ignores the present one.
    afresh: bool = False
    # Why the last scheduling failed.
    failure: str = ""
    # The scheduler has not yet accepted this version of its spec.
    is_unobserved: bool = False

    @property
    def api(self) -> tuple[str, str]:
        return self.api_version, self.subject.kind

    @property
    def clusters(self) -> set[str]:
        return set(self.held).union(*self.required_by.values())

    @property
    def template(self) -> Template:
        """What the binding shows of its object."""
        return Template(self.subject, self.api_version, self.demand, self.uid, None, self.claim)


def binding_key(subject: ObjectId) -> Key:
    return subject.namespace, f"{subject.name}-{subject.kind}".lower().replace(":", ".")


def refreshed(binding: Binding | None, template: Template, policy: Key, spec: PolicySpec) -> Binding:
    """With the policy's settings and the object's replicas copied in (`detector/detector.go`). No cluster changes."""
    demand = template.demand
    if demand is None and binding and binding.placement:
        # The binding shows what the interpreter of a custom kind made of the object.
        demand = binding.demand
    return structs.replace(
        binding or Binding(subject=template.id, api_version=template.api_version),
        subject=template.id,
        api_version=template.api_version,
        uid=template.uid or (binding.uid if binding else ""),
        claim=policy,
        placement=spec.placement,
        scheduler=spec.scheduler,
        propagates_dependencies=spec.propagate_deps,
        demand=demand,
    )


def binding_of(view: ResourceBinding) -> Binding:
    metadata, spec, status = view.metadata, view.spec, view.status
    applied = _applied_placement(metadata.annotations.applied_placement)
    placement = spec.placement.with_defaults() if spec.placement else None
    failures = (each.reason for each in status.conditions if each.type == "Scheduled" and each.status == "False")
    return Binding(
        subject=spec.resource.id,
        api_version=spec.resource.api_version,
        uid=spec.resource.uid,
        claim=metadata.annotations.holder(metadata.namespace),
        # The two are nearly always equal, and then all the bindings of one policy share a single copy.
        placement=applied if applied == placement else placement,
        scheduler=spec.scheduler_name or DEFAULT_SCHEDULER,
        propagates_dependencies=spec.propagate_deps,
        demand=_demand(spec),
        held={each.name: resources.as_replicas(each.replicas) for each in spec.clusters},
        required_by={each.name: tuple(share.name for share in each.clusters) for each in spec.required_by},
        evicted_from=tuple(task.from_cluster for task in spec.graceful_eviction_tasks),
        applied=applied,
        term=status.scheduler_observing_affinity_name,
        afresh=_is_later(spec.reschedule_triggered_at, status.last_scheduled_time),
        failure=next(failures, ""),
        is_unobserved=status.scheduler_observed_generation != metadata.generation,
    )


def _demand(spec: BindingSpec) -> Demand:
    requirements = spec.replica_requirements
    requests = requests_of(requirements.resource_request) if requirements else ()
    has_requirements = bool(requests) or (requirements is not None and requirements.node_claim is not None)
    return Demand(resources.as_replicas(spec.replicas), requests, has_requirements)


@lru_cache(maxsize=256)
def _applied_placement(annotation: str) -> Placement | None:
    try:
        return decode(annotation.encode(), Placement)[0].with_defaults()
    except (msgspec.DecodeError, RecursionError):
        return None


def _is_later(first: str, second: str) -> bool:
    try:
        return datetime.fromisoformat(first) > datetime.fromisoformat(second)
    except (ValueError, TypeError):
        return False
