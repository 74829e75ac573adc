"""What `usher explain` shows for a policy and for an object that is propagated, and what a preview adds."""

from collections.abc import Iterator, Sequence

from policies.engine import Block, Grid
from policies.engine.text import counted, listed, printable, quoted
from policies.engine.views import Document
from policies.karmada.forecast import ObjectForecast, PolicyForecast
from policies.karmada.kinds import policy_id
from policies.karmada.model import estimator, resources
from policies.karmada.model.members import Capacity, Member
from policies.karmada.model.overriding import MemberCopy
from policies.karmada.model.templates import Demand, Template
from policies.karmada.views.placement import BY_CAPACITY

_OBJECTS_SHOWN = 10
_CLUSTERS_SHOWN = 8


def remarks(forecast: PolicyForecast, may_quote: bool) -> Iterator[str]:
    """What the predictions do not say: where objects would go that are not there yet, and which go to others."""
    if not forecast.taken and forecast.objects:
        yield _summary(forecast.objects[0], may_quote)
    yield from _withheld(forecast)


def of_policy(forecast: PolicyForecast, verbose: bool) -> Iterator[Block]:
    shown = forecast.objects if verbose else forecast.objects[:_OBJECTS_SHOWN]
    for each in shown:
        yield from of_object(each)
    if len(forecast.objects) > len(shown):
        yield f"Not shown without --verbose: {counted(len(forecast.objects) - len(shown), 'more selected object')}."
    yield from (f"{remark}." for remark in _withheld(forecast))


def of_object(forecast: ObjectForecast) -> Iterator[Block]:
    scheduler, attempt, demand = forecast.scheduler, forecast.attempt, forecast.demand
    yield printable(f"{forecast.template}: {_size(forecast.binding.demand)}; {scheduler.placement.strategy}.")
    for tried in forecast.attempts:
        if tried.term.affinity_name:
            result = f"fails: {tried.failure.reason.full}" if tried.failure else "can be used"
            yield f"The term {quoted(tried.term.affinity_name)} {result}."
    if forecast.fails and attempt.available and forecast.binding.held:
        yield f"Scheduling fails, so it stays as it is on {listed(sorted(forecast.binding.held), _CLUSTERS_SHOWN)}."
    members = scheduler.fleet.in_order()
    if members:
        rows = sorted(_cluster_rows(forecast, members), key=lambda row: row[1] == "no")
        yield _without_empty_columns("Clusters", ("Cluster", "Chosen", "Replicas", "Room", "Why not"), rows)
    if attempt.available and demand.replicas:
        rows = [
            (member.name, *row)
            for member in members
            if member.name in attempt.available
            for row in _capacity_rows(member.capacity, demand)
        ]
        columns = ("Cluster", "Grade", "Free", "Nodes", "Per node", "More replicas")
        yield _without_empty_columns("Free capacity", columns, rows)


def reasons(forecast: ObjectForecast) -> dict[str, str]:
    """Why each cluster that does not get the object is left out."""
    rows = _cluster_rows(forecast, forecast.scheduler.fleet.in_order())
    return {name: reason for name, chosen, _, _, reason in rows if chosen == "no"}


def copies_grid(template: Template, copies: Sequence[MemberCopy]) -> Grid:
    rows = [
        (listed(copy.clusters, _CLUSTERS_SHOWN), *map(printable, row)) for copy in copies for row in _copy_rows(copy)
    ]
    return Grid(printable(f"Overrides of {template}"), ("Clusters", "Difference", "By"), rows)


def _without_empty_columns(title: str, columns: Sequence[str], rows: Sequence[Sequence[str]]) -> Grid:
    used = [index for index in range(len(columns)) if any(row[index] for row in rows)]
    return Grid(title, [columns[index] for index in used], [tuple(row[index] for index in used) for row in rows])


def _summary(forecast: ObjectForecast, may_quote: bool) -> str:
    """`3 of 12 clusters: a, b, c`, for an object of which only the kind is known."""
    failure = forecast.attempt.failure
    names = sorted(forecast.attempt.available) if forecast.result.doubt else forecast.targets
    share = f"{len(names)} of {counted(len(forecast.scheduler.fleet.members), 'cluster')}"
    if failure:
        return f"{share}; {failure.reason.text(may_quote)}"
    return f"{'among ' if forecast.result.doubt else ''}{share}: {listed(names, _CLUSTERS_SHOWN)}"


def _withheld(forecast: PolicyForecast) -> Iterator[str]:
    if not forecast.withheld:
        return
    first = forecast.withheld[min(forecast.withheld)]
    claim = first.template.claim
    fate = f"is claimed by {policy_id(claim)}" if claim else f"goes to {first.rival.policy if first.rival else ''}"
    others = f" (likewise {counted(len(forecast.withheld) - 1, 'other object')})" if len(forecast.withheld) > 1 else ""
    yield printable(f"{first.template} {fate}{others}")


def _size(demand: Demand | None) -> str:
    if demand is None:
        return "its replicas are not known"
    if not demand.is_workload:
        return "a whole copy for each selected cluster"
    requests = f"of {resources.show(demand.requests)}" if demand.requests else "without requests"
    return f"{counted(demand.replicas, 'replica')} {requests}"


