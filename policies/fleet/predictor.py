"""Which clusters each placement gains and loses through a change, at once and with its next policy edit."""

from collections.abc import Collection, Iterator
from typing import Any

from policies.engine import Block, Effect, Key, ObjectId, Prediction, Request, Target, Unchecked, lazy
from policies.engine.change import Write
from policies.engine.inspection import missing_state
from policies.engine.predictions import CLUSTERS, compare, targets
from policies.engine.predictor import Predictor
from policies.engine.text import listed
from policies.fleet import explanation
from policies.fleet.hub import Hub, HubBeforeOrAfter, labels_of, version_of
from policies.fleet.kinds import BINDING_KINDS, MEMBER_CLUSTER, PLACEMENT_KINDS, RUN_KINDS
from policies.fleet.model.events import FleetChange
from policies.fleet.model.placements import PlacementRow
from policies.fleet.model.scheduler import PlacementSchedule
from policies.fleet.model.selection import is_skipped
from policies.fleet.tables import MEMBERS, NAMESPACES, PLACEMENTS, RUNS
from policies.fleet.transitions import HubChange, Transition
from policies.kube.namespaces import NAMESPACE

_HUB_ACCOUNTS = "system:serviceaccount:fleet-system:"
_NEXT_EDIT = "its next policy edit"


