"""The fields of KubeFleet's objects that usher reads. None stands for absent where presence matters."""

from typing import Any

from msgspec import Struct, field

from policies.engine import Metadata, Object, View
from policies.kube.labels import LabelSelector
from policies.kube.quantity import QuantityText
from policies.kube.taints import Taint

PICK_ALL, PICK_N, PICK_FIXED = PLACEMENT_TYPES = ("PickAll", "PickN", "PickFixed")
REQUIRED_KEY = "requiredDuringSchedulingIgnoredDuringExecution"
PREFERRED_KEY = "preferredDuringSchedulingIgnoredDuringExecution"
SORT_ORDERS = ("Ascending", "Descending")
HEAVIEST_WEIGHT = 100
EXTERNAL = "External"
NAMESPACE_ONLY, WITH_RESOURCES, WITH_SELECTORS = SELECTION_SCOPES = (
    "NamespaceOnly",
    "NamespaceWithResources",
    "NamespaceWithResourceSelectors",
)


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
    cluster_affinity: ClusterAffinity | None = None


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
        return (self.affinity and self.affinity.cluster_affinity) or ClusterAffinity()


class ResourceSelector(View):
    group: str = ""
    version: str = ""
    kind: str = ""
    name: str = ""
    label_selector: LabelSelector | None = None
    selection_scope: str = ""

    @property
    def is_for_namespaces(self) -> bool:
        return self.kind == "Namespace" and not self.group

    @property
    def scope(self) -> str:
        return self.selection_scope or WITH_RESOURCES

    @property
    def takes_all(self) -> bool:
        """Whether it selects every object of its kind."""
        return not self.name and (self.label_selector is None or self.label_selector.is_empty)


class RollingUpdate(View):
    max_unavailable: int | str | None = None
    max_surge: int | str | None = None
    unavailable_period_seconds: int | None = None


class ServerSideApplyConfig(View):
    force: bool = False


class ApplyStrategy(View):
    type: str = ""
    server_side_apply_config: ServerSideApplyConfig | None = None
    comparison_option: str = ""
    when_to_apply: str = ""
    when_to_take_over: str = ""
    allow_co_ownership: bool = False


class DeleteStrategy(View):
    propagation_policy: str = ""


class ReportBackStrategy(View):
    type: str = ""
    destination: str = ""


class RolloutStrategy(View):
    type: str = ""
    rolling_update: RollingUpdate | None = None
    apply_strategy: ApplyStrategy | None = None
    delete_strategy: DeleteStrategy | None = None
    report_back_strategy: ReportBackStrategy | None = None


class PlacementSpec(View):
    resource_selectors: tuple[ResourceSelector, ...] = ()
    written_policy: PlacementPolicy | None = field(default=None, name="policy")
    written_strategy: RolloutStrategy | None = field(default=None, name="strategy")
    revision_history_limit: int = 10
    status_reporting_scope: str = ""

    @property
    def policy(self) -> PlacementPolicy:
        """An absent policy is a plain PickAll."""
        return self.written_policy or PlacementPolicy()

    @property
    def strategy(self) -> RolloutStrategy:
        return self.written_strategy or RolloutStrategy()

    @property
    def is_external(self) -> bool:
        return self.strategy.type == EXTERNAL


class Placement(Object):
    """It leaves out the status, which grows with the fleet and which no writer can be blamed for."""

    spec: PlacementSpec = field(default_factory=PlacementSpec)


class Condition(View):
    type: str = ""
    status: str = ""


class PlacementCondition(Condition):
    reason: str = ""
    observed_generation: int = 0


class ClusterCondition(View):
    type: str = ""
    message: str = ""


class PlacementStatusEntry(View):
    cluster_name: str = ""
    observed_resource_index: str = ""
    conditions: tuple[ClusterCondition, ...] = ()


class PlacementStatus(View):
    conditions: tuple[PlacementCondition, ...] = ()
    placement_statuses: tuple[PlacementStatusEntry, ...] = ()


class PlacementMetadata(Metadata):
    generation: int = 0


