"""One policy against the control plane as it stands: which objects it gets, and where the scheduler puts each.

Rules, facts and explanations read this. What a change moves, and when, is worked out in `predictor.py`.
"""

from collections.abc import Iterator
from typing import NamedTuple

from policies.engine import ObjectId, Unchecked, lazy
from policies.engine.budget import OverBudgetError
from policies.engine.text import counted
from policies.karmada.control_plane import ControlPlane
from policies.karmada.model.bindings import Assignment, Binding, refreshed
from policies.karmada.model.claims import Bid, Claimant
from policies.karmada.model.rescheduling import deciding, needs_scheduling
from policies.karmada.model.scheduler import Scheduler
from policies.karmada.model.selectors import (
    is_usable,
    matching_cost,
    never_claims,
)
from policies.karmada.model.templates import NO_DEMAND, Template, unseen
from policies.karmada.model.webster import tie_orders
from policies.karmada.settings import PREEMPTION

UID_TIE = "a tie falls by the object's UID, which a manifest lacks"

# The rest of a request's budget is left for the rules that read the forecast, and for the guard.
_SHARE_OF_BUDGET = 0.3
# The searches that rules make stop here, so that the guard still has some of the budget.
SHARE_BEFORE_THE_GUARD = 0.6


class Possibilities(NamedTuple):
    # Every assignment that may result: one, two if a tie is open, or none if scheduling fails.
    assignments: tuple[Assignment, ...] = ()
    doubt: str = ""


class ObjectForecast:
    """One object under one placement. With `as_is`, its binding is taken as final."""

    def __init__(self, scheduler: Scheduler, template: Template, binding: Binding, *, as_is: bool = False) -> None:
        self.scheduler = scheduler
        self.template = template
        self.binding = binding
        self.demand = binding.demand or NO_DEMAND
        # The attempts are those of the next scheduling, which the scheduler may see no reason to start.
        self.attempts = scheduler.attempts(binding)
        self.attempt = deciding(self.attempts)
        self.is_rescheduled = not as_is and needs_scheduling(binding, scheduler.fleet)
        self.fails = self.is_rescheduled and self.attempt.failure is not None

    @lazy
    def result(self) -> Possibilities:
        """Most rules need only the attempts, so the division waits until it is asked for."""
        if not self.is_rescheduled:
            return Possibilities((dict(sorted(self.binding.held.items())),))
        if self.fails:
            return Possibilities()
        ties = tie_orders(self.binding.uid) if self.scheduler.placement.strategy != "Duplicated" else (False,)
        first, *rest = (self.scheduler.assign(self.attempt, self.binding, descending) for descending in ties)
        if all(other.replicas == first.replicas for other in rest):
            return Possibilities((first.replicas,), first.doubt)
        return Possibilities((first.replicas, rest[0].replicas), first.doubt or UID_TIE)

    @lazy
    def targets(self) -> list[str]:
        """The sorted clusters that get the object or, where there is doubt, may get it."""
        return sorted({name for assignment in self.result.assignments for name in assignment})

    @property
    def clusters(self) -> set[str]:
        """Where it will run. After a failure it stays where it is, unless no cluster passes the filters."""
        return set(self.binding.held if self.fails and self.attempt.available else self.targets)


class Withheld(NamedTuple):
    """An object that the policy matches and does not get."""

    selector: int
    template: Template
    bid: Bid
    # The policy that has claimed the object or that wins it. None if that one is not in the state.
    rival: Bid | None


class PolicyForecast:
    def __init__(self, plane: ControlPlane, policy: Claimant) -> None:
        self.plane = plane
        self.policy = policy
        self.taken: dict[ObjectId, Template] = {}
        self.withheld: dict[ObjectId, Withheld] = {}
        # By the index of each selector that matches no known object, a stand-in for what it would match.
        self.unmatched: dict[int, Template] = {}
        self._is_partial = False
        try:
            self._select()
        except OverBudgetError:
            self._is_partial = True

    @lazy
    def objects(self) -> list[ObjectForecast]:
        """Workloads come first, then the other objects, and then the stand-ins."""
        taken = sorted(self.taken.values(), key=lambda each: (each.demand == NO_DEMAND, each.id))
        forecasts: list[ObjectForecast] = []
        try:
            for template in (*taken, *self.unmatched.values()):
                if forecasts:
                    self.plane.stop_at(_SHARE_OF_BUDGET)
                forecasts.append(self.of(template, self.policy))
        except OverBudgetError:
            pass
        return forecasts

    @property
    def gaps(self) -> Iterator[Unchecked]:
        """What was left out to keep the review short."""
        if self._is_partial:
            yield Unchecked("the resource selectors would take too long at admission")
        left_out = len(self.taken) + len(self.unmatched) - len(self.objects)
        if left_out:
            yield Unchecked(f"predicting {counted(left_out, 'more object')} would take too long at admission")

    @property
    def is_complete(self) -> bool:
        return next(self.gaps, None) is None

    def of(self, template: Template, policy: Claimant) -> ObjectForecast:
        """The forecast for an object once that policy has refreshed its binding."""
        binding = refreshed(self.plane.binding(template.id), template, policy.key, policy.spec)
        self.plane.budget.spend(600 + 4 * len(binding.held))
        return ObjectForecast(self.plane.scheduler(policy.spec.placement), template, binding)

    def _select(self) -> None:
        plane, policy = self.plane, self.policy
        for index, selector in enumerate(policy.spec.resource_selectors):
            self.plane.stop_at(_SHARE_OF_BUDGET)
            plane.budget.spend(5 * matching_cost(selector.label_selector))
            # Other rules report a selector that is broken in itself, or that can never claim.
            if not is_usable(selector, policy.key[0]) or never_claims(selector, plane.state.tables):
                continue
            templates = plane.selected_by(selector)
            if not templates:
                identity = ObjectId(selector.group, selector.kind, selector.namespace, selector.name)
                self.unmatched[index] = unseen(identity, selector.api_version)
            for template in templates:
                self.plane.stop_at(_SHARE_OF_BUDGET)
                self._take_or_withhold(index, template)
        # An object whose labels are not known is taken to match as long as the policy has a label selector for it.
        for binding in plane.bindings.claimed_by(policy.key):
            plane.stop_at(_SHARE_OF_BUDGET)
            plane.budget.spend(20)
            if binding.subject not in self.taken and policy.selectors.by_labels(binding.template):
                known = plane.template(binding.subject)
                if known and known.labels is None:
                    self.taken[known.id] = known

    def _take_or_withhold(self, index: int, template: Template) -> None:
        """Decide whether the policy gets an object that it matches."""
        if template.id in self.taken or template.id in self.withheld:
            return
        plane, policy = self.plane, self.policy
        plane.budget.spend(40)
        if template.claim == policy.key:
            self.taken[template.id] = template
            return
        bid = plane.bid(policy, template)
        if template.claim is None:
            rival: Bid | None = plane.bids(template)[0]
            gets_it = rival is not None and rival.policy is policy
        else:
            holder = plane.policy(template.claim)
            rival = plane.bid(holder, template) if holder else None
            gets_it = holder is not None and bid.preempts(holder) and plane.settings.is_on(PREEMPTION)
        if gets_it:
            self.taken[template.id] = template
        else:
            self.withheld[template.id] = Withheld(index, template, bid, rival)
