"""Rules on staged update runs, and on the changes that end one. KubeFleet never retries a run that has failed."""

import re
from collections.abc import Iterator

from policies.engine import Key, Problem, Problems, Ref, Rules, Unchecked
from policies.engine.inspection import missing_state
from policies.engine.text import counted, listed, quoted
from policies.fleet.hub import Hub, HubWithMember
from policies.fleet.kinds import MEMBER_CLUSTER, RUN_KINDS
from policies.fleet.model.edits import is_new_apply_strategy
from policies.fleet.model.events import FleetChange
from policies.fleet.model.placements import SELECTION_FAILED, UNFULFILLED, PlacementRow
from policies.fleet.model.scheduler import PlacementSchedule
from policies.fleet.model.stages import RunRow, StagingFault, are_usable, sort_into_stages
from policies.fleet.review import MemberReview, PlacementReview, RunReview
from policies.fleet.rules import checks
from policies.fleet.tables import RUNS
from policies.fleet.transitions import HubChange, Transition
from policies.fleet.views import PICK_FIXED, PICK_N, Stage

RULES = Rules[RunReview]()
PLACEMENT_RULES = Rules[PlacementReview]()
MEMBER_RULES = Rules[MemberReview]()

_PLACEMENT_NAME = "spec.placementName"
_STRATEGY_NAME = "spec.stagedRolloutStrategyName"
_FINAL = "so the run fails and is not retried"
_WAIT = "let it finish first, or create a new run afterwards"
_SNAPSHOT_INDEX = re.compile("0|[1-9][0-9]*")
_STEPS_PER_RUN = 4


@RULES.deny("fleet.run-index")
def index_can_name_a_snapshot(review: RunReview) -> Problems:
    """`resourceSnapshotIndex` is not a plain number, so no snapshot has it and the run fails."""
    index = review.obj.spec.resource_snapshot_index
    if index and not _SNAPSHOT_INDEX.fullmatch(index):
        remedy = "write a number without a sign or leading zeros, or leave it out for the latest resources"
        yield Problem(
            "spec.resourceSnapshotIndex", f"no snapshot can have the index {quoted(index)}, {_FINAL}; {remedy}", index
        )


@RULES.warn("fleet.run-fails", on=("CREATE",))
def run_can_start(review: RunReview) -> Iterator[Problem | Unchecked]:
    """A new run would fail for good: its placement or strategy is missing, the placement is not External or not fully
    scheduled, or one of its clusters is in no stage, in two stages, or cannot be sorted."""
    if review.row is None or review.row.initialized:
        return
    placement_ref, strategy_ref = review.placement_ref, review.strategy_ref
    unknown = review.state.incomplete(placement_ref.kind, strategy_ref.kind, MEMBER_CLUSTER)
    if unknown:
        yield Unchecked(missing_state(unknown))
    if review.stages is None and strategy_ref.kind not in unknown:
        yield _missing(review, _STRATEGY_NAME, strategy_ref)
    placement = review.hub.placement(placement_ref.key)
    if placement is None:
        yield from () if placement_ref.kind in unknown else [_missing(review, _PLACEMENT_NAME, placement_ref)]
    elif not placement.spec.is_external:
        message = f"{placement_ref} rolls out by itself, {_FINAL}; give it strategy.type: External first"
        yield Problem(_PLACEMENT_NAME, message)
    elif MEMBER_CLUSTER not in unknown:
        schedules = review.hub.possible_schedules(placement_ref.key, placement)
        outcomes = [list(_problems_with(review, placement, schedule)) for schedule in schedules]
        yield from outcomes[0] if all(outcomes) else ()


def _missing(review: RunReview, field: str, ref: Ref) -> Problem:
    namespace, name = ref.key
    known = [key[1] for key in review.state.keys(ref.kind) if key[0] == namespace]
    remedy = checks.suggestion(name, known, review.request.budget) or "; create it first"
    where = " in this namespace" if namespace else ""
    return Problem(field, f"there is no {ref.kind.name} {quoted(name)}{where}, {_FINAL}{remedy}")


def _problems_with(review: RunReview, placement: PlacementRow, schedule: PlacementSchedule) -> Problems:
    unready = _why_unready(review, placement, schedule)
    if unready:
        yield Problem(_PLACEMENT_NAME, f"{review.placement_ref} {unready}, {_FINAL}; mend the placement first")
    elif review.stages is not None and review.has_usable_stages:
        staging = sort_into_stages(review.stages, review.hub.fleet.among(schedule.picks), review.request.budget)
        for fault, clusters in staging.faults.items():
            yield Problem(_STRATEGY_NAME, _staging_message(review, fault, clusters))


