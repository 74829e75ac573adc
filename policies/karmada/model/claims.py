"""Which policy gets an object (`detector/policy.go`, `detector/preemption.go`)."""

from typing import NamedTuple

from msgspec import Struct

from policies.engine import Key
from policies.karmada.kinds import policy_id
from policies.karmada.model.selectors import Match, SelectorSet
from policies.karmada.views.policy import PolicySpec


class Claimant(Struct, frozen=True):
    """A PropagationPolicy or, without a namespace, a ClusterPropagationPolicy."""

    key: Key
    # With Karmada's defaults.
    spec: PolicySpec
    selectors: SelectorSet

    @classmethod
    def of(cls, key: Key, spec: PolicySpec) -> "Claimant":
        stored = spec.with_defaults(key[0])
        return cls(key, stored, SelectorSet(stored.resource_selectors, key[0]))

    def __str__(self) -> str:
        return str(policy_id(self.key))


class Bid(NamedTuple):
    """A policy that matches an object."""

    policy: Claimant
    match: Match

    @property
    def strength(self) -> tuple[bool, int, Match]:
        """A PropagationPolicy beats a cluster-wide one. Then the priority decides, and then the closer match."""
        return bool(self.policy.key[0]), self.policy.spec.priority, self.match

    def preempts(self, holder: Claimant) -> bool:
        """Whether it takes the object from its holder, provided that the feature gate is on."""
        if self.policy.spec.preemption != "Always" or self.match != Match.NAME:
            return False
        return self.strength[:2] > (bool(holder.key[0]), holder.spec.priority)


def ranked(bids: list[Bid]) -> list[Bid]:
    """The winner of an unclaimed object comes first. Among equals it is the one with the smaller name."""
    by_name = sorted(bids, key=lambda bid: bid.policy.key)
    return sorted(by_name, key=lambda bid: bid.strength, reverse=True)
