"""What a change does to one placement: which events reach the scheduler, and what it then does."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from policies.engine import Key, ObjectId, lazy
from policies.fleet.hub import Hub, selection_obstacle
from policies.fleet.model.edits import defaulted_selectors, differs_outside_policy, is_new_policy
from policies.fleet.model.events import Aspect, FleetChange
from policies.fleet.model.placements import FULFILLED, SELECTION_FAILED, ClusterPick, Picks, PlacementRow, picks_of
from policies.fleet.model.scheduler import PlacementSchedule, Scheduler
from policies.fleet.model.selection import SelectionFailure
from policies.fleet.views import PICK_ALL, PICK_N, PlacementSpec

_EDIT_ORDER = "it depends on whether the placement or the clusters change first"
_CLUSTER_ORDER = "it depends on which of the clusters changes first"
_STEPS_PER_PLACEMENT = 400
_STEPS_PER_PICK = 4


class HubChange(NamedTuple):
    before: Hub
    after: Hub
    clusters: FleetChange
    # The bindings that are written, by placement. The scheduler runs such a placement, to replace what it loses.
    rebound: Mapping[Key, Sequence[ObjectId]] = MappingProxyType({})
    # Take no short cuts. Tests hold the two ways against each other.
    exhaustive: bool = False

    @classmethod
    def none(cls, hub: Hub) -> "HubChange":
        return cls(hub, hub, FleetChange(hub.fleet, hub.fleet, {}))


class Transition:
    """One placement that exists after a change. `old` is None if it is new, and is `new` if it is not written."""

    def __init__(self, key: Key, old: PlacementRow | None, new: PlacementRow, change: HubChange) -> None:
        self.key = key
        self.old = old
        self.new = new
        self._change = change
        self._clusters = change.clusters
        self._namespace = key[0]

    @lazy
    def before(self) -> PlacementSchedule:
        schedule = self._change.before.schedule(self.key, self.old) if self.old else PlacementSchedule({})
        self._change.after.budget.spend(_STEPS_PER_PLACEMENT + _STEPS_PER_PICK * len(schedule.picks))
        if self.old and self.old.hidden and schedule.doubt:
            # Where the change would drop such a cluster, a loss that may happen must not pass in silence.
            dropped = [name for name in self.old.hidden if self.has_new_policy or name in self._clusters.gone]
            return schedule._replace(picks={**dict.fromkeys(dropped, ClusterPick()), **schedule.picks})
        return schedule

    @lazy
    def after(self) -> PlacementSchedule:
        """Changes to clusters are taken first. The real order is unknown, so the other one is tried too."""
        if self.new.terminating:
            return self.before if self.old and self.old.terminating else PlacementSchedule({})
        start = self._after_cluster_events(self._start, self.old) if self.old else self._start
        if not self.edit_reaches_scheduler:
            waits = self._selection_failure if self._is_edited else None
            return start._replace(obstacle=selection_obstacle(waits)) if waits else start
        schedule = self._after_edit(start, self.scheduler)
        if self._clusters.changed and not schedule.doubt:
            edited = self._after_edit(self._start, self._change.before.scheduler(self.new.spec, self._namespace))
            if self._after_cluster_events(edited, None).picks.keys() != schedule.picks.keys():
                return schedule._replace(doubt=_EDIT_ORDER)
        return schedule

    @lazy
    def scheduler(self) -> Scheduler:
        """For the policy and the fleet after the change."""
        return self._change.after.scheduler(self.new.spec, self._namespace)

    @lazy
    def edit_reaches_scheduler(self) -> bool:
        return self._is_edited and (self._selection_failure is None or bool(self._selection_failure.doubt))

    @lazy
    def has_new_policy(self) -> bool:
        if self.old is self.new:
            return False
        return self.old is None or is_new_policy(self.old.spec, self.new.spec, bool(self._namespace))

    @lazy
    def noticed(self) -> set[tuple[str, Aspect]]:
        """The changed clusters that look different to the policy, and in what."""
        return self._clusters.differences(self.scheduler.parsed, self._change.after.budget)

    def after_next_policy(self) -> Picks | None:
        """Where any later edit of the policy will leave the placement because of the changed clusters.

        It is None unless that loses a cluster which such an edit would not have lost before the change.
        """
        picks = self.after.picks
        if self.has_new_policy or self.new.terminating or not (picks and self.noticed):
            return None
        if not (self._change.exhaustive or self._may_lose_later(picks)):
            return None
        then = self.scheduler.run(picks, new_policy=True).picks
        if then.keys() >= picks.keys():
            return None
        earlier = Scheduler(self.scheduler.parsed, self._clusters.before, self._change.after.budget)
        anyway = earlier.run(self.before.picks, new_policy=True).picks
        lost = picks.keys() - then.keys() - (self.before.picks.keys() - anyway.keys())
        gained = {name: pick for name, pick in then.items() if name not in picks and name not in anyway}
        return {name: pick for name, pick in picks.items() if name not in lost} | gained if lost else None

    def _may_lose_later(self, picks: Picks) -> bool:
        """A test that looks only at the changed and the placed clusters, where a run would look at all."""
        names, aspects = {name for name, _ in self.noticed}, {aspect for _, aspect in self.noticed}
        if Aspect.FAILS_THE_CYCLE in aspects or not names.isdisjoint(picks):
            return True
        scheduler = self.scheduler
        if scheduler.policy.type != PICK_N:
            return False
        # One value can stretch the range of a sorter, and one pick changes the spread for all that follow.
        if Aspect.SORTED_VALUE in aspects or scheduler.parsed.constraints or picks.keys() != self.before.picks.keys():
            return True
        return scheduler.could_displace([scheduler.fleet.by_name[name] for name in names - self._clusters.gone], picks)

    @lazy
    def is_out_of_reach(self) -> bool:
        """For a placement that is not written: whether it is certain, without a run, that nothing happens to it."""
        if self._change.exhaustive or self.noticed or self.key in self._change.rebound or self._is_edited:
            return False
        # Without a recorded schedule, both sides are fresh runs, and the changed clusters look the same to them.
        return self._change.before.recorded_schedule(self.key, self.new) is None

    @lazy
    def _start(self) -> PlacementSchedule:
        """Where the placement is once the bindings that the change writes are written."""
        if self.old is None or self.key not in self._change.rebound:
            return self.before
        picks = picks_of(self._change.after.bindings(self.key))
        return self._run_again(PlacementSchedule(picks), self.old.spec, self.old)

    @lazy
    def _is_edited(self) -> bool:
        """Whether the hub looks at the placement anew."""
        old, new = self.old, self.new
        if old is None or self.has_new_policy or (old is not new and differs_outside_policy(old.spec, new.spec)):
            return True
        return self._has_its_namespaces_mended

    @lazy
    def _has_its_namespaces_mended(self) -> bool:
        """Whether the change ends a failure of the selection without an edit of the selectors."""
        if self.old is None or self.old.reason not in ("", SELECTION_FAILED):
            return False
        before = self._change.before.selection(self.old.spec, self._namespace)
        after = self._change.after.selection(self.old.spec, self._namespace)
        return before.failure is not None and after.failure is None

    @lazy
    def _selection_failure(self) -> SelectionFailure | None:
        old = self.old
        failure = self._change.after.selection(self.new.spec, self._namespace).failure
        if old is None or not old.reason or not old.status_is_current:
            return failure
        if defaulted_selectors(old.spec) != defaulted_selectors(self.new.spec):
            return failure
        # With the same selectors, the status knows better than usher, unless the change itself makes a difference.
        if failure != self._change.before.selection(old.spec, self._namespace).failure:
            return failure
        if old.reason == SELECTION_FAILED:
            return SelectionFailure(failure.cause if failure else "its resource selection fails")
        return None

    def _after_edit(self, start: PlacementSchedule, scheduler: Scheduler) -> PlacementSchedule:
        schedule = scheduler.run(start.picks, new_policy=self.has_new_policy)
        doubts = [self._selection_failure.doubt if self._selection_failure else "", start.doubt, schedule.doubt]
        # After a failed selection, even a policy that looks new may be the one that the scheduler last saw.
        if self.old and self.old.history_doubt and (not self.has_new_policy or self.old.reason == SELECTION_FAILED):
            doubts.append(self.old.history_doubt)
            if schedule.picks.keys() == start.picks.keys():
                schedule = scheduler.run(start.picks, new_policy=True)
        return schedule._replace(doubt=next(filter(None, doubts), ""))

    def _after_cluster_events(self, start: PlacementSchedule, stored: PlacementRow | None) -> PlacementSchedule:
        """`stored` is the version that the scheduler follows, or None if it already follows the edited one."""
        clusters, spec = self._clusters, (stored or self.new).spec
        if not (clusters.gone or clusters.promising):
            return start
        if not clusters.gone and spec.policy.type != PICK_ALL and self._is_fulfilled(start, stored):
            return start
        schedule = self._run_again(start, spec, stored)
        if not schedule.doubt and self._is_a_race(start, schedule, spec):
            return schedule._replace(doubt=_CLUSTER_ORDER)
        return schedule

    def _is_fulfilled(self, start: PlacementSchedule, stored: PlacementRow | None) -> bool:
        if stored and stored.reason:
            return stored.reason == FULFILLED and stored.status_is_current
        return not start.obstacle and self._scheduler_for((stored or self.new).spec).is_fulfilled_by(start.picks)

    def _run_again(
        self, start: PlacementSchedule, spec: PlacementSpec, stored: PlacementRow | None
    ) -> PlacementSchedule:
        """A run that no edit of the placement sets off."""
        if stored and not start.picks and self._was_never_selected(stored):
            return start
        # If the last cycle did not finish, the bindings most likely belong to the policy before.
        unfinished = stored.cycle_is_unfinished if stored else start.obstacle is not None and self.has_new_policy
        scheduler = self._scheduler_for(spec)
        schedule = scheduler.run(start.picks, new_policy=unfinished)
        if unfinished and stored and schedule.picks.keys() == start.picks.keys():
            schedule = scheduler.run(start.picks, new_policy=False)
        return schedule._replace(doubt=start.doubt or (stored.history_doubt if stored else "") or schedule.doubt)

    def _was_never_selected(self, stored: PlacementRow) -> bool:
        if stored.reason:
            return stored.reason == SELECTION_FAILED
        failure = self._change.before.selection(stored.spec, self._namespace).failure
        return failure is not None and not failure.doubt

    def _is_a_race(self, start: PlacementSchedule, schedule: PlacementSchedule, spec: PlacementSpec) -> bool:
        """Whether PickN could fill its free places otherwise if it saw only some of the changed clusters."""
        changed, gained = self._clusters.changed, schedule.picks.keys() - start.picks.keys()
        if spec.policy.type != PICK_N or len(changed) < 2 or not gained:
            return False
        scheduler = self._scheduler_for(spec)
        noticed = {name for name, _ in self._clusters.differences(scheduler.parsed, self._change.after.budget)}
        triggers = self._clusters.gone | self._clusters.promising
        # A cluster that merely goes away frees a place, and whoever is next in line takes it, in any order.
        if len(triggers | noticed) < 2 or noticed <= self._clusters.gone:
            return False
        earlier = Scheduler(scheduler.parsed, self._clusters.before, self._change.after.budget)
        contenders = {member.name for each in (earlier, scheduler) for member in each.candidates or ()}
        return bool(contenders - schedule.picks.keys() - self._clusters.gone)

    def _scheduler_for(self, spec: PlacementSpec) -> Scheduler:
        return self.scheduler if spec is self.new.spec else self._change.after.scheduler(spec, self._namespace)
