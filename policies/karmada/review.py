"""What the rules are given, for each kind that the family judges."""

from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

from msgspec import structs

from policies.engine import Block, Facts, Grid, Object, Ref, Review, Unchecked, lazy
from policies.engine.text import quoted
from policies.karmada import explanation, tables
from policies.karmada.control_plane import ControlPlane
from policies.karmada.following import Following
from policies.karmada.forecast import SHARE_BEFORE_THE_GUARD, ObjectForecast, PolicyForecast
from policies.karmada.kinds import CLUSTER
from policies.karmada.model.claims import Claimant
from policies.karmada.model.rescheduling import deciding
from policies.karmada.model.resource_models import DEFAULT_MODELS, UNBOUNDED, standardised
from policies.karmada.model.scheduler import NoCluster, Scheduler
from policies.karmada.model.templates import Template
from policies.karmada.override_trial import OverrideTrial
from policies.karmada.tables import FLEET
from policies.karmada.views.cluster import Cluster, Model
from policies.karmada.views.override import OverridePolicy, Step
from policies.karmada.views.placement import Affinity, ReplicaScheduling, WeightPreference
from policies.karmada.views.policy import DEFAULT_SCHEDULER, PropagationPolicy, ResourceSelector
from policies.kube.deployments import DEPLOYMENT

SomePolicy = TypeVar("SomePolicy", bound=Object, covariant=True)

_DYNAMIC = ReplicaScheduling("Divided", "Weighted", WeightPreference(dynamic_weight="AvailableReplicas"))


class SelectingReview(Review[SomePolicy]):
    """Propagation and override policies both select objects and clusters, and share the rules about that."""

    selectors: Sequence[ResourceSelector]
    affinities: Sequence[tuple[str, Affinity]]

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        # With no Cluster known, the fleet is simply not there yet, and no rule compares the policy with it.
        self.members = self.state.rows(tables.MEMBERS)
        # This is also true without complete state, so that the engine lists those rules as not checked.
        self.has_fleet = bool(self.members) or not self.state.is_complete(*FLEET)

    @property
    def may_quote_clusters(self) -> bool:
        return self.request.may_quote("")


