"""What Karmada's default scheduler does with one workload under one placement."""

from collections.abc import Iterable, Mapping

from msgspec import Struct

from policies.engine import Key, lazy
from policies.engine.text import counted
from policies.karmada import filters, spread
from policies.karmada.bindings import Binding
from policies.karmada.clusters import Member
from policies.karmada.estimator import estimate
from policies.karmada.filters import Filter
from policies.karmada.placement import BY_CAPACITY, Affinity, Placement, Term
from policies.karmada.spread import Selection, Unmet
from policies.karmada.workloads import Workload
from policies.kube.quantity import MAX_INT64


class NoCluster(Struct, frozen=True):
    reason: str = "no cluster passes the filters"


class NoRoom(Struct, frozen=True):
    room: int
    replicas: int

    @property
    def reason(self) -> str:
        return f"there is room for {self.room} of {counted(self.replicas, 'replica')}"


class Attempt(Struct, frozen=True):
    """The outcome under one term."""

    term: Term
    # The clusters that pass the filters, each with its overflow tier.
    eligible: list[Member]
    tiers: Mapping[str, int]
    estimates: Mapping[str, int]
    # None if there is a failure or the choice cannot be predicted.
    selected: list[str] | None = None
    failure: NoCluster | Unmet | NoRoom | None = None
    # Whether there is room hangs on which regions are chosen.
    may_fail: bool = False


class Scheduler:
    """One placement over one fleet. What does not depend on the workload is worked out once."""

    def __init__(self, placement: Placement, members: Mapping[Key, Member]) -> None:
        self.placement = placement
        self.members = members
        self.terms = placement.terms
        self._tolerations = filters.Tolerations(placement.cluster_tolerations)
        self._spread_filters = filters.spread_filters(placement.spread_constraints)
        self._tiers: dict[int, dict[str, int]] = {}

    @lazy
    def static_weights(self) -> dict[str, int]:
        """For each cluster that an entry matches, the largest such weight."""
        weights: dict[str, int] = {}
        for entry in self.placement.static_weights:
            if entry.target_cluster and entry.weight and entry.weight > 0:
                for member in self._matching(entry.target_cluster):
                    weights[member.name] = max(weights.get(member.name, 0), min(entry.weight, MAX_INT64))
        return weights

    def weighs_any(self, attempt: Attempt) -> bool:
        """Whether a static weight applies to some eligible cluster. If none does, all weigh the same."""
        return not self.static_weights.keys().isdisjoint(attempt.estimates)

    def attempts(self, workload: Workload, binding: Binding) -> list[Attempt]:
        """One for each term that is tried. Only the last can have succeeded."""
        names = [term.affinity_name for term in self.terms]
        start = names.index(binding.term) if binding.term and binding.term in names else 0
        own_filters = [*self._admission(workload, binding), *self._spread_filters, filters.not_evicted(binding)]
        overflows = self._overflows(workload)
        attempts = []
        for index in range(start, len(self.terms)):
            tiers = self._tiers_of(index)
            matched = [self.members["", name] for name, tier in tiers.items() if overflows or not tier]
            eligible = filters.passing(own_filters, matched)
            attempts.append(self._attempt(self.terms[index], eligible, tiers, workload, binding))
            if attempts[-1].failure is None:
                break
        return attempts

    def refusals(self, term: Term, workload: Workload, binding: Binding, members: Iterable[Member]) -> dict[str, str]:
        """For each of these clusters that fails a filter, the first reason."""
        before = self._admission(workload, binding)
        after = [*self._spread_filters, filters.not_evicted(binding)]
        groups = term.tiers if self._overflows(workload) else (term,)
        affinities = [filters.affinity_filters(group) for group in groups]
        reasons = {}
        for member in members:
            matches = any(all(each.passes(member) for each in affinity) for affinity in affinities)
            if reason := filters.first_reason([*before, *(() if matches else affinities[0]), *after], member):
                reasons[member.name] = reason
        return reasons

    def _admission(self, workload: Workload, binding: Binding) -> list[Filter]:
        return [filters.NOT_DELETING, filters.serves(workload.api, binding), self._tolerations.filter(binding)]

    def _overflows(self, workload: Workload) -> bool:
        """Karmada takes a Deployment without replicas or demands for no workload, and those do not overflow."""
        return self.placement.strategy in BY_CAPACITY and (workload.replicas != 0 or workload.demanding)

    def _tiers_of(self, index: int) -> dict[str, int]:
        """The clusters that a term or its overflow groups match, each with the first tier that does."""
        if index not in self._tiers:
            tiers = self._tiers[index] = {}
            for tier, affinity in enumerate(self.terms[index].tiers):
                for member in self._matching(affinity):
                    tiers.setdefault(member.name, tier)
        return self._tiers[index]

    def _matching(self, affinity: Affinity) -> list[Member]:
        members: Iterable[Member] = self.members.values()
        if affinity.cluster_names:
            members = filter(None, (self.members.get(("", name)) for name in affinity.allowed_names))
        return filters.passing(filters.affinity_filters(affinity), members)

    def _attempt(
        self, term: Term, eligible: list[Member], tiers: dict[str, int], workload: Workload, binding: Binding
    ) -> Attempt:
        if not eligible:
            return Attempt(term, eligible, tiers, {}, failure=NoCluster())
        held, replicas = binding.held, workload.replicas or 0
        estimates = {member.name: estimate(member.capacity, workload) for member in eligible}
        available = estimates | {name: estimates[name] + count for name, count in held.items() if name in estimates}
        eligible.sort(key=lambda each: (tiers[each.name], each.name not in held, -available[each.name], each.name))
        selection = spread.select(self.placement, eligible, available, replicas)
        if isinstance(selection, Unmet):
            return Attempt(term, eligible, tiers, estimates, failure=selection)
        needed = replicas if self._checks_room else 0
        if selection.most_room < needed:
            return Attempt(term, eligible, tiers, estimates, failure=NoRoom(selection.most_room, replicas))
        selected = _known_names(selection, workload, len(eligible))
        return Attempt(term, eligible, tiers, estimates, selected, may_fail=selection.least_room < needed)

    @lazy
    def _checks_room(self) -> bool:
        """The division does so under two strategies. Spread by cluster alone does so for static weights too."""
        placement = self.placement
        if placement.strategy != "Static" or placement.ignores_spread:
            return placement.strategy in BY_CAPACITY
        fields = {constraint.field for constraint in placement.spread_constraints}
        return "cluster" in fields and "region" not in fields


def _known_names(selection: Selection, workload: Workload, eligible: int) -> list[str] | None:
    """Clusters are ranked by room for the workload, so without its requests only a selection of all is certain."""
    if workload.replicas is None and len(selection.names or ()) < eligible:
        return None
    return selection.names
