"""The tables of `usher explain`: for a placement, an override, a run, a cluster, and an object that is placed."""

from collections.abc import Iterator, Sequence

from policies.engine import Block, Grid, Key, ObjectId
from policies.engine.text import counted, listed, printable
from policies.fleet.hub import Hub, version_of
from policies.fleet.kinds import PLACEMENT_KINDS
from policies.fleet.model.copies import alike_clusters, as_placed, first_failure
from policies.fleet.model.filters import clipped
from policies.fleet.model.members import Member
from policies.fleet.model.overrides import ParsedOverride, ParsedRule, clusters_by_rule
from policies.fleet.model.placements import PlacementRow
from policies.fleet.model.scheduler import PlacementSchedule, Scheduler
from policies.fleet.views import PICK_FIXED, PICK_N, Stage

PARTLY_KNOWN = "The fleet may have more MemberClusters than are known here; pass --state or --cluster."


def why_placed(scheduler: Scheduler, name: str) -> str:
    """What is worth saying about a cluster that holds the placement. Mostly that is nothing."""
    member = scheduler.fleet.by_name.get(name)
    if member is None:
        return "no such MemberCluster is known"
    reason = scheduler.why_not(member)
    if reason:
        return f"only until the next policy edit: {reason.full}"
    return "" if member.is_healthy else "unhealthy: a new policy skips it once that has lasted 5 minutes"


def exclusions(scheduler: Scheduler, schedule: PlacementSchedule) -> dict[str, str]:
    """Why each other cluster does not hold the placement."""
    others = (member for member in scheduler.fleet.members if member.name not in schedule.picks)
    reasons = {member.name: _why_not_placed(scheduler, schedule, member) for member in others}
    if scheduler.policy.type == PICK_FIXED:
        unknown = set(scheduler.policy.cluster_names or ()).difference(scheduler.fleet.by_name, schedule.picks)
        reasons |= dict.fromkeys(unknown, "no such MemberCluster is known")
    return reasons


def of_placement(scheduler: Scheduler, schedule: PlacementSchedule) -> Grid:
    """One row for each cluster, the chosen ones first."""
    ranks = scheduler.policy.type == PICK_N and not schedule.obstacle
    scores = schedule.scores or {}
    rows = []
    for number, name in enumerate(schedule.picks if ranks else sorted(schedule.picks), 1):
        # A cluster that is only kept has its score from the time when it was picked.
        ranking = [str(number) if name in scores else "kept", str(schedule.picks[name].affinity_score)]
        rows.append([name, "yes", *(ranking if ranks else ()), why_placed(scheduler, name)])
    for name, reason in sorted(exclusions(scheduler, schedule).items()):
        rows.append([name, "no", *(["", str(scores.get(name, ""))] if ranks else ()), reason])
    return _grid("Clusters", ["Cluster", "Chosen", *(["Pick", "Score"] if ranks else ()), "Reason"], rows)


def of_override(hub: Hub, override: ParsedOverride) -> Grid:
    acting: dict[str, list[str]] = {name: [] for name in sorted(hub.fleet.by_name)}
    for rule, members in clusters_by_rule(override.rules, hub.fleet.members, hub.budget):
        for member in members:
            acting[member.name].append(f"{rule.index} ({'Delete' if rule.written.deletes else 'JSONPatch'})")
    rows = [(name, ", ".join(rules) or "none") for name, rules in acting.items()]
    return _grid("Clusters", ("Cluster", "Rules that apply"), rows)


def of_stages(stages: Sequence[Stage], clusters: Sequence[Sequence[str]]) -> Grid:
    rows = [(stage.name, ", ".join(names) or "none") for stage, names in zip(stages, clusters, strict=False)]
    return _grid("Stages", ("Stage", "Clusters, in order"), rows)


