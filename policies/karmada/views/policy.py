"""The view that both kinds of propagation policy share."""

from msgspec import field, structs

from policies.engine import Object, View
from policies.karmada.kinds import Api, group_of
from policies.karmada.views.placement import Placement
from policies.kube.labels import LabelSelector

SELECTORS = "spec.resourceSelectors"
DEFAULT_SCHEDULER = "default-scheduler"
_SERVICE_IMPORT = ("multicluster.x-k8s.io/v1alpha1", "ServiceImport")


class ResourceSelector(View):
    api_version: str = ""
    kind: str = ""
    namespace: str = ""
    name: str = ""
    label_selector: LabelSelector | None = None

    @property
    def api(self) -> Api:
        return self.api_version, self.kind

    @property
    def group(self) -> str:
        return group_of(self.api_version)

    def within(self, namespace: str) -> "ResourceSelector":
        """As Karmada stores it in a policy of that namespace."""
        return self if self.namespace or not namespace else structs.replace(self, namespace=namespace)


class PreservationRule(View):
    alias_label_name: str = ""


class StatePreservation(View):
    rules: tuple[PreservationRule, ...] = ()


class ClusterFailover(View):
    purge_mode: str = ""
    state_preservation: StatePreservation | None = None


class DecisionConditions(View):
    toleration_seconds: int = 300


class ApplicationFailover(ClusterFailover):
    decision_conditions: DecisionConditions = field(default_factory=DecisionConditions)
    grace_period_seconds: int | None = None


class Failover(View):
    application: ApplicationFailover | None = None
    cluster: ClusterFailover | None = None

    @property
    def behaviours(self) -> list[tuple[str, ClusterFailover]]:
        """Those that are set, each with its key."""
        return [(key, each) for key, each in (("application", self.application), ("cluster", self.cluster)) if each]


class SuspendedClusters(View):
    cluster_names: tuple[str, ...] = ()


class Suspension(View):
    dispatching: bool = False
    dispatching_on_clusters: SuspendedClusters = field(default_factory=SuspendedClusters)


class SchedulePriority(View):
    priority_class_source: str = ""
    priority_class_name: str = ""


class PolicySpec(View):
    resource_selectors: tuple[ResourceSelector, ...] = ()
    placement: Placement = field(default_factory=Placement)
    scheduler_name: str = ""
    priority: int = 0
    preemption: str = ""
    conflict_resolution: str = ""
    activation_preference: str = ""
    propagate_deps: bool = False
    preserve_resources_on_deletion: bool = False
    dependent_overrides: tuple[str, ...] = ()
    failover: Failover | None = None
    suspension: Suspension | None = None
    schedule_priority: SchedulePriority | None = None

    @property
    def scheduler(self) -> str:
        return self.scheduler_name or DEFAULT_SCHEDULER

    @property
    def is_lazy(self) -> bool:
        return self.activation_preference == "Lazy"

    @property
    def propagates_dependencies(self) -> bool:
        """Karmada's webhook turns `propagateDeps` on for a ServiceImport."""
        return self.propagate_deps or any(selector.api == _SERVICE_IMPORT for selector in self.resource_selectors)

    def with_defaults(self, namespace: str) -> "PolicySpec":
        """As Karmada stores it, so that a manifest can be compared with a stored policy."""
        return structs.replace(
            self,
            resource_selectors=tuple(selector.within(namespace) for selector in self.resource_selectors),
            placement=self.placement.with_defaults(),
            scheduler_name=self.scheduler,
            preemption=self.preemption or "Never",
            conflict_resolution=self.conflict_resolution or "Abort",
            propagate_deps=self.propagates_dependencies,
        )


class PropagationPolicy(Object):
    spec: PolicySpec = field(default_factory=PolicySpec)
