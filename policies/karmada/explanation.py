"""What `usher explain` shows for a policy."""

from collections.abc import Iterator
from operator import attrgetter

from policies.engine import Block, Grid
from policies.engine.text import counted, quoted
from policies.karmada import estimator, resources
from policies.karmada.clusters import Capacity, Member
from policies.karmada.forecast import Forecast
from policies.karmada.prediction import Prediction
from policies.karmada.preview import claims, summary
from policies.karmada.workloads import Workload

_SHOWN = 10


def explain(forecast: Forecast) -> Iterator[Block]:
    for prediction in forecast.predictions[:_SHOWN]:
        yield from _explain_one(prediction)
    if len(forecast.predictions) > _SHOWN:
        yield f"Not shown: {counted(len(forecast.predictions) - _SHOWN, 'more selected object')}."
    yield from (f"{claim}." for claim in claims(forecast))
    yield from (f"Left out: {gap.reason}." for gap in forecast.gaps)


def _explain_one(prediction: Prediction) -> Iterator[Block]:
    workload, attempt, scheduler = prediction.workload, prediction.attempt, prediction.scheduler
    yield f"{workload} ({_demand(workload)}; {scheduler.placement.strategy}): {summary(prediction)}"
    for tried in prediction.attempts:
        if tried.term.affinity_name:
            result = f"fails: {tried.failure.reason}" if tried.failure else "may fail" if tried.may_fail else "is used"
            yield f"The term {quoted(tried.term.affinity_name)} {result}."
    members = sorted(scheduler.members.values(), key=attrgetter("name"))
    if members:
        yield Grid("Clusters", ("Cluster", "Chosen", "Replicas", "Room", "Why not"), _verdicts(prediction, members))
    if attempt.eligible and workload.replicas is not None:
        rows = [
            (member.name, *row)
            for member in members
            if member.name in attempt.estimates
            for row in _capacity_rows(member.capacity, workload)
        ]
        yield Grid("Capacity by grade", ("Cluster", "Grade", "Free", "Nodes", "Per node", "Replicas"), rows)


def _demand(workload: Workload) -> str:
    if workload.replicas is None:
        return "replicas not known"
    requests = f"of {resources.show(workload.requests)}" if workload.requests else "without requests"
    return f"{counted(workload.replicas, 'replica')} {requests}"


def _verdicts(prediction: Prediction, members: list[Member]) -> list[tuple[str, ...]]:
    attempt, outcome = prediction.attempt, prediction.outcome
    refusals = prediction.scheduler.refusals(attempt.term, prediction.workload, prediction.binding, members)
    targets = set(prediction.targets)
    selected = set(attempt.selected or attempt.estimates)
    rows: list[tuple[str, ...]] = []
    for member in members:
        name = member.name
        if name in refusals:
            rows.append((name, "no", "", "", refusals[name]))
            continue
        room = "" if prediction.workload.replicas is None else str(prediction.available(name))
        if name not in targets:
            rows.append((name, "no", "", room, _passed_over(prediction, member, name in selected)))
        elif outcome.doubt and not (outcome.assignments and all(name in each for each in outcome.assignments)):
            rows.append((name, "maybe", prediction.share(name), room, outcome.doubt))
        else:
            rows.append((name, "yes", prediction.share(name), room, ""))
    return rows


def _passed_over(prediction: Prediction, member: Member, selected: bool) -> str:
    """Why a cluster that passes the filters gets nothing."""
    attempt, workload, scheduler = prediction.attempt, prediction.workload, prediction.scheduler
    static = scheduler.placement.strategy == "Static"
    if workload.replicas and not static and not prediction.available(member.name) and (selected or attempt.failure):
        return f"no room: {_shortage(member.capacity, workload)}"
    if attempt.failure:
        return attempt.failure.reason
    if not workload.replicas:
        return "there are no replicas to place"
    if not selected:
        return f"the spread constraints keep {counted(len(attempt.selected or ()), 'cluster')}, and it ranks lower"
    if static and member.name not in scheduler.static_weights and scheduler.weighs_any(attempt):
        return "no entry of staticWeightList matches it"
    if attempt.tiers[member.name]:
        return "it is in an overflow group, and the clusters before it have room"
    return f"other clusters take all of the {counted(workload.replicas, 'replica')}"


def _shortage(capacity: Capacity | None, workload: Workload) -> str:
    if capacity is None:
        return "it reports no resource summary"
    if not capacity.slots:
        return "0 pod slots are free, wants 1"
    if lacking := estimator.unmodelled(capacity, frozenset(name for name, _ in workload.requests)):
        return f"its resource models have no range for {', '.join(sorted(lacking))}"
    wanted = resources.show(workload.requests)
    if capacity.grades is None:
        return f"{_amounts(capacity.free, workload)} is free, wants {wanted}"
    populated = [free for free, nodes in zip(capacity.grades.minimums.values(), capacity.nodes, strict=True) if nodes]
    if not populated:
        return "no node has a grade"
    return f"its best nodes are sure of {_amounts(populated[-1], workload)}, wants {wanted}"


def _capacity_rows(capacity: Capacity | None, workload: Workload) -> Iterator[tuple[str, ...]]:
    """A row for each grade that has nodes, and one for the whole cluster."""
    total = str(estimator.estimate(capacity, workload))
    if capacity is None:
        yield "all", "no resource summary", "", "", total
        return
    free = counted(capacity.slots, "pod slot")
    if capacity.grades and workload.demanding:
        per_node = estimator.per_node(capacity.grades, workload.requests)
        for (grade, minimums), nodes, each in zip(
            capacity.grades.minimums.items(), capacity.nodes, per_node, strict=True
        ):
            if nodes:
                yield str(grade), _amounts(minimums, workload), str(nodes), str(each), str(nodes * each)
    elif workload.requests:
        free = f"{_amounts(capacity.free, workload)}, {free}"
    yield "all", free, "", "", total


def _amounts(free: dict[str, int], workload: Workload) -> str:
    return resources.show(tuple((name, free.get(name, 0)) for name, _ in workload.requests))
