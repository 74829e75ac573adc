"""Where the scheduler would put a placement on today's fleet. Each stage is computed when first asked for."""

from collections.abc import Collection
from typing import NamedTuple

from policies.engine import lazy
from policies.fleet.filters import Failure, Tolerations, with_affinity, with_namespace
from policies.fleet.members import Member
from policies.fleet.scoring import affinity_scores, scoring_failures
from policies.fleet.spread import Spread, pick_spread
from policies.fleet.terms import preferred_terms, required_terms
from policies.fleet.views import PICK_ALL, PICK_FIXED, PICK_N, PlacementPolicy

# Parts of the policy times clusters. This many take about a fifth of a second at worst.
_MOST_STEPS = 250_000


class Ranking(NamedTuple):
    picked: list[str]
    scores: dict[str, int]
    # As they stand after the last pick.
    spreads: list[Spread]


class Forecast:
    def __init__(
        self, policy: PlacementPolicy, namespace: str, fleet: list[Member], earlier: PlacementPolicy | None = None
    ) -> None:
        self.policy = policy
        self.type = policy.type
        self.namespace = namespace
        self.fleet = fleet
        self.required = required_terms(policy)
        self.preferred = preferred_terms(policy)
        self.constraints = policy.topology_spread_constraints or ()
        self.tolerations = Tolerations(policy.tolerations or ())
        self._earlier = earlier

    @lazy
    def before(self) -> "Forecast | None":
        """On an update, the forecast for the stored policy."""
        return Forecast(self._earlier, self.namespace, self.fleet) if self._earlier else None

    @lazy
    def is_affordable(self) -> bool:
        terms = (*self.required, *self.preferred)
        parts = len(self.constraints) + sum(1 + len(term.requirements) + len(term.expressions) for term in terms)
        return parts * len(self.fleet) <= _MOST_STEPS

    @lazy
    def affinity(self) -> tuple[list[Member], list[Failure]]:
        """The clusters that match the required terms, and the errors on the way."""
        failures: list[Failure] = []
        return with_affinity(self.required, self.fleet, failures), failures

    @lazy
    def scoring_failures(self) -> list[Failure]:
        return list(scoring_failures(self.preferred, self.fleet)) if self.type == PICK_N else []

    @lazy
    def qualified(self) -> list[Member] | None:
        """The clusters that pass affinity and taints. None for PickFixed, and where that cannot be told."""
        if self.type not in (PICK_ALL, PICK_N) or not self.is_affordable:
            return None
        matched, failures = self.affinity
        return None if failures else self.tolerations.admitted(matched)

    @lazy
    def named(self) -> list[Member]:
        """The clusters of `clusterNames` that exist."""
        names = set(self.policy.cluster_names or ())
        return [member for member in self.fleet if member.name in names]

    @lazy
    def candidates(self) -> list[Member] | None:
        """The qualified clusters that can take work."""
        if self.qualified is None:
            return None
        return with_namespace(self.namespace, [member for member in self.qualified if not member.ineligible])

    @lazy
    def ranking(self) -> Ranking | None:
        """None unless the type is PickN and the scheduler gets through it."""
        count, candidates = self.policy.number_of_clusters, self.candidates
        if self.type != PICK_N or count is None or count < 0 or candidates is None:
            return None
        if not (count and candidates):
            return Ranking([], {}, [])
        if self.scoring_failures:
            return None
        scores = affinity_scores(self.preferred, candidates, self.fleet)
        # Bindings are not watched, so what the stored policy would pick stands in for them.
        bound = set(self.before.chosen or ()) if self.before else set()
        ranked = sorted(candidates, key=lambda m: (scores[m.name], m.name in bound, m.name), reverse=True)
        spreads = [Spread(constraint, self.fleet) for constraint in self.constraints]
        picked = pick_spread(ranked, count, spreads) if spreads else ranked[:count]
        return None if picked is None else Ranking([member.name for member in picked], scores, spreads)

    @lazy
    def chosen(self) -> Collection[str] | None:
        """The clusters that get the resources: in the order picked for PickN, else by name."""
        if self.type == PICK_N:
            return self.ranking.picked if self.ranking else None
        if self.type == PICK_FIXED:
            return sorted(member.name for member in self.named if not member.ineligible)
        return None if self.candidates is None else sorted(member.name for member in self.candidates)

    @property
    def failures(self) -> list[Failure]:
        if self.type not in (PICK_ALL, PICK_N) or not self.is_affordable:
            return []
        return [*self.affinity[1], *self.scoring_failures]
