"""When a pool's disruption budgets are active and what they allow, following Karpenter's `pkg/apis/v1/nodepool.go`.

For each reason the smallest active budget wins, and while none is active there is no limit.
"""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from policies.engine.budget import Budget
from policies.karpenter.model.cron import WHOLE_WEEK, Schedule, parse_schedule
from policies.karpenter.views import DisruptionBudget, PoolSpec
from policies.kube import quantity
from policies.kube.golang import SECOND, parse_duration

DRIFTED = "Drifted"
REASONS = (DRIFTED, "Empty", "Underutilized")

_STEPS_PER_BUDGET = 300
_STEPS_PER_SCHEDULE_CHARACTER = 40
# Finding the last firing can take a look at each day of four years.
_STEPS_PER_WEEK = 30_000
_MOST_WINDOWS_NAMED = 3

_allowance = re.compile(r"([0-9]{1,18})(%?)").fullmatch


class Allowance(NamedTuple):
    amount: int
    is_percentage: bool

    def is_below(self, other: "Allowance") -> bool:
        """Whether it is the smaller one in a pool of any size."""
        return self.amount < other.amount and (self.amount == 0 or self.is_percentage == other.is_percentage)

    def __str__(self) -> str:
        return f"{self.amount}%" if self.is_percentage else str(self.amount)


class ParsedBudget:
    def __init__(self, written: DisruptionBudget) -> None:
        self.written = written
        self.reasons = [reason for reason in REASONS if written.reasons is None or reason in written.reasons]
        schedule = None if written.schedule is None else parse_schedule(written.schedule)
        self.schedule = schedule if isinstance(schedule, Schedule) else None
        self.schedule_faults = schedule if isinstance(schedule, list) else []
        nodes = _allowance(written.nodes)
        self.allowance = Allowance(int(nodes[1]), bool(nodes[2])) if nodes else Allowance(0, False)
        duration = parse_duration(written.duration or "")
        self.minutes = max(0, duration or 0) // (60 * SECOND)
        # If this is false, the schema or the rule on schedules refuses the budget.
        self.is_valid = bool(nodes) and not self.schedule_faults and (schedule is None) == (duration is None)
        self.never_fires = self.schedule is not None and not self.schedule.ever_fires()

    @property
    def is_permanent(self) -> bool:
        """Karpenter takes a schedule without a next firing for one that is active."""
        return self.written.schedule is None or self.never_fires

    @property
    def is_window(self) -> bool:
        """Whether it is active at some times, by its schedule."""
        return not self.is_permanent and self.minutes > 0


def parse_budgets(budgets: Sequence[DisruptionBudget], work: Budget) -> list[ParsedBudget]:
    characters = sum(len(budget.schedule or "") for budget in budgets)
    work.spend(len(budgets) * _STEPS_PER_BUDGET + characters * _STEPS_PER_SCHEDULE_CHARACTER)
    return [ParsedBudget(budget) for budget in budgets]


def reasons_with_gaps(budgets: Sequence[ParsedBudget], work: Budget) -> list[str]:
    """The reasons that windows limit at some times, and nothing limits at others."""
    covered = {reason for budget in budgets if budget.is_permanent for reason in budget.reasons}
    active: dict[str, int] = {}
    for budget in budgets:
        if budget.schedule and budget.is_window and not covered.issuperset(budget.reasons):
            work.spend(_STEPS_PER_WEEK)
            minutes = budget.schedule.active_minutes(budget.minutes)
            for reason in set(budget.reasons) - covered:
                active[reason] = active.get(reason, 0) | minutes
    return [reason for reason in REASONS if active.get(reason, WHOLE_WEEK) != WHOLE_WEEK]


def permanent_limits(budgets: Iterable[ParsedBudget], reason: str) -> list[Allowance]:
    """The smallest permanent percentage and the smallest permanent count, in that order, as far as there are any."""
    allowances = [budget.allowance for budget in budgets if budget.is_permanent and reason in budget.reasons]
    by_unit = ([each for each in allowances if each.is_percentage == unit] for unit in (True, False))
    return [min(of_unit) for of_unit in by_unit if of_unit]


class ReplacementPace(NamedTuple):
    """How fast drifted nodes are replaced, at most."""

    text: str
    # No node is replaced until somebody changes something.
    is_held: bool = False

    @property
    def clause(self) -> str:
        """The text as it follows "are replaced"."""
        return f"but {self.text}" if self.is_held else self.text


def pace_of(
    spec: PoolSpec, work: Budget, *, class_fault: str = "", is_of_inference_set: bool = False
) -> ReplacementPace:
    """`class_fault` says why the pool's class can launch nothing, if that is so."""
    budgets = parse_budgets(spec.disruption.budgets, work)
    if any(budget.schedule_faults for budget in budgets):
        return ReplacementPace("never: the budget is 0, because a schedule does not parse", is_held=True)
    limits = permanent_limits(budgets, DRIFTED)
    if any(limit.amount == 0 for limit in limits):
        if is_of_inference_set:
            return ReplacementPace("when KAITO gets to this pool: the budget is 0 until then")
        return ReplacementPace("never: the budget is 0", is_held=True)
    obstacle = class_fault or _lack_of_room(spec)
    if obstacle:
        return ReplacementPace(f"{obstacle}, so not until that is fixed", is_held=True)
    windows = [
        budget
        for budget in budgets
        if budget.is_window and DRIFTED in budget.reasons
        if not any(limit.is_below(budget.allowance) for limit in limits)
    ]
    clauses = list(map(_window_pace, windows[:_MOST_WINDOWS_NAMED]))
    if limits or not windows or DRIFTED in reasons_with_gaps(windows, work):
        clauses.insert(0, _permanent_pace(limits))
    if len(windows) > _MOST_WINDOWS_NAMED:
        clauses.append(f"and {len(windows) - _MOST_WINDOWS_NAMED} more by schedule")
    return ReplacementPace(", ".join(clauses))


def _lack_of_room(spec: PoolSpec) -> str:
    """A static pool launches a node's replacement first, which its limit must leave room for."""
    written = spec.limits.get("nodes")
    limit = quantity.parse(written) if isinstance(written, str | int) else None
    if spec.replicas is not None and limit is not None and limit <= spec.replicas * quantity.UNIT:
        return "limits.nodes is not above replicas"
    return ""


def _permanent_pace(limits: Sequence[Allowance]) -> str:
    if not limits:
        return "no budget limits it"
    return f"{limits[0]} at a time" if len(limits) == 1 else f"{limits[0]}, at most {limits[1]}, at a time"


def _window_pace(budget: ParsedBudget) -> str:
    limit = f"at most {budget.allowance}" if budget.allowance.amount else "paused"
    schedule = " ".join((budget.written.schedule or "").split())
    return f"{limit} for {budget.written.duration} from `{schedule[:80]}`"
