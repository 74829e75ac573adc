"""The view of a Cluster."""

from msgspec import Struct, field

from policies.engine import Object, View
from policies.kube.quantity import QuantityText
from policies.kube.taints import Taint

TAINT_EFFECTS = ("NoSchedule", "NoExecute")

ResourceList = dict[str, QuantityText]


class HashableView(Struct, frozen=True, rename="camel", gc=False):
    """For the parts of a Cluster that rarely change: as a cache key, each is parsed once and then shared."""


class Range(HashableView, frozen=True):
    name: str = ""
    min: QuantityText = 0
    max: QuantityText = 0


class Model(HashableView, frozen=True):
    grade: int = 0
    ranges: tuple[Range, ...] = ()

    @property
    def names(self) -> list[str]:
        return [each.name for each in self.ranges]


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


class ApiResource(HashableView, frozen=True):
    kind: str = ""


class ApiGroup(HashableView, frozen=True):
    group_version: str = ""
    resources: tuple[ApiResource, ...] = ()


class NodeCount(View):
    grade: int = 0
    count: int = 0


class ResourceSummary(View):
    allocatable: ResourceList = {}
    allocated: ResourceList = {}
    allocating: ResourceList = {}
    allocatable_modelings: tuple[NodeCount, ...] = ()


class ClusterStatus(View):
    api_enablements: tuple[ApiGroup, ...] = ()
    resource_summary: ResourceSummary | None = None


class ClusterWithStatus(Cluster):
    status: ClusterStatus = field(default_factory=ClusterStatus)
