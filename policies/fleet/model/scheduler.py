"""One run of the scheduler for one placement, after `scheduler/framework/framework.go`."""

from collections.abc import Collection, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from policies.engine import lazy
from policies.engine.budget import Budget
from policies.fleet.model.filters import (
    CycleFailure,
    affinity_filter,
    eligibility_filter,
    namespace_filter,
    taint_filter,
)
from policies.fleet.model.members import Fleet, Member
from policies.fleet.model.placements import ClusterPick, Picks
from policies.fleet.model.scoring import affinity_scores, sorter_failures
from policies.fleet.model.spread import TopologySpread, spread_picks
from policies.fleet.model.terms import ParsedPolicy
from policies.fleet.views import PICK_ALL, PICK_FIXED, PICK_N
from policies.kube.filters import Filter, Reason, first_reason, passing

# What one part of a policy costs for one cluster, in steps of the budget, and what it costs to set the part up.
_FILTER_STEPS = 4
_SCORE_STEPS = 24
_SETUP_STEPS = 120

_HIDDEN_NAMESPACES = "a v1 MemberCluster does not show which namespaces it has, so save the state as v1beta1"


class PlacementSchedule(NamedTuple):
    """Where a placement is, or where a run of the scheduler leaves it."""

    # The clusters that were kept, and then those that were picked, in that order.
    picks: Picks
    # Why the run did not finish, if it did not. Then it has only dropped the clusters that are gone or leaving.
    obstacle: Reason | None = None
    failures: Sequence[CycleFailure] = ()
    # Why the placement may be elsewhere. It is empty if the picks are certain.
    doubt: str = ""
    # For PickN: the affinity score of each cluster that competed, and the spread after the last pick.
    scores: dict[str, int] | None = None
    spreads: Sequence[TopologySpread] = ()


