"""The review of a placement: what its rules share, and its facts, preview and explanation."""

from collections.abc import Iterator

from policies.engine import Block, Facts, Review, lazy
from policies.engine.text import printable
from policies.fleet.forecast import Forecast
from policies.fleet.kinds import MEMBER_CLUSTER
from policies.fleet.members import MEMBERS
from policies.fleet.reasons import PARTLY_KNOWN, cluster_table, why_no_forecast
from policies.fleet.terms import Expression, Term
from policies.fleet.views import PICK_FIXED, Placement, PlacementPolicy
from policies.kube.placement import chosen_clusters, gained_and_lost


class PlacementReview(Review[Placement]):
    @lazy
    def policy(self) -> PlacementPolicy:
        return self.obj.policy

    @lazy
    def forecast(self) -> Forecast:
        fleet = list(self.state.rows(MEMBERS).values())
        return Forecast(self.policy, self.request.namespace, fleet, self.old.policy if self.old else None)

    @lazy
    def terms(self) -> list[Term]:
        return [*self.forecast.required, *self.forecast.preferred]

    @lazy
    def expressions(self) -> list[Expression]:
        return [expression for term in self.forecast.required for expression in term.expressions]

    @lazy
    def property_uses(self) -> list[tuple[str, str]]:
        """The name and the path of each expression and sorter that the scheduler reads."""
        sorters = [(term.sorter.name, f"{term.path}.propertySorter") for term in self.forecast.preferred if term.sorter]
        return [(expression.name, expression.path) for expression in self.expressions] + sorters

    @lazy
    def will_be_scheduled(self) -> bool:
        """False for a placement on its way out, whose fit with the fleet is of no interest."""
        return not self.obj.metadata.deletion_timestamp

    @property
    def _is_foreseeable(self) -> bool:
        return self.request.operation != "DELETE" and self.state.is_complete(MEMBER_CLUSTER)

    def facts(self) -> Facts:
        facts: Facts = {}
        if self._is_foreseeable and self.policy.type == PICK_FIXED:
            facts["clusters"] = sorted(member.name for member in self.forecast.named)
        elif self._is_foreseeable and self.forecast.qualified is not None:
            facts["clusters"] = sorted(member.name for member in self.forecast.qualified)
            if self.forecast.ranking:
                facts["picked"] = self.forecast.ranking.picked
        return facts

    def preview(self) -> str | None:
        return self._outcome() if self._is_foreseeable else None

    def explain(self) -> Iterator[Block]:
        forecast = self.forecast
        if not self.state.is_complete(MEMBER_CLUSTER):
            yield PARTLY_KNOWN
        yield printable(f"{forecast.type}: {self._outcome()}")
        if forecast.is_affordable and (forecast.fleet or self.policy.cluster_names):
            yield cluster_table(forecast)

    def _outcome(self) -> str:
        forecast = self.forecast
        if forecast.chosen is None:
            return printable(why_no_forecast(forecast))
        outcome = chosen_clusters(forecast.chosen, len(forecast.fleet))
        before = forecast.before.chosen if forecast.before else None
        if before and forecast.type == PICK_FIXED and not self.policy.cluster_names:
            return f"{outcome}; what is already placed stays"
        return outcome if before is None else outcome + gained_and_lost(before, forecast.chosen)