class PlacementWithStatus(View):
    metadata: PlacementMetadata = field(default_factory=PlacementMetadata)
    spec: PlacementSpec = field(default_factory=PlacementSpec)
    status: PlacementStatus = field(default_factory=PlacementStatus)


class ClusterScore(View):
    affinity_score: int = 0
    priority_score: int = 0


class ClusterDecision(View):
    cluster_score: ClusterScore = field(default_factory=ClusterScore)


class FleetBindingSpec(View):
    state: str = ""
    target_cluster: str = ""
    cluster_decision: ClusterDecision = field(default_factory=ClusterDecision)


class BindingObject(Object):
    spec: FleetBindingSpec = field(default_factory=FleetBindingSpec)


class MemberSpec(View):
    taints: tuple[Taint, ...] = ()


class MemberCluster(Object):
    spec: MemberSpec = field(default_factory=MemberSpec)


class AgentCondition(Condition):
    last_transition_time: str = ""


class AgentStatus(View):
    type: str = ""
    last_received_heartbeat: str = ""
    conditions: tuple[AgentCondition, ...] = ()


class PropertyValue(View):
    value: QuantityText = ""


class ResourceUsage(View):
    capacity: dict[str, QuantityText] = {}
    allocatable: dict[str, QuantityText] = {}
    available: dict[str, QuantityText] = {}


class MemberStatus(View):
    conditions: tuple[Condition, ...] = ()
    agent_status: tuple[AgentStatus, ...] = ()
    properties: dict[str, PropertyValue] = {}
    resource_usage: ResourceUsage = field(default_factory=ResourceUsage)
    namespaces: dict[str, str] = {}


class MemberMetadata(Metadata):
    resource_version: str = ""


class MemberWithStatus(View):
    api_version: str = ""
    metadata: MemberMetadata = field(default_factory=MemberMetadata)
    spec: MemberSpec = field(default_factory=MemberSpec)
    status: MemberStatus = field(default_factory=MemberStatus)


class OverridePatch(View):
    op: str = ""
    path: str = ""
    value: Any = None


class OverrideRule(View):
    cluster_selector: ClusterSelector | None = None
    override_type: str = ""
    json_patch_overrides: tuple[OverridePatch, ...] = ()

    @property
    def deletes(self) -> bool:
        return self.override_type == "Delete"


class OverrideRuleList(View):
    override_rules: tuple[OverrideRule, ...] = ()


class PlacementReference(View):
    name: str = ""
    scope: str = ""

    @property
    def is_namespaced(self) -> bool:
        return self.scope == "Namespaced"


class ResourceOverrideSpec(View):
    placement: PlacementReference | None = None
    cluster_resource_selectors: tuple[ResourceSelector, ...] = ()
    resource_selectors: tuple[ResourceSelector, ...] = ()
    policy: OverrideRuleList = field(default_factory=OverrideRuleList)


class ResourceOverride(Object):
    """Either kind of override."""

    spec: ResourceOverrideSpec = field(default_factory=ResourceOverrideSpec)


class StageTask(View):
    type: str = ""
    wait_time: str = ""


class Stage(View):
    name: str = ""
    label_selector: LabelSelector | None = None
    sorting_label_key: str | None = None
    after_stage_tasks: tuple[StageTask, ...] = ()


class StagedStrategySpec(View):
    stages: tuple[Stage, ...] = ()


class StagedStrategy(Object):
    spec: StagedStrategySpec = field(default_factory=StagedStrategySpec)


class RunSpec(View):
    placement_name: str = ""
    staged_rollout_strategy_name: str = ""
    resource_snapshot_index: str = ""


class StagedRun(Object):
    spec: RunSpec = field(default_factory=RunSpec)


class StageMember(View):
    cluster_name: str = ""


class StageStatus(View):
    clusters: tuple[StageMember, ...] = ()


class RunStatus(View):
    conditions: tuple[Condition, ...] = ()
    staged_update_strategy_snapshot: StagedStrategySpec = field(default_factory=StagedStrategySpec)
    stages_status: tuple[StageStatus, ...] = ()


class RunWithStatus(StagedRun):
    status: RunStatus = field(default_factory=RunStatus)
