"""The view of `spec.placement`. Its properties apply Karmada's defaults."""

from typing import Literal

from msgspec import structs

from policies.engine import View
from policies.kube.labels import LabelSelector, Requirement

PLACEMENT = "spec.placement"
AFFINITY = f"{PLACEMENT}.clusterAffinity"
SPREAD = f"{PLACEMENT}.spreadConstraints"
SCHEDULING = f"{PLACEMENT}.replicaScheduling"
WEIGHTS = f"{SCHEDULING}.weightPreference"

Strategy = Literal["Duplicated", "Static", "Dynamic", "Aggregated"]
BY_CAPACITY = ("Dynamic", "Aggregated")


class FieldSelector(View):
    match_expressions: tuple[Requirement, ...] = ()


class Affinity(View):
    label_selector: LabelSelector | None = None
    field_selector: FieldSelector | None = None
    cluster_names: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()

    @property
    def has_criteria(self) -> bool:
        return bool(self.label_selector or self.field_selector or self.cluster_names or self.exclude)

    @property
    def field_expressions(self) -> tuple[Requirement, ...]:
        return self.field_selector.match_expressions if self.field_selector else ()

    @property
    def allowed_names(self) -> set[str]:
        """Means something only if there are `clusterNames`."""
        return set(self.cluster_names).difference(self.exclude)


class NamedAffinity(Affinity):
    affinity_name: str = ""


class Term(NamedAffinity):
    overflow_affinities: tuple[NamedAffinity, ...] = ()

    @property
    def tiers(self) -> tuple[NamedAffinity, ...]:
        return self, *self.overflow_affinities


class Toleration(View):
    key: str = ""
    operator: str = ""
    value: str = ""
    effect: str = ""
    toleration_seconds: int | None = None


class SpreadConstraint(View):
    spread_by_field: str = ""
    spread_by_label: str = ""
    min_groups: int = 0
    max_groups: int = 0

    @property
    def field(self) -> str:
        """Empty for a constraint by label."""
        return self.spread_by_field or ("" if self.spread_by_label else "cluster")

    @property
    def least(self) -> int:
        return self.min_groups or 1


class StaticWeight(View):
    target_cluster: Affinity | None = None
    weight: int | None = None


class WeightPreference(View):
    static_weight_list: tuple[StaticWeight, ...] = ()
    dynamic_weight: str = ""


class ReplicaScheduling(View):
    replica_scheduling_type: str = ""
    replica_division_preference: str | None = None
    weight_preference: WeightPreference | None = None


class WorkloadGroup(View):
    group_by_label_key: str = ""


class WorkloadAffinity(View):
    affinity: WorkloadGroup | None = None
    anti_affinity: WorkloadGroup | None = None


class Placement(View):
    cluster_affinity: Affinity | None = None
    cluster_affinities: tuple[Term, ...] = ()
    cluster_tolerations: tuple[Toleration, ...] = ()
    spread_constraints: tuple[SpreadConstraint, ...] = ()
    replica_scheduling: ReplicaScheduling | None = None
    workload_affinity: WorkloadAffinity | None = None

    @property
    def strategy(self) -> Strategy:
        scheduling = self.replica_scheduling
        if scheduling is None or scheduling.replica_scheduling_type == "Duplicated":
            return "Duplicated"
        if scheduling.replica_division_preference == "Aggregated":
            return "Aggregated"
        weights = scheduling.weight_preference
        return "Dynamic" if weights and weights.dynamic_weight else "Static"

    @property
    def weights(self) -> WeightPreference | None:
        return self.replica_scheduling.weight_preference if self.replica_scheduling else None

    @property
    def static_weights(self) -> tuple[StaticWeight, ...]:
        weights = self.weights
        return weights.static_weight_list if weights else ()

    @property
    def ignores_spread(self) -> bool:
        """Static weights skip spread selection, except, by an accident upstream, with `weightPreference: {}`."""
        return self.strategy == "Static" and (self.weights is None or bool(self.static_weights))

    @property
    def terms(self) -> tuple[Term, ...]:
        """The alternatives that the scheduler tries in order. There is always one."""
        if self.cluster_affinities:
            return self.cluster_affinities
        only = self.cluster_affinity or Affinity()
        return (Term(only.label_selector, only.field_selector, only.cluster_names, only.exclude),)

    def term_index(self, name: str) -> int:
        """Where the scheduler starts, given the term that a binding has recorded."""
        names = [term.affinity_name for term in self.cluster_affinities]
        return names.index(name) if name in names else 0

    def with_defaults(self) -> "Placement":
        """As Karmada stores it, so that two placements can be compared."""
        constraints = tuple(
            structs.replace(each, spread_by_field=each.field, min_groups=each.least) for each in self.spread_constraints
        )
        scheduling = self.replica_scheduling
        if scheduling and scheduling.replica_scheduling_type != "Duplicated":
            preference = scheduling.replica_division_preference or "Weighted"
            scheduling = ReplicaScheduling("Divided", preference, scheduling.weight_preference)
        return structs.replace(self, spread_constraints=constraints, replica_scheduling=scheduling)

    def affinities(self) -> list[tuple[str, Affinity]]:
        """Every affinity, wherever it occurs, with its path."""
        found: list[tuple[str, Affinity]] = []
        if self.cluster_affinity:
            found.append((AFFINITY, self.cluster_affinity))
        for i, term in enumerate(self.cluster_affinities):
            path = f"{PLACEMENT}.clusterAffinities[{i}]"
            found.append((path, term))
            found += ((f"{path}.overflowAffinities[{j}]", group) for j, group in enumerate(term.overflow_affinities))
        for i, entry in enumerate(self.static_weights):
            if entry.target_cluster:
                found.append((f"{WEIGHTS}.staticWeightList[{i}].targetCluster", entry.target_cluster))
        return found

    def most_clusters(self) -> int | None:
        """How many clusters the most generous term can ever yield, if every term lists its clusters by name."""
        if not (self.cluster_affinities or (self.cluster_affinity and self.cluster_affinity.cluster_names)):
            return None
        tiers_by_term = [term.tiers for term in self.terms]
        if not all(tier.cluster_names for tiers in tiers_by_term for tier in tiers):
            return None
        return max(len({name for tier in tiers for name in tier.allowed_names}) for tiers in tiers_by_term)
