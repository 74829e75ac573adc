"""Where one workload will land, and what about that cannot be known."""

from msgspec import Struct

from policies.engine import lazy
from policies.karmada.bindings import Binding
from policies.karmada.division import Assignment, Division, UnpredictableError
from policies.karmada.scheduler import Scheduler
from policies.karmada.webster import tie_orders
from policies.karmada.workloads import Workload


class Outcome(Struct, frozen=True):
    # Every assignment that may result: one, two if a tie is open, or none if it fails or nothing can be said.
    assignments: tuple[Assignment, ...] = ()
    # What cannot be predicted, as a clause.
    doubt: str = ""


class Prediction:
    def __init__(self, scheduler: Scheduler, workload: Workload, binding: Binding) -> None:
        self.scheduler = scheduler
        self.workload = workload
        self.binding = binding
        self.attempts = scheduler.attempts(workload, binding)
        self.fails = self.attempts[-1].failure is not None
        # The one that schedules, or the first if none does.
        self.attempt = self.attempts[0 if self.fails else -1]

    @property
    def knows_term(self) -> bool:
        return not self.attempt.may_fail or self.attempt.term is self.scheduler.terms[-1]

    @lazy
    def outcome(self) -> Outcome:
        """Most rules need only the attempts, so the division waits until it is asked for."""
        selected, replicas = self.attempt.selected, self.workload.replicas
        if self.fails:
            return Outcome()
        if replicas is None:
            return Outcome(doubt="" if selected else "which of them the spread constraints select cannot be predicted")
        if replicas == 0 and self.workload.demanding:
            return Outcome(({},))
        if selected is None:
            return Outcome(doubt="which regions score best cannot be predicted")
        if replicas == 0:
            return Outcome((dict.fromkeys(sorted(selected), 0),))
        try:
            first, *rest = (self._division(order).divide(replicas, selected) for order in tie_orders(self.workload.uid))
        except UnpredictableError as error:
            return Outcome(doubt=str(error))
        if rest in ([], [first]):
            return Outcome((first,))
        return Outcome((first, *rest), "a tie falls by the Deployment's UID and cannot be predicted")

    @lazy
    def targets(self) -> list[str]:
        """The sorted clusters that get the workload or, where there is doubt, may get it."""
        if self.fails:
            return []
        if self.outcome.assignments:
            return sorted({name for assignment in self.outcome.assignments for name in assignment})
        return sorted(self.attempt.selected or self.attempt.estimates)

    def share(self, name: str) -> str:
        """A cluster's replicas, as `4` or, with an open tie, `3..4`. Empty if they are not known."""
        shares = sorted({assignment.get(name, 0) for assignment in self.outcome.assignments})
        return "..".join(map(str, shares))

    def available(self, name: str) -> int:
        """Room in an eligible cluster, counting what the workload already holds there."""
        return self.attempt.estimates[name] + self.binding.held.get(name, 0)

    def _division(self, descending: bool) -> Division:
        strategy = self.scheduler.placement.strategy
        return Division(
            strategy=strategy,
            estimates=self.attempt.estimates,
            static_weights=self.scheduler.static_weights if strategy == "Static" else {},
            tiers=self.attempt.tiers,
            binding=self.binding,
            descending=descending,
        )
