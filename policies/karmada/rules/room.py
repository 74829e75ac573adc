"""Rules about room for a workload's replicas. Replicas that it already holds count as room."""

from collections.abc import Iterator

from policies.engine import Problem, Rules, Unchecked
from policies.engine.text import counted, quoted
from policies.karmada.forecast import ObjectForecast
from policies.karmada.model import estimator
from policies.karmada.model.scheduler import NoRoom
from policies.karmada.review import PropagationReview
from policies.karmada.rules.fleet import has_fleet
from policies.karmada.tables import FLEET
from policies.karmada.views.placement import BY_CAPACITY, PLACEMENT

RULES = Rules[PropagationReview](when=has_fleet)

Findings = Iterator[Problem | Unchecked]


@RULES.warn("karmada.no-room", needs=FLEET)
def no_room(review: PropagationReview) -> Findings:
    """The selected clusters together have room for fewer replicas than a workload has, so scheduling fails."""
    for forecast in review.placed:
        short = [each.failure for each in forecast.attempts if isinstance(each.failure, NoRoom)]
        if not (forecast.fails and short):
            continue
        best = max(short, key=lambda failure: failure.room)
        # Where the room is there and only the models hide it, the rule about the models says so.
        hidden = sum(_room_by_totals(forecast, name) for name in _unmodelled(review, forecast))
        if best.room + hidden < best.replicas:
            reason = best.reason.text(review.may_quote_clusters)
            message = f"{reason} of {forecast.template}, so scheduling fails; allow more clusters or ask for less"
            yield Problem(PLACEMENT, message)
    yield from review.gaps()


@RULES.warn("karmada.unmodelled-resource", needs=FLEET)
def unmodelled_resources(review: PropagationReview) -> Findings:
    """Under `dynamicWeight` or `Aggregated`, a workload requests a resource that a cluster's models lack. Since v1.18
    Karmada then sees no room there, however much is free."""
    for forecast in review.placed:
        lacking = _unmodelled(review, forecast)
        if not lacking or _holds_enough(forecast):
            continue
        clusters = review.listed(sorted(lacking), 3)
        fails = ", and scheduling fails" if forecast.fails else ""
        if review.may_quote_clusters:
            message = (
                f"{forecast.template} requests {quoted(min(lacking[min(lacking)]))}, which the resource models of "
                f"{clusters} lack, so since v1.18 Karmada sees no room there{fails}; add it to the models or empty them"
            )
        else:
            message = (
                f"Karmada sees no room for {forecast.template} in {clusters}{fails}; "
                "ask the fleet's owner whether their resource models cover all that it requests"
            )
        yield Problem(PLACEMENT, message)
    yield from review.gaps()


def _unmodelled(review: PropagationReview, forecast: ObjectForecast) -> dict[str, frozenset[str]]:
    """The eligible clusters whose models lack some of the requested resources, each with those."""
    demand, members = forecast.demand, forecast.scheduler.fleet.members
    if review.placement.strategy not in BY_CAPACITY or not (demand.replicas and demand.requests):
        return {}
    wanted = frozenset(name for name, _ in demand.requests)
    estimates, held = forecast.scheduler.fleet.estimates(demand), forecast.binding.held
    # A lacking resource means an estimate of 0, which spares looking at most clusters.
    suspect = [each.available for each in forecast.attempts if held or not all(each.available.values())]
    full = [name for available in suspect for name in available if not estimates[name]]
    review.request.budget.spend(10 * len(full))
    lacking = {name: estimator.unmodelled(members[name].capacity, wanted) for name in full}
    return {name: names for name, names in lacking.items() if names}


def _holds_enough(forecast: ObjectForecast) -> bool:
    """Whether the workload already runs all that it is to run, so that estimates do not matter."""
    held, assignments = forecast.binding.held, forecast.result.assignments
    return not forecast.fails and all(n <= held.get(name, 0) for each in assignments for name, n in each.items())


@RULES.warn("karmada.share-exceeds-room", needs=FLEET)
def share_exceeds_room(review: PropagationReview) -> Findings:
    """Under `Duplicated` or static weights, which ignore capacity, a cluster gets more replicas than fit in its free
    resources."""
    for forecast in review.placed if review.placement.strategy not in BY_CAPACITY else ():
        overfull = _overfull(review, forecast)
        if not overfull:
            continue
        if review.may_quote_clusters:
            shares = [f"{name} gets {n} with room for {_room(forecast, name)}" for name, n in overfull.items()]
        else:
            shares = [f"{name} has too little room for {counted(n, 'replica')}" for name, n in overfull.items()]
        message = (
            f"pods of {forecast.template} will stay pending: {review.listed(shares, 2)}; {_advice(review, forecast)}"
        )
        yield Problem(PLACEMENT, message)
    yield from review.gaps()


def _overfull(review: PropagationReview, forecast: ObjectForecast) -> dict[str, int]:
    """Clusters with their shares, if there are such clusters however an open tie falls."""
    if not forecast.demand.replicas:
        return {}
    held, overfull = forecast.binding.held, []
    for assignment in forecast.result.assignments:
        review.request.budget.spend(20 * len(assignment))
        growing = {name: share for name, share in assignment.items() if share > held.get(name, 0)}
        overfull.append({name: share for name, share in growing.items() if share > _room(forecast, name)})
    return overfull[0] if overfull and all(overfull) else {}


def _room(forecast: ObjectForecast, name: str) -> int:
    return _room_by_totals(forecast, name) + forecast.binding.held.get(name, 0)


def _room_by_totals(forecast: ObjectForecast, name: str) -> int:
    return estimator.estimate_from_totals(forecast.scheduler.fleet.members[name].capacity, forecast.demand)


def _advice(review: PropagationReview, forecast: ObjectForecast) -> str:
    """`dynamicWeight` reads the resource models, so it is advised only if scheduling with it would succeed."""
    if review.placement.strategy == "Duplicated":
        # Dividing would change how many replicas run in all, which is not what the author asked for.
        return "ask for fewer replicas or choose other clusters"
    if not review.placement.spread_constraints and review.schedules_by_room(forecast):
        return "use dynamicWeight, or ask for fewer replicas"
    return "ask for fewer replicas, or choose other clusters or weights"