class PlacementPredictor(Predictor):
    about = CLUSTERS
    kinds = (*PLACEMENT_KINDS, MEMBER_CLUSTER, *BINDING_KINDS)
    needs = (MEMBER_CLUSTER,)
    guarded = (*PLACEMENT_KINDS, MEMBER_CLUSTER)

    def is_moved_by(self, write: Write) -> bool:
        if write.kind == NAMESPACE:
            return any(self.state.rows(table) for table in PLACEMENTS.values())
        return write.kind in self.kinds

    def models(self, write: Write) -> bool:
        return write.kind in self.kinds

    def is_by_upstream(self, request: Request) -> bool:
        return request.user.username.startswith(_HUB_ACCOUNTS)

    def effects(self) -> Iterator[Effect | Unchecked]:
        written = {each.key: each for table in PLACEMENTS.values() for each in self.change.rows(table)}
        transitions: list[Transition] = []
        for key, each in written.items():
            if each.new is None or key[0] in self._deleted_namespaces:
                yield from self._removal(key, each.old, each.write.id)
            else:
                transitions.append(Transition(key, each.old, each.new, self._hubs))
                yield self._now(transitions[-1], is_written=True)
        unknown = [kind for kind in PLACEMENT_KINDS if not self.state.is_complete(kind)]
        if unknown and self._hubs.clusters.changed:
            yield Unchecked(missing_state(unknown))
        for key, placement in self._others(written):
            if key[0] in self._deleted_namespaces:
                yield from self._removal(key, placement, self._deleted_namespaces[key[0]])
                continue
            transition = Transition(key, placement, placement, self._hubs)
            if transition.is_out_of_reach:
                continue
            if transition.after.picks.keys() != transition.before.picks.keys():
                yield self._now(transition, is_written=False)
            yield from self._later(transition)
        for transition in transitions:
            yield from self._later(transition)

    def current(self, identity: ObjectId) -> Iterator[Prediction]:
        hub = self._hub
        if PLACEMENT_KINDS.includes(identity):
            placement = hub.placement(identity.key)
            yield from [self._explained(identity.key, placement)] if placement else ()
        elif _is_member(identity):
            for key, placement in hub.placements():
                schedule = hub.schedule(key, placement)
                if identity.name in schedule.picks:
                    reason = explanation.why_placed(hub.scheduler(placement.spec, key[0]), identity.name)
                    chosen = targets(schedule.picks) | {identity.name: Target(reason=reason)}
                    yield self._prediction(key, schedule, targets=chosen)
        else:
            yield from (self._explained(key, placement) for key, placement in self._carriers(identity))

    def explain(self, identity: ObjectId) -> Iterator[Block]:
        hub = self._hub
        if _is_member(identity):
            yield from explanation.of_member(hub, identity.name)
            return
        carriers = self._carriers(identity)
        for key, placement in carriers:
            yield explanation.of_carried_object(hub, identity, key, placement)
        could_be_placed = identity.namespace and not is_skipped(identity.group, identity.kind, identity.name)
        if could_be_placed and not carriers and any(hub.placements()):
            yield "No KubeFleet placement selects this object."

    @lazy
    def _hub(self) -> Hub:
        return Hub(self.state, self.change.time, self.change.budget)

    @lazy
    def _hubs(self) -> HubChange:
        members = self.change.rows(MEMBERS)
        if not (members or self.change.writes_of(NAMESPACE, *BINDING_KINDS)):
            return HubChange.none(self._hub)
        before, after = HubBeforeOrAfter(self.change, after=False), HubBeforeOrAfter(self.change, after=True)
        # Time does not run backwards when the cluster with the newest heartbeat is deleted.
        before.time = after.time = max(before.time, after.time)
        changed = {each.key[1]: (each.old, each.new) for each in members if each.old != each.new}
        return HubChange(
            before, after, FleetChange(before.fleet, after.fleet, changed), after.rebound, self.change.exhaustive
        )

    @lazy
    def _deleted_namespaces(self) -> dict[str, ObjectId]:
        return {each.key[1]: each.write.id for each in self.change.rows(NAMESPACES) if each.new is None}

    def _others(self, written: Collection[Key]) -> list[tuple[Key, PlacementRow]]:
        """The placements that are not written, if the change can reach any."""
        hubs = self._hubs
        if not (self.change.exhaustive or hubs.clusters.changed or hubs.rebound or self.change.writes_of(NAMESPACE)):
            return []
        others = [(key, placement) for key, placement in hubs.after.placements() if key not in written]
        # The guard needs the losses, so they are found before the budget can run out.
        gone = hubs.clusters.gone
        return sorted(others, key=lambda each: each[1].listed.keys().isdisjoint(gone)) if gone else others

    def _removal(self, key: Key, placement: PlacementRow | None, cause: ObjectId) -> Iterator[Effect]:
        if placement is None:
            return
        schedule = self._hubs.before.schedule(key, placement)
        before = self._prediction(key, schedule, note="", total=None)
        deletion = placement.spec.strategy.delete_strategy
        note = "its resources are abandoned there" if deletion and deletion.propagation_policy == "Abandon" else ""
        sure = _surely_lost(placement, schedule.picks)
        after = self._prediction(key, PlacementSchedule({}), note=note, surely_lost=sure) if note or sure else None
        yield compare(before, after, [cause])

    def _now(self, transition: Transition, is_written: bool) -> Effect:
        key, before, after = transition.key, transition.before, transition.after
        lost = before.picks.keys() - after.picks.keys()
        moved = before.picks.keys() ^ after.picks.keys()
        doubt = after.doubt or before.doubt
        if not is_written and not self.state.stale.isdisjoint(PLACEMENT_KINDS):
            doubt = "usher's copy of the placement may be out of date"
        note = "; ".join(filter(None, (self._obstacle(after), *self._consequences(transition, lost, moved))))
        sure = _surely_lost(transition.old, lost) if doubt == before.doubt else 0
        prediction = self._prediction(key, after, note=note, doubt=doubt, surely_lost=sure)
        earlier = self._prediction(key, before) if transition.old else None
        return compare(earlier, prediction, self._causes(transition, moved, is_written))

    def _consequences(self, transition: Transition, lost: Collection[str], moved: Collection[str]) -> Iterator[str]:
        namespace, name = transition.key
        if not (moved and transition.new.spec.is_external):
            return
        gone = self._hubs.clusters.gone
        if transition.old and any(cluster not in gone for cluster in lost):
            yield "its resources stay there until the next staged update run"
        # fleet.run-interrupted warns of an edit that ends a run, but no rule is run for a deletion.
        if not gone.isdisjoint(lost):
            runs = self.state.rows(RUNS[RUN_KINDS.of(namespace)]).items()
            failing = [key[1] for key, run in runs if (key[0], run.placement) == (namespace, name) and run.initialized]
            yield f"the staged update run {listed(sorted(failing))} fails" if failing else ""

    def _causes(self, transition: Transition, moved: Collection[str], is_written: bool) -> list[ObjectId]:
        hubs, key = self._hubs, transition.key
        clusters = hubs.clusters
        involved = [name for name in clusters.changed if name in moved]
        causes = [*map(_member_id, involved), *hubs.rebound.get(key, ())]
        if is_written and (transition.edit_reaches_scheduler or not moved or transition.new.terminating):
            return [*causes, PLACEMENT_KINDS.ref(key).id]
        if transition.edit_reaches_scheduler:
            return [*causes, *(write.id for write in self.change.writes_of(NAMESPACE))]
        # Any change of any cluster lets the scheduler catch up with what it had left undone.
        return causes or list(map(_member_id, clusters.gone | clusters.promising))

    def _later(self, transition: Transition) -> Iterator[Effect]:
        picks = transition.after_next_policy() if self._hubs.clusters.changed else None
        if picks is not None:
            key, until_then = transition.key, transition.after
            later = self._prediction(
                key, PlacementSchedule(picks, doubt=until_then.doubt), when="later", note=_NEXT_EDIT
            )
            causes = (_member_id(name) for name, _ in transition.noticed)
            yield compare(self._prediction(key, until_then), later, causes)

    def _carriers(self, identity: ObjectId) -> list[tuple[Key, PlacementRow]]:
        stored = (self.state.objects or {}).get(identity)
        if stored is None:
            return []
        return self._hub.carriers(identity, version_of(stored.document), labels_of(stored.document))

    def _explained(self, key: Key, placement: PlacementRow) -> Prediction:
        schedule = self._hub.schedule(key, placement)
        reasons = explanation.exclusions(self._hub.scheduler(placement.spec, key[0]), schedule)
        return self._prediction(key, schedule, excluded=reasons)

    def _prediction(self, key: Key, schedule: PlacementSchedule, **fields: Any) -> Prediction:
        ref = PLACEMENT_KINDS.ref(key)
        usual: dict[str, Any] = {
            "targets": targets(schedule.picks),
            "doubt": schedule.doubt,
            "note": self._obstacle(schedule),
            "total": len(self._hubs.after.fleet),
        }
        return Prediction(subject=ref.id, api_version=ref.kind.api_version(), about=CLUSTERS, **(usual | fields))

    def _obstacle(self, schedule: PlacementSchedule) -> str:
        return schedule.obstacle.text(self.change.may_quote("")) if schedule.obstacle else ""


def _surely_lost(placement: PlacementRow | None, lost: Collection[str]) -> int:
    """A status that hides some clusters is still right about those that it lists."""
    if placement is None or not placement.hidden or placement.history_doubt:
        return 0
    return sum(name in placement.listed for name in lost)


def _is_member(identity: ObjectId) -> bool:
    return (identity.group, identity.kind) == (MEMBER_CLUSTER.group, MEMBER_CLUSTER.name)


def _member_id(name: str) -> ObjectId:
    return ObjectId(MEMBER_CLUSTER.group, MEMBER_CLUSTER.name, "", name)
