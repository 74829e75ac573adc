"""The fields of placements and overrides that rules read. None stands for absent where presence matters."""

from typing import Any

from msgspec import Struct, field

from policies.engine import Object, View
from policies.kube.labels import LabelSelector

PICK_ALL, PICK_N, PICK_FIXED = PLACEMENT_TYPES = ("PickAll", "PickN", "PickFixed")
REQUIRED_KEY = "requiredDuringSchedulingIgnoredDuringExecution"
PREFERRED_KEY = "preferredDuringSchedulingIgnoredDuringExecution"
SORT_ORDERS = ("Ascending", "Descending")
HEAVIEST_WEIGHT = 100


class PropertyRequirement(View):
    name: str = ""
    operator: str = ""
    values: tuple[str, ...] = ()


class PropertySelector(View):
    match_expressions: tuple[PropertyRequirement, ...] | None = None


class PropertySorter(View):
    name: str = ""
    sort_order: str = ""


class SelectorTerm(View):
    label_selector: LabelSelector | None = None
    property_selector: PropertySelector | None = None
    property_sorter: PropertySorter | None = None


class ClusterSelector(View):
    cluster_selector_terms: tuple[SelectorTerm, ...] | None = None


class Preference(View):
    weight: int = 0
    preference: SelectorTerm = field(default_factory=SelectorTerm)


class ClusterAffinity(View):
    required: ClusterSelector | None = field(default=None, name=REQUIRED_KEY)
    preferred: tuple[Preference, ...] = field(default=(), name=PREFERRED_KEY)


class Affinity(View):
    cluster_affinity: ClusterAffinity = field(default_factory=ClusterAffinity)


class SpreadConstraint(View):
    topology_key: str = ""
    max_skew: int = 1
    when_unsatisfiable: str = ""

    @property
    def is_strict(self) -> bool:
        return self.when_unsatisfiable != "ScheduleAnyway"


class Toleration(Struct, frozen=True, gc=False):
    key: str = ""
    operator: str = ""
    value: str = ""
    effect: str = ""

    def defaulted(self) -> "Toleration":
        return self if self.operator else Toleration(self.key, "Equal", self.value, self.effect)

    def __str__(self) -> str:
        subject = f"{self.key} Exists".lstrip() if self.operator == "Exists" else f"{self.key}={self.value}"
        return f"{subject}:{self.effect}" if self.effect else subject


class PlacementPolicy(View):
    placement_type: str = ""
    cluster_names: tuple[str, ...] | None = None
    number_of_clusters: int | None = None
    affinity: Affinity | None = None
    topology_spread_constraints: tuple[SpreadConstraint, ...] | None = None
    tolerations: tuple[Toleration, ...] | None = None

    @property
    def type(self) -> str:
        return self.placement_type or PICK_ALL

    @property
    def cluster_affinity(self) -> ClusterAffinity:
        return self.affinity.cluster_affinity if self.affinity else ClusterAffinity()


class ResourceSelector(View):
    group: str = ""
    version: str = ""
    kind: str = ""
    name: str = ""
    label_selector: LabelSelector | None = None
    selection_scope: str = ""


class RollingUpdate(View):
    max_unavailable: int | str | None = None
    max_surge: int | str | None = None


class ApplyStrategy(View):
    type: str = ""
    server_side_apply_config: dict[str, Any] | None = None


class Strategy(View):
    type: str = ""
    rolling_update: RollingUpdate | None = None
    apply_strategy: ApplyStrategy | None = None


class PlacementSpec(View):
    resource_selectors: tuple[ResourceSelector, ...] = ()
    policy: PlacementPolicy | None = None
    strategy: Strategy = field(default_factory=Strategy)


class Placement(Object):
    spec: PlacementSpec = field(default_factory=PlacementSpec)

    @property
    def policy(self) -> PlacementPolicy:
        """An absent policy is a plain PickAll."""
        return self.spec.policy or PlacementPolicy()


class Patch(View):
    op: str = ""
    path: str = ""
    value: Any = None


class OverrideRule(View):
    cluster_selector: ClusterSelector | None = None
    override_type: str = ""
    json_patch_overrides: tuple[Patch, ...] = ()


class OverridePolicy(View):
    override_rules: tuple[OverrideRule, ...] = ()


class OverrideSpec(View):
    cluster_resource_selectors: tuple[ResourceSelector, ...] = ()
    resource_selectors: tuple[ResourceSelector, ...] = ()
    policy: OverridePolicy = field(default_factory=OverridePolicy)


class Override(Object):
    spec: OverrideSpec = field(default_factory=OverrideSpec)
