"""Disruption budgets that do not do what they seem to."""

from policies.engine import Problem, Problems, Rules
from policies.karpenter.model.budgets import REASONS, ParsedBudget, permanent_limits, reasons_with_gaps
from policies.karpenter.model.cron import FIELD_COUNT
from policies.karpenter.review import PoolReview

RULES = Rules[PoolReview]()

_PATH = "spec.disruption.budgets"


@RULES.deny("nodeclass.budget-schedule", upstream="schema, for fewer than five words")
def budget_schedule(review: PoolReview) -> Problems:
    """The schedule of a NodePool's disruption budget does not parse, which stops all consolidation and drift."""
    for i, budget in enumerate(review.budgets):
        for fault in budget.schedule_faults:
            message = f"Karpenter cannot parse this, and would stop all consolidation and drift in the pool: {fault}"
            yield Problem(f"{_PATH}[{i}].schedule", message, fault, warn_only=_drops_extra_fields(review, i))


@RULES.warn("nodeclass.budget-gap")
def budget_gap(review: PoolReview) -> Problems:
    """Only scheduled budgets limit a reason for disruption, so outside their windows every node may go at once."""
    if not _are_all_valid(review):
        return
    reasons = reasons_with_gaps(review.budgets, review.request.budget)
    if reasons:
        which = "" if len(reasons) == len(REASONS) else f" for {' and '.join(reasons)}"
        message = (
            f"outside the scheduled windows no budget is active{which}, so every node may go at once: this list "
            'replaces the default of 10%; add a budget without a schedule, with nodes: "100%" if that is meant'
        )
        yield Problem(_PATH, message, reasons)


@RULES.warn("nodeclass.budget-shadowed")
def budget_shadowed(review: PoolReview) -> Problems:
    """A scheduled budget allows more than a permanent one, so its window never opens: the smallest budget wins."""
    if not _are_all_valid(review):
        return
    limits = {reason: permanent_limits(review.budgets, reason) for reason in REASONS}
    for i, budget in enumerate(review.budgets):
        smaller = [[limit for limit in limits[reason] if limit.is_below(budget.allowance)] for reason in budget.reasons]
        if budget.is_window and smaller and all(smaller):
            message = (
                f"the smallest active budget wins, so the permanent {smaller[0][0]} holds in this window too and "
                f"{budget.allowance} never applies; make {budget.allowance} permanent, and schedule the restriction"
            )
            yield Problem(f"{_PATH}[{i}]", message, budget.written)


@RULES.warn("nodeclass.budget-inert")
def budget_inert(review: PoolReview) -> Problems:
    """A disruption budget has no reasons, a duration of zero, or a schedule that never fires."""
    for i, budget in enumerate(review.budgets):
        oddity = _oddity(budget) if budget.is_valid else None
        if oddity:
            name, message = oddity
            yield Problem(f"{_PATH}[{i}].{name}", message, budget.written)


def _drops_extra_fields(review: PoolReview, position: int) -> bool:
    """Whether an update only takes the seconds or the year off a schedule. Too many fields hid its other faults."""
    stored = review.old.spec.disruption.budgets if review.old else ()
    if position >= len(stored):
        return False
    old = (stored[position].schedule or "").split()
    new = (review.budgets[position].written.schedule or "").split()
    return len(old) > len(new) == FIELD_COUNT and new in (old[:FIELD_COUNT], old[1 : FIELD_COUNT + 1])


def _are_all_valid(review: PoolReview) -> bool:
    """The budgets are compared with each other only if none of them is refused."""
    return all(budget.is_valid for budget in review.budgets)


def _oddity(budget: ParsedBudget) -> tuple[str, str] | None:
    """The field that keeps a budget from working as it seems to, and what to say of it."""
    if budget.written.reasons == ():
        return "reasons", "an empty list means no reason, so this budget limits nothing; remove it to mean all"
    if budget.never_fires:
        return "schedule", "this never fires, and Karpenter then keeps the budget active always; correct the date"
    if budget.schedule and not budget.minutes:
        return "duration", "a window of no length is never active, so this budget limits nothing; give its length"
    return None
