"""What the scheduler knows of a member cluster."""

from collections import Counter
from functools import lru_cache

from msgspec import Struct

from policies.karmada.kinds import Api
from policies.karmada.model import resources
from policies.karmada.model.resource_models import Grades, grades_of
from policies.karmada.views.cluster import TAINT_EFFECTS, ApiGroup, ClusterWithStatus, Model, ResourceSummary
from policies.kube.taints import Taint


class Capacity(Struct, frozen=True, gc=False):
    slots: int
    free: dict[str, int]
    # None where the estimator goes by the totals in `free`.
    grades: Grades | None
    # How many nodes each of the grades has, in their order.
    nodes: tuple[int, ...]


class Member(Struct, frozen=True, gc=False):
    name: str
    labels: dict[str, str]
    # `provider` and `region`, where they are set.
    fields: dict[str, str]
    zones: tuple[str, ...]
    taints: tuple[Taint, ...]
    deleting: bool
    apis: frozenset[Api]
    # None until the cluster reports a resource summary.
    capacity: Capacity | None


def member_of(cluster: ClusterWithStatus) -> Member:
    spec, summary = cluster.spec, cluster.status.resource_summary
    return Member(
        name=cluster.metadata.name,
        labels=cluster.metadata.labels,
        fields={key: value for key, value in (("provider", spec.provider), ("region", spec.region)) if value},
        zones=spec.zones or ((spec.zone,) if spec.zone else ()),
        taints=tuple(taint for taint in spec.taints if taint.effect in TAINT_EFFECTS),
        deleting=cluster.metadata.deletion_timestamp is not None,
        apis=_apis(cluster.status.api_enablements),
        capacity=None if summary is None else _capacity(summary, spec.resource_models),
    )


@lru_cache(maxsize=256)
def _apis(groups: tuple[ApiGroup, ...]) -> frozenset[Api]:
    return frozenset((group.group_version, resource.kind) for group in groups for resource in group.resources)


def _capacity(summary: ResourceSummary, models: tuple[Model, ...]) -> Capacity:
    free = {name: _free(name, summary) for name in summary.allocatable}
    slots = resources.as_replicas(free.get("pods", 0))
    counts = summary.allocatable_modelings
    if not (counts and models) or any(entry.count < 0 for entry in counts):
        return Capacity(slots, free, None, ())
    nodes = Counter[int]()
    for entry in counts:
        nodes[entry.grade] += entry.count
    grades = grades_of(models)
    return Capacity(slots, free, grades, tuple(nodes[grade] for grade in grades.minimums))


def _free(name: str, summary: ResourceSummary) -> int:
    """Nothing is known to be free of a resource with an unreadable amount."""
    total = resources.read(summary.allocatable[name])
    bound = resources.read(summary.allocated.get(name, 0))
    unbound = resources.read(summary.allocating.get(name, 0))
    if total is None or bound is None or unbound is None:
        return 0
    return max(0, resources.in_units(name, total - bound - unbound))