class PropagationReview(SelectingReview[PropagationPolicy]):
    fact_names = ("clusters", "maxReplicas", "assignment")

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        # Every review needs these, and a plain attribute is quicker to set and to read than a lazy one.
        spec = self.spec = self.obj.spec
        placement = self.placement = spec.placement
        self.selectors = spec.resource_selectors
        self.affinities = placement.affinities()
        # What the default scheduler cannot do says nothing about another one.
        self.default_scheduler = spec.scheduler == DEFAULT_SCHEDULER
        # The spread constraints, if the default scheduler selects clusters by them.
        enforced = self.default_scheduler and not placement.ignores_spread
        self.enforced_spread = placement.spread_constraints if enforced else ()

    @lazy
    def claimant(self) -> Claimant:
        return Claimant.of(self.key, self.spec)

    @lazy
    def plane(self) -> ControlPlane:
        return ControlPlane(self.state, self.config, self.request.budget, self.claimant)

    @lazy
    def forecast(self) -> PolicyForecast:
        return PolicyForecast(self.plane, self.claimant)

    @lazy
    def placed(self) -> Sequence[ObjectForecast]:
        """The forecasts that rules may warn about."""
        return self.forecast.objects if self.members and self.default_scheduler else ()

    @lazy
    def following(self) -> Following:
        return Following(self.forecast)

    def schedules_by_room(self, forecast: ObjectForecast) -> bool:
        """Whether scheduling would succeed under `dynamicWeight`, and so under `Aggregated`."""
        return deciding(self._dynamic_scheduler.attempts(forecast.binding)).failure is None

    @lazy
    def _dynamic_scheduler(self) -> Scheduler:
        return self.plane.scheduler(structs.replace(self.claimant.spec.placement, replica_scheduling=_DYNAMIC))

    def gaps(self) -> Iterator[Unchecked]:
        if self.members and self.default_scheduler:
            yield from self.forecast.gaps

    @lazy
    def edits_spec(self) -> bool:
        return self.old is not None and self.old.spec.with_defaults(self.key[0]) != self.claimant.spec

    @lazy
    def released(self) -> list[Template]:
        """The running objects that this update releases. An object whose labels are not known is not among them."""
        released = []
        plane, policy = self.plane, self.claimant
        for binding in plane.bindings.claimed_by(self.key) if self.edits_spec else ():
            if binding.subject in self.forecast.taken:
                continue
            plane.stop_at(SHARE_BEFORE_THE_GUARD)
            plane.budget.spend(60)
            template = plane.template(binding.subject) if binding.held else None
            if template is None or plane.bid(policy, template).match:
                continue
            subject = template.id
            may_match = template.labels is None and policy.selectors.by_labels(template)
            is_gone = template.labels is None and plane.knows_every(subject.group, subject.kind)
            if not (may_match or is_gone):
                released.append(template)
        return released

    def may_lose_everything(self) -> bool:
        if not (self.members and self.edits_spec and self.plane.bindings.claimed_by(self.key)):
            return False
        emptied = any(each.fails and isinstance(each.attempt.failure, NoCluster) for each in self.placed)
        # A released object may go to a policy that no cluster suits.
        return emptied or bool(self.released)

    @lazy
    def _only_deployment(self) -> ObjectForecast | None:
        """Facts count an unclaimed Deployment whichever policy wins it, and a claimed one if this may preempt."""
        if not self.state.is_complete(*FLEET):
            return None
        forecast, preempts = self.forecast, self.spec.preemption == "Always"
        contested = [each.template for each in forecast.withheld.values() if preempts or each.template.claim is None]
        api = DEPLOYMENT.api_version(), DEPLOYMENT.name
        deployments = [template for template in (*forecast.taken.values(), *contested) if template.api == api]
        if len(deployments) != 1 or not forecast.is_complete:
            return None
        predicted = (each for each in forecast.objects if each.template is deployments[0])
        return next(predicted, None) or forecast.of(deployments[0], self.claimant)

    def facts(self) -> Facts:
        forecast = self._only_deployment
        if forecast is None:
            return {}
        estimates = self.plane.fleet.estimates(forecast.demand)
        clusters = sorted(forecast.attempt.available)
        facts: Facts = {"clusters": clusters, "maxReplicas": {name: estimates[name] for name in clusters}}
        if self.default_scheduler and not forecast.result.doubt:
            facts["assignment"] = {} if forecast.fails else forecast.result.assignments[0]
        return facts

    def facts_rest_on(self) -> Iterator[Ref]:
        yield Ref.every(CLUSTER)
        if self._only_deployment:
            yield Ref(DEPLOYMENT, self._only_deployment.template.id.key)
            yield from (Ref(CLUSTER, ("", name)) for name in sorted(self._only_deployment.attempt.available))

    def preview(self) -> str | None:
        if not self.default_scheduler:
            return f"the scheduler {quoted(self.spec.scheduler)} decides, which cannot be predicted"
        if not self.state.is_complete(*FLEET):
            return None
        return "; ".join(explanation.remarks(self.forecast, self.may_quote_clusters)) or None

    def explain(self) -> Iterator[Block]:
        if not self.default_scheduler:
            yield f"The scheduler {quoted(self.spec.scheduler)} decides. This is what the default one would do."
        if not self.state.is_complete(*FLEET):
            yield "Only the given Clusters, workloads and ResourceBindings are counted."
        yield from explanation.of_policy(self.forecast, self.request.verbose)


class OverrideReview(SelectingReview[OverridePolicy]):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.spec = self.obj.spec
        self.selectors = self.spec.resource_selectors
        self.affinities = self.spec.affinities()

    @lazy
    def steps(self) -> list[Step]:
        return [step for path, rule in self.spec.rules() for step in rule.steps(path)]

    @lazy
    def plane(self) -> ControlPlane:
        return ControlPlane(self.state, self.config, self.request.budget)

    @lazy
    def trial(self) -> OverrideTrial:
        return OverrideTrial(self.plane, self.key, self.spec)

    def explain(self) -> Iterator[Block]:
        for template, copies in self.trial.copies:
            yield explanation.copies_grid(template, copies)
        yield from (f"Left out: {gap.reason}." for gap in self.trial.gaps)
        if not self.trial.copies and not self.trial.gaps:
            yield "It selects no known object for any known cluster."


class ClusterReview(Review[Cluster]):
    @lazy
    def defaulted(self) -> bool:
        """Only a Cluster that is being created gets the default models. The audit's is already stored."""
        creating = self.request.operation == "CREATE" and self.request.origin != "audit"
        return creating and not self.obj.spec.resource_models

    @lazy
    def models(self) -> list[Model]:
        """The models as Karmada stores them."""
        return standardised(DEFAULT_MODELS if self.defaulted else self.obj.spec.resource_models)

    def explain(self) -> Iterator[Block]:
        if not self.models:
            yield "There are no resource models, so room is estimated from the cluster's totals."
            return
        rows = [
            (str(model.grade), each.name, str(each.min), "no limit" if str(each.max) == UNBOUNDED else str(each.max))
            for model in self.models
            for each in model.ranges
        ]
        title = "Default resource models" if self.defaulted else "Resource models"
        yield Grid(title, ("Grade", "Resource", "From", "Below"), rows)
