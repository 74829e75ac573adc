"""The view that ResourceBinding and ClusterResourceBinding share, and that of a WorkloadRebalancer."""

from typing import Any

from msgspec import field

from policies.engine import ObjectId, View
from policies.karmada.kinds import group_of
from policies.karmada.views.cluster import ResourceList
from policies.karmada.views.placement import Placement
from policies.karmada.views.template import ClaimAnnotations


class BindingAnnotations(ClaimAnnotations):
    applied_placement: str = field(default="", name="policy.karmada.io/applied-placement")


class BindingMetadata(View):
    namespace: str = ""
    generation: int = 0
    annotations: BindingAnnotations = field(default_factory=BindingAnnotations)


class ObjectReference(View):
    api_version: str = ""
    kind: str = ""
    namespace: str = ""
    name: str = ""
    uid: str = ""

    @property
    def id(self) -> ObjectId:
        return ObjectId(group_of(self.api_version), self.kind, self.namespace, self.name)


class ClusterShare(View):
    name: str = ""
    replicas: int = 0


class EvictionTask(View):
    from_cluster: str = ""


class ReplicaRequirements(View):
    resource_request: ResourceList = {}
    node_claim: dict[str, Any] | None = None


class RequiringBinding(View):
    name: str = ""
    clusters: tuple[ClusterShare, ...] = ()


class BindingSpec(View):
    resource: ObjectReference = field(default_factory=ObjectReference)
    placement: Placement | None = None
    scheduler_name: str = ""
    propagate_deps: bool = False
    replicas: int = 0
    replica_requirements: ReplicaRequirements | None = None
    clusters: tuple[ClusterShare, ...] = ()
    required_by: tuple[RequiringBinding, ...] = ()
    graceful_eviction_tasks: tuple[EvictionTask, ...] = ()
    reschedule_triggered_at: str = ""


class BindingCondition(View):
    type: str = ""
    status: str = ""
    reason: str = ""


class BindingStatus(View):
    conditions: tuple[BindingCondition, ...] = ()
    last_scheduled_time: str = ""
    scheduler_observed_generation: int = 0
    scheduler_observing_affinity_name: str = ""


class ResourceBinding(View):
    metadata: BindingMetadata = field(default_factory=BindingMetadata)
    spec: BindingSpec = field(default_factory=BindingSpec)
    status: BindingStatus = field(default_factory=BindingStatus)


class RebalancerSpec(View):
    workloads: tuple[ObjectReference, ...] = ()


class WorkloadRebalancer(View):
    spec: RebalancerSpec = field(default_factory=RebalancerSpec)
