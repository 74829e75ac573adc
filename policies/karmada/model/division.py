"""How the scheduler divides replicas among the clusters that it has selected (`scheduler/core/assignment.go`)."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from msgspec import Struct

from policies.karmada.model.bindings import Assignment, Binding
from policies.karmada.model.webster import webster
from policies.karmada.views.placement import Strategy

# Go sorts this many items by insertion, which keeps equal ones in order. It promises nothing for more.
_STABLE_UP_TO = 12


class Shares(NamedTuple):
    replicas: Assignment
    # Why they may turn out otherwise, as a clause.
    doubt: str = ""


class Division(Struct, kw_only=True):
    strategy: Strategy
    estimates: Mapping[str, int]
    static_weights: Mapping[str, int]
    # The overflow tier of each cluster that is not in the term itself.
    tiers: Mapping[str, int]
    binding: Binding
    # Whether the last tie goes to the later name.
    descending: bool
    doubt: str = ""

    def divide(self, replicas: int, selected: Sequence[str]) -> Shares:
        """`selected` is in the scheduler's order, and has room enough if the strategy looks at capacity."""
        if self.strategy == "Duplicated":
            shares = dict.fromkeys(selected, replicas)
        elif self.strategy == "Static":
            weights = {name: self.static_weights[name] for name in selected if name in self.static_weights}
            shares = webster(replicas, weights or dict.fromkeys(selected, 1), self.descending)
        else:
            shares = self._tier_by_tier(replicas, selected)
        return Shares({name: share for name, share in sorted(shares.items()) if share}, self.doubt)

    def _tier_by_tier(self, replicas: int, selected: Sequence[str]) -> Assignment:
        shares: Assignment = {}
        for _, names in groupby(sorted(selected, key=self._tier), self._tier):
            held = {name: self.binding.held.get(name, 0) for name in names}
            taken = min(replicas, sum(self.estimates[name] + count for name, count in held.items()))
            shares |= self._by_capacity(taken, held)
            replicas -= taken
        return shares

    def _tier(self, name: str) -> int:
        return self.tiers.get(name, 0)

    def _by_capacity(self, replicas: int, held: Assignment) -> Assignment:
        if self.binding.afresh:
            return self._spend(replicas, {name: self.estimates[name] + count for name, count in held.items()}, {})
        missing = replicas - sum(held.values())
        if missing < 0:
            # Equal shares keep the order that they have in the binding.
            shares = {name: count for name, count in self.binding.held.items() if held.get(name)}
            return self._spend(replicas, shares, {})
        added = self._spend(missing, {name: self.estimates[name] for name in held}, held)
        return {name: count + added.get(name, 0) for name, count in held.items()}

    def _spend(self, replicas: int, room: Assignment, preferred: Assignment) -> Assignment:
        if not replicas:
            return {}
        weights = self._fewest(replicas, room, preferred) if self.strategy == "Aggregated" else room
        return webster(replicas, weights, self.descending)

    def _fewest(self, replicas: int, room: Assignment, preferred: Assignment) -> Assignment:
        """The roomiest clusters, as many as it takes. Those that already have replicas come first."""

        def rank(name: str) -> tuple[bool, int]:
            return not preferred.get(name), -room[name]

        ranked = sorted(room, key=rank)
        count = 0
        while replicas > 0:
            replicas -= room[ranked[count]]
            count += 1
        if len(ranked) > max(count, _STABLE_UP_TO) and rank(ranked[count]) == rank(ranked[count - 1]):
            self.doubt = "Karmada's sort does not keep the order of clusters with equal room"
        return {name: room[name] for name in ranked[:count]}
