"""Jobs and PodGroups, which refer to tiers by name."""

from collections.abc import Iterator

from msgspec import field

from policies.engine import Kind, Object, Problem, Problems, Review, Rules, View
from policies.engine.text import did_you_mean, quoted
from policies.volcano.hypernode.model.topology import HYPERNODE, Topology

JOB = Kind("batch.volcano.sh", "Job", "jobs", ("v1alpha1",), namespaced=True)
POD_GROUP = Kind("scheduling.volcano.sh", "PodGroup", "podgroups", ("v1beta1",), namespaced=True)


class NetworkTopology(View):
    highest_tier_name: str = ""


class Constrained(View):
    network_topology: NetworkTopology = field(default_factory=NetworkTopology)


class Task(View):
    partition_policy: Constrained = field(default_factory=Constrained)


class WorkloadSpec(Constrained):
    tasks: tuple[Task, ...] = ()
    sub_group_policy: tuple[Constrained, ...] = ()


class Workload(Object):
    spec: WorkloadSpec = field(default_factory=WorkloadSpec)


class WorkloadReview(Review[Workload]):
    def tier_names(self) -> Iterator[tuple[str, str]]:
        """The path and the value of each `highestTierName`."""
        spec = self.obj.spec
        parts = [
            ("spec", spec),
            *((f"spec.tasks[{i}].partitionPolicy", task.partition_policy) for i, task in enumerate(spec.tasks)),
            *((f"spec.subGroupPolicy[{i}]", policy) for i, policy in enumerate(spec.sub_group_policy)),
        ]
        for path, part in parts:
            if name := part.network_topology.highest_tier_name:
                yield f"{path}.networkTopology.highestTierName", name


RULES = Rules[WorkloadReview]()


@RULES.warn("hypernode.unknown-tier-name", needs=[HYPERNODE])
def unknown_tier_name(review: WorkloadReview) -> Problems:
    """A Job or PodGroup names a tier that no HyperNode has, and so runs without a tier limit."""
    known = review.state.index(Topology).by_tier_name
    for path, name in review.tier_names():
        if name not in known:
            remedy = did_you_mean(name, known) or "; use the tierName of a HyperNode"
            yield Problem(path, f"no HyperNode has the tier name {quoted(name)}, so no tier limit applies{remedy}")