def _why_unready(review: RunReview, placement: PlacementRow, schedule: PlacementSchedule) -> str:
    key, policy = review.placement_ref.key, placement.spec.policy
    has_status = bool(placement.reason) and not placement.is_being_applied
    if has_status and placement.reason == SELECTION_FAILED:
        # With an index the run takes an earlier snapshot, and selects nothing itself.
        return "" if review.obj.spec.resource_snapshot_index else "cannot select its resources"
    if schedule.obstacle or (has_status and (placement.cycle_is_unfinished or not placement.status_is_current)):
        return "is not scheduled yet"
    is_short = not review.hub.scheduler(placement.spec, key[0]).is_fulfilled_by(schedule.picks)
    if is_short or (has_status and placement.reason == UNFULFILLED):
        wanted = len(set(policy.cluster_names or ())) if policy.type == PICK_FIXED else policy.number_of_clusters
        if is_short and policy.type in (PICK_FIXED, PICK_N):
            return f"has only {len(schedule.picks)} of its {counted(wanted or 0, 'cluster')}"
        return "is not fully scheduled"
    # A run may have nothing to do but remove clusters, which only the bindings show.
    never_had_any = max(placement.generation, placement.observed_generation) <= 1 and not placement.is_being_applied
    has_nothing_to_remove = not review.hub.bindings(key) and (never_had_any or review.hub.lists_bindings(key))
    return "is on no cluster" if not schedule.picks and has_nothing_to_remove else ""


def _staging_message(review: RunReview, fault: StagingFault, clusters: dict[str, list[Stage]]) -> str:
    names = review.listed(sorted(clusters))
    stages = clusters[min(clusters)]
    if fault is StagingFault.NO_STAGE:
        return f"no stage takes {names}, {_FINAL}; add a stage for the rest with NotIn first"
    if fault is StagingFault.TWO_STAGES:
        both = " and ".join(quoted(stage.name) for stage in stages[:2])
        return f"more than one stage takes {names} ({both}), {_FINAL}; make the stages exclude each other first"
    key = quoted(stages[0].sorting_label_key)
    remedy = "set it first, or drop sortingLabelKey"
    return f"the sorting label {key} is missing or not an integer on {names}, {_FINAL}; {remedy}"


@PLACEMENT_RULES.warn("fleet.run-interrupted", on=("UPDATE",))
def edit_spares_running_updates(review: PlacementReview) -> Problems:
    """A change makes a staged update run that is under way fail for good: a new policy, count or apply strategy of
    its placement, or a change to a MemberCluster that alters the clusters of a stage or their order."""
    if review.old is None or not review.old.spec.is_external:
        return
    old, new = review.old.spec, review.obj.spec
    if review.has_new_policy or old.policy.number_of_clusters != new.policy.number_of_clusters:
        field = "spec.policy"
    elif is_new_apply_strategy(old, new):
        field = "spec.strategy.applyStrategy"
    else:
        return
    runs = sorted(ref.key[1] for ref, _, placement in _under_way(review.hub) if placement == review.key)
    if runs:
        yield Problem(field, f"this edit makes the staged update run {listed(runs)} fail for good; {_WAIT}")


@MEMBER_RULES.warn("fleet.run-interrupted")
def clusters_stay_in_their_stages(review: MemberReview) -> Problems:
    under_way = list(_under_way(review.hub)) if review.request.origin != "audit" else []
    if not under_way or not review.state.is_complete(MEMBER_CLUSTER):
        return
    name, (old, new) = review.key[1], review.versions
    before, after = (HubWithMember(review.hub, name, version) for version in (old, new))
    change = HubChange(before, after, FleetChange(before.fleet, after.fleet, {name: (old, new)}))
    for ref, run, key in under_way:
        placement = review.hub.placement(key)
        if placement is None or not are_usable(run.stages):
            continue
        transition = Transition(key, placement, placement, change)
        if _keeps_its_stages(run, before, transition.before) and not _keeps_its_stages(run, after, transition.after):
            yield Problem(
                "", f"this changes the clusters of a stage of {ref} or their order, so it fails for good; {_WAIT}"
            )


def _keeps_its_stages(run: RunRow, hub: Hub, schedule: PlacementSchedule) -> bool:
    staging = sort_into_stages(run.stages, hub.fleet.among(schedule.picks), hub.budget)
    return not staging.faults and staging.clusters == run.clusters


def _under_way(hub: Hub) -> Iterator[tuple[Ref, RunRow, Key]]:
    """The initialised runs that have not ended, each with the key of its placement."""
    for kind in RUN_KINDS:
        runs = hub.rows(RUNS[kind])
        hub.budget.spend(_STEPS_PER_RUN * len(runs))
        yield from ((Ref(kind, key), run, (key[0], run.placement)) for key, run in runs.items() if run.initialized)
