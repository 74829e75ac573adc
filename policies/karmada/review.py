"""What the rules of a propagation policy are given."""

from collections.abc import Iterator
from typing import Any

from policies.engine import Block, Facts, Review, lazy
from policies.engine.text import quoted
from policies.karmada import explanation, preview
from policies.karmada.clusters import MEMBERS
from policies.karmada.forecast import Forecast, forecast
from policies.karmada.kinds import BINDING, CLUSTER
from policies.karmada.policy import DEFAULT_SCHEDULER, PropagationPolicy
from policies.karmada.selection import Selected
from policies.kube.deployments import DEPLOYMENT

# What a prediction is made from.
FLEET = (CLUSTER, DEPLOYMENT, BINDING)

_NOTHING = Forecast(Selected())


class PolicyReview(Review[PropagationPolicy]):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        # Every review needs these, and a plain attribute is quicker to set and to read than a lazy one.
        spec = self.spec = self.obj.spec
        placement = self.placement = spec.placement
        self.affinities = placement.affinities()
        # What the default scheduler cannot do says nothing about another one.
        self.default_scheduler = spec.scheduler == DEFAULT_SCHEDULER
        # The spread constraints, if the default scheduler selects clusters by them.
        enforced = self.default_scheduler and not placement.ignores_spread
        self.enforced_spread = placement.spread_constraints if enforced else ()
        # With no Cluster known, the fleet is simply not there yet, and no rule compares the policy with it.
        self.members = self.state.rows(MEMBERS)

    @lazy
    def forecast(self) -> Forecast:
        return forecast(self.spec, self.key, self.state)

    @lazy
    def judged(self) -> Forecast:
        """The forecast that rules may warn about."""
        return self.forecast if self.members and self.default_scheduler else _NOTHING

    def facts(self) -> Facts:
        if not self.state.is_complete(*FLEET):
            return {}
        selected, predictions = self.forecast.selected, self.forecast.predictions
        if len(selected.deployments) != 1 or selected.partial or not predictions or not predictions[0].knows_term:
            return {}
        prediction = predictions[0]
        estimates = dict(sorted(prediction.attempt.estimates.items()))
        facts: Facts = {"clusters": list(estimates), "maxReplicas": estimates}
        if self.default_scheduler and not prediction.outcome.doubt:
            facts["assignment"] = {} if prediction.fails else prediction.outcome.assignments[0]
        return facts

    def preview(self) -> str | None:
        if not self.default_scheduler:
            return f"the scheduler {quoted(self.spec.scheduler)} decides, which cannot be predicted"
        if not self.state.is_complete(*FLEET):
            return None
        return preview.preview(self.forecast, self.old.spec.placement if self.old else None)

    def explain(self) -> Iterator[Block]:
        if not self.default_scheduler:
            yield f"The scheduler {quoted(self.spec.scheduler)} decides. This is what the default one would do."
        if not self.state.is_complete(*FLEET):
            yield "Only the given Clusters, Deployments and ResourceBindings are counted."
        yield from explanation.explain(self.forecast)