class Scheduler:
    """One policy on one fleet. Each stage is computed when it is first asked for, and paid from `budget`."""

    def __init__(self, parsed: ParsedPolicy, fleet: Fleet, budget: Budget) -> None:
        self.parsed = parsed
        self.policy = parsed.policy
        self.fleet = fleet
        self._budget = budget

    def filters(self, failures: list[CycleFailure]) -> list[Filter[Member]]:
        """All filters but the spread, in the scheduler's order. Errors go to `failures`."""
        if self.policy.type == PICK_FIXED:
            return [eligibility_filter(self.fleet)]
        return [affinity_filter(self.parsed.required, failures), *self._filters_after_affinity]

    def passing(self, members: Sequence[Member], failures: list[CycleFailure]) -> list[Member]:
        self._pay_for_filtering(len(members))
        return passing(self.filters(failures), members)

    def why_not(self, member: Member) -> Reason | None:
        """The first filter that the cluster fails."""
        if self.policy.type == PICK_FIXED and member.name not in (self.policy.cluster_names or ()):
            return Reason.plain("it is not in clusterNames")
        self._pay_for_filtering(1)
        return first_reason(self.filters([]), member)

    def could_displace(self, challengers: Sequence[Member], placed: Picks) -> bool:
        """Whether a new PickN policy could prefer one of the challengers to a placed cluster. It ignores spread."""
        contenders = self.passing(challengers, [])
        if not contenders:
            return False
        holders = [self.fleet.by_name[name] for name in placed if name in self.fleet.by_name]
        self._pay_for_scoring(len(holders) + len(contenders))
        failures: list[CycleFailure] = []
        scores = affinity_scores(self.parsed.preferred, [*holders, *contenders], self.fleet, failures)
        weakest = min((scores[member.name] for member in holders), default=0)
        return bool(failures) or any(scores[member.name] > weakest for member in contenders)

    def is_fulfilled_by(self, picks: Picks) -> bool:
        """Whether the Scheduled condition would be True."""
        if self.policy.type == PICK_FIXED:
            return bool(self.policy.cluster_names) and picks.keys() >= set(self.policy.cluster_names or ())
        return len(picks) >= (self.policy.number_of_clusters or 0)

    @lazy
    def affinity(self) -> tuple[list[Member], list[CycleFailure]]:
        """The clusters that match the required terms, and the errors on the way."""
        self._pay_for_filtering(len(self.fleet))
        failures: list[CycleFailure] = []
        return passing([affinity_filter(self.parsed.required, failures)], self.fleet.members), failures

    @lazy
    def qualified(self) -> list[Member] | None:
        """The clusters that pass affinity and taints. None for PickFixed, and if the cycle fails on the way."""
        if self.policy.type not in (PICK_ALL, PICK_N) or self.affinity[1]:
            return None
        return self._taints.keep(self.affinity[0])

    @lazy
    def candidates(self) -> list[Member] | None:
        """The clusters that pass all filters but the spread. It is None where `qualified` is."""
        if self.policy.type not in (PICK_ALL, PICK_N) or self.affinity[1]:
            return None
        return passing(self._filters_after_affinity, self.affinity[0])

    @lazy
    def named(self) -> list[Member]:
        """The clusters of `clusterNames` that exist, by name."""
        names = self.fleet.by_name.keys() & (self.policy.cluster_names or ())
        return [self.fleet.by_name[name] for name in sorted(names)]

    @lazy
    def failures(self) -> list[CycleFailure]:
        """The errors that end every cycle which has to look for a cluster."""
        if self.policy.type != PICK_N:
            return self.affinity[1] if self.policy.type == PICK_ALL else []
        self._budget.spend(self.parsed.preferred_parts * (_SETUP_STEPS + _FILTER_STEPS * len(self.fleet)))
        return [*self.affinity[1], *sorter_failures(self.parsed.preferred, self.fleet)]

    def run(self, placed: Picks, *, new_policy: bool) -> PlacementSchedule:
        """`placed` is where the placement is. Under the same policy those clusters are not tested or scored again."""
        staying = placed
        if not self.fleet.staying.issuperset(placed):
            staying = {name: pick for name, pick in placed.items() if name in self.fleet.staying}
        kept = {} if new_policy else staying
        count = self.policy.number_of_clusters
        if self.policy.type == PICK_FIXED:
            if not self.policy.cluster_names:
                return PlacementSchedule(staying, Reason.plain("the scheduler ignores an empty clusterNames"))
            return PlacementSchedule(self._adding(self.fleet.eligible(self.named), kept, staying))
        if self.policy.type == PICK_ALL:
            if self.candidates is None:
                return _failed(staying, self.failures)
            picks = self._adding(self.candidates, kept, staying)
            return PlacementSchedule(picks, doubt=self._namespace_doubt(picks, kept))
        if self.policy.type != PICK_N or count is None or count < 0:
            return PlacementSchedule(staying, Reason.plain("the policy is malformed"))
        if len(kept) >= count:
            return PlacementSchedule(_best_of(kept, count))
        return self._pick(count, kept, staying)

    def _adding(self, members: Sequence[Member], kept: Picks, staying: Picks) -> Picks:
        fresh = self._new_pick(None, 0, 0)
        added = {member.name: staying.get(member.name, fresh) for member in members if member.name not in kept}
        return {**kept, **added}

    def _pick(self, count: int, kept: Picks, staying: Picks) -> PlacementSchedule:
        if self.failures:
            return _failed(staying, self.failures)
        competing = [member for member in self.candidates or () if member.name not in kept]
        self._pay_for_scoring(len(self.fleet))
        failures: list[CycleFailure] = []
        scores = affinity_scores(self.parsed.preferred, competing, self.fleet, failures)
        if failures:
            return _failed(staying, failures)
        placed = [self.fleet.by_name[name] for name in kept]
        spreads = [TopologySpread(constraint, self.fleet, placed) for constraint in self.parsed.constraints]
        picks = dict(kept)
        wanted = min(count - len(kept), len(competing))
        for member, topology_score in islice(self._in_order(competing, scores, staying, spreads), wanted):
            picks[member.name] = self._new_pick(staying.get(member.name), topology_score, scores[member.name])
        return PlacementSchedule(picks, doubt=self._namespace_doubt(picks, kept), scores=scores, spreads=spreads)

    def _namespace_doubt(self, picks: Picks, kept: Picks) -> str:
        picked = (self.fleet.by_name[name] for name in picks if name not in kept)
        return _HIDDEN_NAMESPACES if self.parsed.namespace and any(each.hides_namespaces for each in picked) else ""

    def _in_order(
        self, members: list[Member], scores: dict[str, int], earlier: Collection[str], spreads: list[TopologySpread]
    ) -> Iterator[tuple[Member, int]]:
        """The clusters as the scheduler would take them, each with its topology score."""
        ranked = sorted(members, key=lambda each: (scores[each.name], each.name in earlier, each.name), reverse=True)
        if not spreads:
            return ((member, 0) for member in ranked)
        # The first pick unschedules all other bindings of the earlier policy, so later picks do not favour them.
        first = next(spread_picks(ranked, spreads, self._budget), None)
        if first is None:
            return iter(())
        rest = [member for member in ranked if member is not first[0]]
        rest.sort(key=lambda each: (scores[each.name], each.name), reverse=True)
        return chain([first], spread_picks(rest, spreads, self._budget))

    def _new_pick(self, earlier: ClusterPick | None, topology_score: int, affinity_score: int) -> ClusterPick:
        """A rolling update binds a new cluster by itself. Under External that waits for a run."""
        bound = earlier.bound if earlier else not self.parsed.spec.is_external
        return ClusterPick(bound, topology_score, affinity_score)

    @lazy
    def _taints(self) -> Filter[Member]:
        return taint_filter(self.policy.tolerations or ())

    @lazy
    def _filters_after_affinity(self) -> list[Filter[Member]]:
        return [eligibility_filter(self.fleet), namespace_filter(self.parsed.namespace), self._taints]

    def _pay_for_scoring(self, clusters: int) -> None:
        parts = 1 + len(self.parsed.constraints) + self.parsed.preferred_parts
        self._budget.spend(parts * (_SETUP_STEPS + _SCORE_STEPS * clusters))

    def _pay_for_filtering(self, clusters: int) -> None:
        parts = self.parsed.required_parts + len(self._filters_after_affinity)
        self._budget.spend(parts * (_SETUP_STEPS + _FILTER_STEPS * clusters))


def _failed(staying: Picks, failures: Sequence[CycleFailure]) -> PlacementSchedule:
    obstacle = Reason(*(f"scheduling fails for all clusters: {text}" for text in failures[0].reason))
    return PlacementSchedule(staying, obstacle, failures)


def _best_of(kept: Picks, count: int) -> Picks:
    """What remains when the count is lowered. The scores are those stored at the time of each pick."""
    if len(kept) == count:
        return kept
    best = sorted(kept, key=lambda name: (kept[name], name), reverse=True)
    return {name: kept[name] for name in best[:count]}
