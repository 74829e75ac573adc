"""One scheduling of one binding by the default scheduler (`scheduler/core/generic_scheduler.go`)."""

from collections.abc import Iterable, Mapping

from msgspec import Struct

from policies.engine import lazy
from policies.engine.budget import Budget
from policies.engine.text import counted
from policies.karmada.model import filters, spread
from policies.karmada.model.bindings import Binding
from policies.karmada.model.division import Division, Shares
from policies.karmada.model.filters import MemberFilter
from policies.karmada.model.fleet import Fleet
from policies.karmada.model.members import Member
from policies.karmada.model.resources import MAX_INT32
from policies.karmada.model.spread import SpreadUnmet
from policies.karmada.views.placement import BY_CAPACITY, Affinity, Placement, Term
from policies.kube.filters import Reason, first_reason, passing
from policies.kube.quantity import MAX_INT64

# Steps for each cluster: to filter and rank it, to estimate its room, and to give it its share.
_RANKING, _ESTIMATING, _DIVIDING = 16, 25, 50


class NoCluster(Struct, frozen=True):
    reason: Reason = Reason.plain("no cluster passes the filters")


class NoRoom(Struct, frozen=True):
    room: int
    replicas: int

    @property
    def reason(self) -> Reason:
        replicas = counted(self.replicas, "replica")
        return Reason(f"there is room for {self.room} of {replicas}", f"there is too little room for {replicas}")


class Attempt(Struct, frozen=True):
    """The outcome under one term."""

    term: Term
    # For each cluster that passes the filters, its room with the replicas that it already holds.
    available: Mapping[str, int] = {}
    # The overflow tier of each cluster that is not in the term itself.
    tiers: Mapping[str, int] = {}
    selected: list[str] = []
    failure: NoCluster | SpreadUnmet | NoRoom | None = None


