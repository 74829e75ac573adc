"""The fields of a Job or PodGroup that decide where it could be placed."""

from collections.abc import Iterator

from msgspec import field

from policies.engine import Metadata, Object, View
from policies.kube.labels import Requirement
from policies.kube.quantity import QuantityText
from policies.volcano.hypernode.jobs.kinds import JOB

OWN_TOPOLOGY = "spec.networkTopology"
_FINISHED = ("Completed", "Failed", "Terminated", "Aborted")


class NetworkTopology(View):
    mode: str = "hard"
    highest_tier_allowed: int | None = None
    highest_tier_name: str = ""


class Resources(View):
    requests: dict[str, QuantityText] = {}
    limits: dict[str, QuantityText] = {}


class JobContainer(View):
    resources: Resources = field(default_factory=Resources)
    restart_policy: str = ""


class NodeSelectorTerm(View):
    match_expressions: tuple[Requirement, ...] = ()
    match_fields: tuple[Requirement, ...] = ()


class RequiredTerms(View):
    node_selector_terms: tuple[NodeSelectorTerm, ...] = ()


class NodeAffinity(View):
    required: RequiredTerms = field(
        default_factory=RequiredTerms, name="requiredDuringSchedulingIgnoredDuringExecution"
    )


class PodAffinities(View):
    node_affinity: NodeAffinity = field(default_factory=NodeAffinity)


class PodToleration(View):
    key: str = ""
    operator: str = ""
    value: str = ""
    effect: str = ""


class JobPodSpec(View):
    containers: tuple[JobContainer, ...] = ()
    init_containers: tuple[JobContainer, ...] = ()
    overhead: dict[str, QuantityText] = {}
    resources: Resources = field(default_factory=Resources)
    node_selector: dict[str, str] = {}
    affinity: PodAffinities = field(default_factory=PodAffinities)
    tolerations: tuple[PodToleration, ...] = ()
    runtime_class_name: str = ""
    node_name: str = ""
    scheduler_name: str = ""


class JobPodTemplate(View):
    spec: JobPodSpec = field(default_factory=JobPodSpec)


class PartitionPolicy(View):
    partition_size: int = 0
    min_partitions: int = 0
    network_topology: NetworkTopology | None = None


class Task(View):
    name: str = ""
    replicas: int = 0
    min_available: int | None = None
    partition_policy: PartitionPolicy = field(default_factory=PartitionPolicy)
    template: JobPodTemplate = field(default_factory=JobPodTemplate)


class SubGroupPolicy(View):
    network_topology: NetworkTopology | None = None


class GangSpec(View):
    network_topology: NetworkTopology | None = None
    # A Job has these.
    tasks: tuple[Task, ...] = ()
    min_available: int = 0
    scheduler_name: str = ""
    # A PodGroup has these.
    min_resources: dict[str, QuantityText] = {}
    sub_group_policy: tuple[SubGroupPolicy, ...] = ()


class _JobState(View):
    phase: str = ""


class GangStatus(View):
    # A Job reports its phase under `state`, and a PodGroup directly.
    state: _JobState = field(default_factory=_JobState)
    phase: str = ""


class _Owner(View):
    api_version: str = ""
    kind: str = ""


class _OwnedMetadata(Metadata):
    owner_references: tuple[_Owner, ...] = ()


class GangObject(Object):
    """A Job or a PodGroup."""

    metadata: _OwnedMetadata = field(default_factory=_OwnedMetadata)
    spec: GangSpec = field(default_factory=GangSpec)
    status: GangStatus = field(default_factory=GangStatus)

    @property
    def is_finished(self) -> bool:
        return self.status.state.phase in _FINISHED or self.status.phase == "Completed"

    @property
    def is_running(self) -> bool:
        return "Running" in (self.status.state.phase, self.status.phase)

    def is_live(self, is_job: bool) -> bool:
        """False once it has finished, and for the PodGroup of a Job, because the Job says more."""
        owners = () if is_job else self.metadata.owner_references
        is_owned = any(owner.kind == JOB.name and owner.api_version.startswith(f"{JOB.group}/") for owner in owners)
        return not (is_owned or self.is_finished)

    def topologies(self) -> Iterator[tuple[str, NetworkTopology]]:
        """Each `networkTopology` with its path, the object's own first."""
        if self.spec.network_topology:
            yield OWN_TOPOLOGY, self.spec.network_topology
        for i, task in enumerate(self.spec.tasks):
            if task.partition_policy.network_topology:
                yield f"spec.tasks[{i}].partitionPolicy.networkTopology", task.partition_policy.network_topology
        for i, policy in enumerate(self.spec.sub_group_policy):
            if policy.network_topology:
                yield f"spec.subGroupPolicy[{i}].networkTopology", policy.network_topology


class _AnnotatedSpec(View):
    template: Object = field(default_factory=Object)


class PodOwner(Object):
    """A Pod, or a workload with a Pod template."""

    spec: _AnnotatedSpec = field(default_factory=_AnnotatedSpec)
