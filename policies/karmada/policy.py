"""The view that both kinds of propagation policy share."""

from msgspec import field

from policies.engine import Object, View
from policies.karmada.kinds import Api
from policies.karmada.placement import Placement
from policies.kube.labels import LabelSelector

SELECTORS = "spec.resourceSelectors"
DEFAULT_SCHEDULER = "default-scheduler"


class ResourceSelector(View):
    api_version: str = ""
    kind: str = ""
    namespace: str = ""
    name: str = ""
    label_selector: LabelSelector | None = None

    @property
    def api(self) -> Api:
        return self.api_version, self.kind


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


class PolicySpec(View):
    resource_selectors: tuple[ResourceSelector, ...] = ()
    placement: Placement = field(default_factory=Placement)
    scheduler_name: str = ""
    preemption: str = ""
    conflict_resolution: str = ""
    activation_preference: str = ""
    propagate_deps: bool = False
    failover: Failover | None = None
    suspension: Suspension | None = None
    schedule_priority: SchedulePriority | None = None

    @property
    def scheduler(self) -> str:
        return self.scheduler_name or DEFAULT_SCHEDULER


class PropagationPolicy(Object):
    spec: PolicySpec = field(default_factory=PolicySpec)