class Scheduler:
    """One placement over one fleet. What does not depend on the binding is worked out once."""

    def __init__(self, placement: Placement, fleet: Fleet, budget: Budget) -> None:
        self.placement = placement
        self.fleet = fleet
        self.terms = placement.terms
        self.tolerations = filters.Tolerations(placement.cluster_tolerations)
        self._budget = budget
        self._spread_filters = filters.spread_filters(placement.spread_constraints)
        self._matched: dict[tuple[int, bool], tuple[list[Member], dict[str, int]]] = {}

    @lazy
    def static_weights(self) -> dict[str, int]:
        """For each cluster that an entry matches, the largest such weight."""
        weights: dict[str, int] = {}
        for entry in self.placement.static_weights:
            if entry.target_cluster and entry.weight and entry.weight > 0:
                matched = self.matching(entry.target_cluster)
                self._budget.spend(8 * len(matched))
                for member in matched:
                    weights[member.name] = max(weights.get(member.name, 0), min(entry.weight, MAX_INT64))
        return weights

    def weighs_any(self, attempt: Attempt) -> bool:
        """Whether a static weight applies to some eligible cluster. If none does, all weigh the same."""
        return not self.static_weights.keys().isdisjoint(attempt.available)

    def attempts(self, binding: Binding) -> list[Attempt]:
        """One for each term that is tried, from the current one onwards. Only the last can have succeeded."""
        start = 0 if binding.afresh else self.placement.term_index(binding.term)
        own_filters = [*self._before_affinity(binding), *self._after_affinity(binding)]
        attempts = []
        for index in range(start, len(self.terms)):
            matched, tiers = self._matched_by(index, self._overflows(binding))
            self._budget.spend(400 + 8 * len(self.placement.spread_constraints) + _RANKING * len(matched))
            attempts.append(self._attempt(self.terms[index], passing(own_filters, matched), tiers, binding))
            if attempts[-1].failure is None:
                break
        return attempts

    def assign(self, attempt: Attempt, binding: Binding, descending: bool) -> Shares:
        """The shares after a successful attempt. `descending` breaks the last tie."""
        demand, strategy = binding.demand, self.placement.strategy
        self._budget.spend((8 if strategy == "Duplicated" else _DIVIDING) * len(attempt.selected))
        if demand is None or not demand.is_workload:
            size_matters = strategy != "Duplicated" or len(attempt.selected) < len(attempt.available)
            doubt = "its replicas are not known" if demand is None and size_matters else ""
            return Shares(dict.fromkeys(sorted(attempt.selected), 0), doubt)
        division = Division(
            strategy=strategy,
            estimates=self.fleet.estimates(demand),
            static_weights=self.static_weights if strategy == "Static" else {},
            tiers=attempt.tiers,
            binding=binding,
            descending=descending,
        )
        return division.divide(demand.replicas, attempt.selected)

    def refusals(self, term: Term, binding: Binding, members: Iterable[Member]) -> dict[str, Reason]:
        """For each of these clusters that fails a filter, the first reason."""
        before, after = self._before_affinity(binding), self._after_affinity(binding)
        groups = term.tiers if self._overflows(binding) else (term,)
        affinities = [filters.affinity_filters(group) for group in groups]
        reasons = {}
        for member in members:
            matches = any(first_reason(affinity, member) is None for affinity in affinities)
            reason = first_reason([*before, *(() if matches else affinities[0]), *after], member)
            if reason:
                reasons[member.name] = reason
        return reasons

    def matching(self, affinity: Affinity) -> list[Member]:
        """In the order of their names."""
        clusters = len(self.fleet.members)
        if affinity.cluster_names and not (affinity.label_selector or affinity.field_selector):
            clusters = len(affinity.cluster_names)
        self._budget.spend(filters.affinity_cost(affinity, clusters))
        return filters.matching(affinity, self.fleet)

    def _before_affinity(self, binding: Binding) -> list[MemberFilter]:
        held = binding.held
        return [filters.NOT_DELETING, filters.serves(binding.api, held), self.tolerations.filter(held)]

    def _after_affinity(self, binding: Binding) -> list[MemberFilter]:
        eviction = [filters.not_evicted(binding.evicted_from)] if binding.evicted_from else []
        return [*self._spread_filters, *eviction]

    def _overflows(self, binding: Binding) -> bool:
        """Only workloads overflow, and an object of unknown size may be one."""
        return self.placement.strategy in BY_CAPACITY and (binding.demand is None or binding.demand.is_workload)

    def _matched_by(self, index: int, overflows: bool) -> tuple[list[Member], dict[str, int]]:
        """The clusters that a term matches, and the first tier of each that only an overflow group does."""
        if (index, overflows) not in self._matched:
            term = self.terms[index]
            matched = self.matching(term)
            tiers: dict[str, int] = {}
            if overflows and term.overflow_affinities:
                seen = {member.name for member in matched}
                for tier, group in enumerate(term.overflow_affinities, 1):
                    added = [member for member in self.matching(group) if member.name not in seen]
                    seen.update(member.name for member in added)
                    tiers.update((member.name, tier) for member in added)
                    matched += added
            self._matched[index, overflows] = matched, tiers
        return self._matched[index, overflows]

    def _attempt(self, term: Term, eligible: list[Member], tiers: dict[str, int], binding: Binding) -> Attempt:
        if not eligible:
            return Attempt(term, failure=NoCluster())
        replicas = binding.demand.replicas if binding.demand else 0
        names = [member.name for member in eligible]
        available = self._available(names, binding)
        # Each sort is stable, so the order is by tier, then held before others, then by room, then by name.
        names.sort(key=available.__getitem__, reverse=True)
        if binding.held:
            names.sort(key=binding.held.__contains__, reverse=True)
        if tiers:
            names.sort(key=lambda name: tiers.get(name, 0))
        candidates = spread.Candidates(names, self.fleet.members, available, binding.held, replicas)
        selected = spread.select(self.placement, candidates, self._budget)
        if isinstance(selected, SpreadUnmet):
            return Attempt(term, available, tiers, failure=selected)
        if self._checks_room:
            room = sum(map(available.__getitem__, selected))
            if room < replicas:
                return Attempt(term, available, tiers, failure=NoRoom(room, replicas))
        return Attempt(term, available, tiers, selected)

    def _available(self, names: list[str], binding: Binding) -> dict[str, int]:
        demand = binding.demand
        if demand is None or demand.replicas == 0:
            # The scheduler skips the estimate, and gives every cluster the largest count that there is.
            available = dict.fromkeys(names, MAX_INT32)
        else:
            estimates = self.fleet.estimates(demand)
            self._budget.spend(_ESTIMATING * max(len(names) - len(estimates), 0))
            available = dict(zip(names, map(estimates.__getitem__, names), strict=True))
        for name, count in binding.held.items():
            if name in available:
                available[name] += count
        return available

    @lazy
    def _checks_room(self) -> bool:
        """Whether too little room fails a scheduling. Under static weights, only spread by cluster alone checks."""
        placement = self.placement
        if placement.strategy != "Static" or placement.ignores_spread:
            return placement.strategy in BY_CAPACITY
        fields = {constraint.field for constraint in placement.spread_constraints}
        return "cluster" in fields and "region" not in fields
