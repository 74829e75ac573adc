"""How the scheduler divides replicas among the clusters that it has selected."""

from collections.abc import Mapping, Sequence
from itertools import groupby

from msgspec import Struct

from policies.karmada.bindings import Binding
from policies.karmada.placement import Strategy
from policies.karmada.webster import webster

# Replicas by cluster.
Assignment = dict[str, int]

# Go sorts this many items by insertion, which keeps equal ones in order. It promises nothing for more.
_STABLE_UP_TO = 12


class UnpredictableError(Exception):
    """The outcome hangs on something that cannot be known from outside the scheduler."""


class Division(Struct, frozen=True, kw_only=True):
    strategy: Strategy
    estimates: Mapping[str, int]
    static_weights: Mapping[str, int]
    tiers: Mapping[str, int]
    binding: Binding
    # Whether the last tie goes to the later name.
    descending: bool

    def divide(self, replicas: int, selected: Sequence[str]) -> Assignment:
        """`selected` is in the scheduler's order, and has room enough if the strategy looks at capacity."""
        if self.strategy == "Duplicated":
            shares = dict.fromkeys(selected, replicas)
        elif self.strategy == "Static":
            weights = {name: self.static_weights[name] for name in selected if name in self.static_weights}
            shares = webster(replicas, weights or dict.fromkeys(selected, 1), self.descending)
        else:
            shares = self._tier_by_tier(replicas, selected)
        return {name: share for name, share in sorted(shares.items()) if share}

    def _tier_by_tier(self, replicas: int, selected: Sequence[str]) -> Assignment:
        shares: Assignment = {}
        for _, names in groupby(selected, self.tiers.__getitem__):
            held = {name: self.binding.held.get(name, 0) for name in names}
            taken = min(replicas, sum(self.estimates[name] + count for name, count in held.items()))
            shares |= self._by_capacity(taken, held)
            replicas -= taken
        return shares

    def _by_capacity(self, replicas: int, held: Assignment) -> Assignment:
        if self.binding.afresh:
            return self._spend(replicas, {name: self.estimates[name] + count for name, count in held.items()}, {})
        missing = replicas - sum(held.values())
        if missing < 0:
            return self._spend(replicas, {name: count for name, count in held.items() if count}, {})
        added = self._spend(missing, {name: self.estimates[name] for name in held}, held)
        return {name: count + added.get(name, 0) for name, count in held.items()}

    def _spend(self, replicas: int, room: Assignment, preferred: Assignment) -> Assignment:
        if not replicas:
            return {}
        weights = _fewest(replicas, room, preferred) if self.strategy == "Aggregated" else room
        return webster(replicas, weights, self.descending)


def _fewest(replicas: int, room: Assignment, preferred: Assignment) -> Assignment:
    """The roomiest clusters, as many as it takes. Those that already have replicas come first."""

    def rank(name: str) -> tuple[bool, int]:
        return not preferred.get(name), -room[name]

    ranked = sorted(room, key=rank)
    count = 0
    while replicas > 0:
        replicas -= room[ranked[count]]
        count += 1
    if len(ranked) > max(count, _STABLE_UP_TO) and rank(ranked[count]) == rank(ranked[count - 1]):
        raise UnpredictableError("which of the clusters with equal room are used cannot be predicted")
    return {name: room[name] for name in ranked[:count]}