def _cluster_rows(forecast: ObjectForecast, members: list[Member]) -> Iterator[tuple[str, ...]]:
    attempt, result = forecast.attempt, forecast.result
    refusals = forecast.scheduler.refusals(attempt.term, forecast.binding, members)
    targets, selected = set(forecast.targets), set(attempt.selected)
    for member in members:
        name = member.name
        room = str(attempt.available[name]) if forecast.demand.replicas and name in attempt.available else ""
        if name not in targets:
            reason = refusals[name].full if name in refusals else _passed_over(forecast, member, name in selected)
            yield name, "no", "", room, printable(reason)
            continue
        shares = sorted({assignment.get(name, 0) for assignment in result.assignments})
        share = "..".join(map(str, shares)) if forecast.binding.demand else ""
        is_in_both = len(result.assignments) > 1 and all(name in each for each in result.assignments)
        if name in refusals:
            yield name, "yes", share, room, printable(f"only until the next scheduling: {refusals[name].full}")
        elif result.doubt and not is_in_both:
            yield name, "maybe", share, room, result.doubt
        else:
            yield name, "yes", share, room, ""


def _passed_over(forecast: ObjectForecast, member: Member, is_selected: bool) -> str:
    """Why a cluster that passes the filters gets nothing."""
    attempt, demand, scheduler = forecast.attempt, forecast.demand, forecast.scheduler
    strategy = scheduler.placement.strategy
    is_full = demand.replicas and not attempt.available[member.name]
    if is_full and strategy in BY_CAPACITY and (is_selected or attempt.failure):
        return f"no room: {_shortage(member.capacity, demand)}"
    if attempt.failure:
        return attempt.failure.reason.full
    if not is_selected:
        return f"the spread constraints keep {counted(len(attempt.selected), 'cluster')}, and it ranks lower"
    if demand.is_workload and not demand.replicas:
        return "there are no replicas to place"
    is_unweighted = member.name not in scheduler.static_weights and scheduler.weighs_any(attempt)
    if strategy == "Static" and demand.is_workload and is_unweighted:
        return "no entry of staticWeightList matches it"
    if member.name in attempt.tiers:
        return "it is in an overflow group, and the clusters before it have room"
    if not forecast.is_rescheduled:
        return "it passes the filters, but the scheduler has had no reason to move anything there"
    return f"other clusters take all of the {counted(demand.replicas, 'replica')}"


def _shortage(capacity: Capacity | None, demand: Demand) -> str:
    if capacity is None:
        return "it reports no resource summary"
    if not capacity.slots:
        return "0 pod slots are free, wants 1"
    lacking = estimator.unmodelled(capacity, frozenset(name for name, _ in demand.requests))
    if lacking:
        return f"its resource models have no range for {', '.join(sorted(lacking))}"
    wanted = resources.show(demand.requests)
    if capacity.grades is None:
        return f"{_amounts(capacity.free, demand)} is free, wants {wanted}"
    populated = [free for free, nodes in zip(capacity.grades.minimums.values(), capacity.nodes, strict=True) if nodes]
    if not populated:
        return "no node has a grade"
    return f"its best nodes are sure of {_amounts(populated[-1], demand)}, wants {wanted}"


def _capacity_rows(capacity: Capacity | None, demand: Demand) -> Iterator[tuple[str, ...]]:
    """A row for each grade that has nodes, and one for the whole cluster."""
    total = str(estimator.estimate(capacity, demand))
    if capacity is None:
        yield "", "no resource summary", "", "", total
        return
    free = counted(capacity.slots, "pod slot")
    if capacity.grades and demand.has_requirements:
        per_node = estimator.per_node(capacity.grades, demand.requests)
        grades = zip(capacity.grades.minimums.items(), capacity.nodes, per_node, strict=True)
        for (grade, minimums), nodes, each in grades:
            if nodes:
                yield str(grade), _amounts(minimums, demand), str(nodes), str(each), str(nodes * each)
        yield "all", free, "", "", total
    else:
        yield "", f"{_amounts(capacity.free, demand)}, {free}" if demand.requests else free, "", "", total


def _amounts(free: dict[str, int], demand: Demand) -> str:
    return resources.show(tuple((name, free.get(name, 0)) for name, _ in demand.requests))


def _copy_rows(copy: MemberCopy) -> Iterator[tuple[str, str]]:
    failure = copy.failure
    if failure and failure.is_certain:
        yield f"no Work is written: {failure.error}", str(failure.policy)
        return
    differences = [
        (difference, str(step.policy)) for step in copy.steps for difference in _differences(step.before, step.after)
    ]
    yield from differences
    if failure:
        yield f"the rest depends on the API server's defaults: {failure.error} in the manifest", str(failure.policy)
    elif not differences:
        yield "none", ""


def _differences(before: Document, after: Document) -> Iterator[str]:
    import jsonpatch

    for operation in sorted(jsonpatch.make_patch(before, after), key=lambda each: each["path"]):
        path, value = operation["path"], operation.get("value")
        # Any other value could be a credential.
        is_harmless = path.endswith(("/image", "/replicas")) or path.startswith("/metadata/labels/")
        if operation["op"] == "remove":
            yield f"{path} is removed"
        elif is_harmless and isinstance(value, str | int):
            yield f"{path} is {quoted(value)}"
        else:
            yield f"{path} is {'added' if operation['op'] == 'add' else 'changed'}"