def of_member(hub: Hub, name: str) -> Iterator[Block]:
    """The engine adds the placements that are on the cluster."""
    member = hub.fleet.by_name.get(name)
    if member is None:
        return
    obstacle = hub.fleet.why_ineligible(member)
    yield f"It gets no new placement: {obstacle}." if obstacle else "It is eligible for new placements."
    rows = []
    for key, placement in sorted(hub.placements(), key=lambda each: each[0]):
        schedule = hub.schedule(key, placement)
        if name not in schedule.picks:
            reason = _why_not_placed(hub.scheduler(placement.spec, key[0]), schedule, member)
            rows.append((str(PLACEMENT_KINDS.ref(key)), reason))
    if rows:
        yield _grid("What does not reach it", ("Object", "Why"), rows)


def of_carried_object(hub: Hub, identity: ObjectId, key: Key, placement: PlacementRow) -> Grid:
    """Where one placement takes an object, and what overrides do to it there. No patch's value is shown."""
    scheduler, schedule = hub.scheduler(placement.spec, key[0]), hub.schedule(key, placement)
    stored = (hub.state.objects or {})[identity]
    overrides = hub.overrides(hub.override_refs(identity, version_of(stored.document)))
    rules = [rule for each in overrides if each.applies_under(key, placement.spec.is_external) for rule in each.rules]
    members = hub.fleet.among(schedule.picks)
    rows = []
    for acting, alike in alike_clusters(rules, members, hub.budget):
        failure = first_failure(as_placed(stored.document), acting, alike[0]) if stored.whole else None
        runs, remarks = "yes", list(map(_described, acting))
        if failure and (failure.blames_object or failure.patch.value.has_variables):
            runs, remarks = "not updated", [f"{failure.rule.override} fails: {failure.reason}"]
        elif acting and acting[-1].written.deletes:
            runs, remarks = "no", remarks[-1:]
        for member in alike:
            rows.append([member.name, runs, "; ".join(filter(None, (*remarks, why_placed(scheduler, member.name))))])
    excluded = [[name, "no", reason] for name, reason in sorted(exclusions(scheduler, schedule).items())]
    return _grid(f"Through {PLACEMENT_KINDS.ref(key)}", ("Cluster", "Runs", "Reason"), [*sorted(rows), *excluded])


def _described(rule: ParsedRule) -> str:
    if rule.written.deletes:
        return f"{rule.override} deletes it"
    return f"{rule.override}: {listed([f'{patch.written.op} {patch.written.path}' for patch in rule.patches], 3)}"


def _why_not_placed(scheduler: Scheduler, schedule: PlacementSchedule, member: Member) -> str:
    reason = scheduler.why_not(member)
    if reason:
        return reason.full
    if schedule.obstacle:
        return "it passes the filters, but the placement as a whole is not scheduled"
    count = scheduler.policy.number_of_clusters or 0
    if scheduler.policy.type != PICK_N or (schedule.scores is None and len(schedule.picks) < count):
        return "it passes the filters, but the scheduler has not picked it"
    if schedule.scores is None:
        return f"the placement already has its {counted(count, 'cluster')}" if count else "numberOfClusters is 0"
    # If the count was reached, it is the count that keeps the others out and not the spread.
    if len(schedule.picks) < count:
        return _why_spread_stalls(schedule, member)
    last = list(schedule.picks)[-1]
    score, needed = schedule.scores[member.name], schedule.scores[last]
    if score < needed:
        return f"score is {score}, the last pick has {needed}"
    if schedule.spreads and (score > needed or member.name > last):
        keys = [spread.constraint.topology_key for spread in schedule.spreads]
        return f"{last} ranks higher on the spread over {listed(keys)}"
    return f"it ties with {last}, which {'has the greater name' if member.name < last else 'is already placed'}"


def _why_spread_stalls(schedule: PlacementSchedule, member: Member) -> str:
    for spread in schedule.spreads:
        key, max_skew = spread.constraint.topology_key, spread.constraint.max_skew
        domain = member.labels.get(key)
        if domain is not None and domain not in spread.points():
            has = f"{key}={domain} has {counted(spread.picks[domain], 'pick')}"
            return clipped(f"{has} and the emptiest domain {min(spread.picks.values())}, maxSkew is {max_skew}")
    return ""


def _grid(title: str, columns: Sequence[str], rows: Sequence[Sequence[str]]) -> Grid:
    return Grid(printable(title), columns, [tuple(map(printable, row)) for row in rows])
