"""The view of a Cluster, and the row that the scheduler's questions are answered from."""

from collections import Counter
from functools import lru_cache

from msgspec import Struct, field

from policies.engine import Object, Table, View
from policies.karmada import resources
from policies.karmada.kinds import CLUSTER, Api
from policies.karmada.models import Grades, HashableView, Model, grades_of
from policies.karmada.resources import ResourceList
from policies.kube.taints import Taint

TAINT_EFFECTS = ("NoSchedule", "NoExecute")


class SecretReference(View):
    namespace: str = ""
    name: str = ""


class ClusterSpec(View):
    sync_mode: str = ""
    api_endpoint: str = ""
    proxy_url: str = field(default="", name="proxyURL")
    secret_ref: SecretReference | None = None
    impersonator_secret_ref: SecretReference | None = None
    provider: str = ""
    region: str = ""
    zone: str = ""
    zones: tuple[str, ...] = ()
    taints: tuple[Taint, ...] = ()
    resource_models: tuple[Model, ...] = ()


class Cluster(Object):
    spec: ClusterSpec = field(default_factory=ClusterSpec)


class _ApiResource(HashableView, frozen=True):
    kind: str = ""


class _ApiGroup(HashableView, frozen=True):
    group_version: str = ""
    resources: tuple[_ApiResource, ...] = ()


class _NodeCount(View):
    grade: int = 0
    count: int = 0


class _Summary(View):
    allocatable: ResourceList = {}
    allocated: ResourceList = {}
    allocating: ResourceList = {}
    allocatable_modelings: tuple[_NodeCount, ...] = ()


class _Status(View):
    api_enablements: tuple[_ApiGroup, ...] = ()
    resource_summary: _Summary | None = None


class _ReportingCluster(Cluster):
    status: _Status = field(default_factory=_Status)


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


def _member(cluster: _ReportingCluster) -> Member:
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
def _apis(groups: tuple[_ApiGroup, ...]) -> frozenset[Api]:
    return frozenset((group.group_version, resource.kind) for group in groups for resource in group.resources)


def _capacity(summary: _Summary, models: tuple[Model, ...]) -> Capacity:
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


def _free(name: str, summary: _Summary) -> int:
    """Nothing is known to be free of a resource with an unreadable amount."""
    total = resources.read(summary.allocatable[name])
    bound = resources.read(summary.allocated.get(name, 0))
    unbound = resources.read(summary.allocating.get(name, 0))
    if total is None or bound is None or unbound is None:
        return 0
    return max(0, resources.in_units(name, total - bound - unbound))


MEMBERS = Table(CLUSTER, _ReportingCluster, _member)
