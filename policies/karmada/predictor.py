"""What a change does to the clusters of each object that has or gets a Karmada binding."""

from collections.abc import Iterable, Iterator

from msgspec import Struct, structs

from policies.engine import Block, Effect, ObjectId, Prediction, Unchecked, lazy
from policies.engine.change import Write
from policies.engine.predictions import CLUSTERS, compare, targets
from policies.engine.predictor import Predictor
from policies.engine.text import printable, quoted
from policies.karmada import reach, tables, whereabouts
from policies.karmada.control_plane import ControlPlane
from policies.karmada.detection import Detection
from policies.karmada.events import Events
from policies.karmada.forecast import UID_TIE
from policies.karmada.kinds import CLUSTER, CLUSTER_POLICY, POLICY, policy_id
from policies.karmada.model.bindings import Assignment, Binding, binding_key
from policies.karmada.model.templates import Template, template_of
from policies.karmada.settings import PROPAGATE_DEPS
from policies.karmada.simulation import Deferred, Simulation, Standing, Transition, standing, ties_of
from policies.kube.scopes import is_built_in

# Steps to take one object through a change and to compare the result, without the scheduling itself.
_OBJECT_COST, _CLUSTER_COST = 2000, 60
_BATCH = 50


class _Move(Struct):
    """What the change does to one object."""

    subject: ObjectId
    transition: Transition
    causes: list[ObjectId]
    # How the last tie is taken to fall.
    descending: bool = False
    doubt: str = ""
    surely_lost: int = 0
    # It is a dependency of a workload that goes on running without `propagateDeps`.
    is_left_behind: bool = False


class BindingPredictor(Predictor):
    about = CLUSTERS
    kinds = (CLUSTER, POLICY, CLUSTER_POLICY)
    needs = tables.FLEET
    # Deleting a policy hands its objects over to the next one.
    guarded = (POLICY, CLUSTER_POLICY)

    def is_moved_by(self, write: Write) -> bool:
        # usher does not register for workloads, so their effects are for the command line alone.
        return write.kind in self.kinds or (self.state.objects is not None and write.id in self._other_writes)

    def effects(self) -> Iterator[Effect | Unchecked]:
        if self._lacks_the_fleet():
            yield Unchecked("the state has no Cluster, although its bindings name some")
            return
        moves: dict[ObjectId, _Move] = {}
        later: list[Effect] = []
        try:
            self._predict(moves, later)
        finally:
            # What was found before the budget ran out still counts, above all for the guard.
            yield from (self._effect(move) for move in moves.values() if _has_effect(move))
            yield from later
        yield from dict.fromkeys(self._gaps(moves.values()))

    def current(self, identity: ObjectId) -> Iterator[Prediction]:
        if identity[:2] == (CLUSTER.group, CLUSTER.name):
            return whereabouts.on_cluster(self._plane(), identity.name)
        return whereabouts.of_object(self._plane(), identity)

    def explain(self, identity: ObjectId) -> Iterator[Block]:
        return whereabouts.explain(self._plane(), identity)

    def _plane(self) -> ControlPlane:
        return ControlPlane(self.state, self.change.config, self.change.budget)

    def _lacks_the_fleet(self) -> bool:
        """A Cluster cannot finish deleting while a binding lists it, so such a state has left the Clusters out."""
        before = self.change.before
        bindings = (each for table in (tables.BINDINGS, tables.CLUSTER_BINDINGS) for each in before(table).values())
        return not before(tables.MEMBERS) and any(binding.clusters for binding in bindings)

    @lazy
    def _events(self) -> Events:
        return Events(self.change)

    @lazy
    def _other_writes(self) -> set[ObjectId]:
        plane = self._plane()
        if not (self._events.policies or plane.policies() or plane.bindings.all()):
            return set()
        concerned = {write.id for write in self.change.writes if reach.concerns_karmada(plane, self._events, write)}
        return concerned.union(*reach.awaiting_dependencies(plane, self._events).values())

    @lazy
    def _fleet_size(self) -> int:
        return len(self.change.after(tables.MEMBERS))

    def _predict(self, moves: dict[ObjectId, _Move], later: list[Effect]) -> None:
        change, events = self.change, self._events
        # A plane remembers its answers, so one is read with the change undone and the other with it applied.
        earlier, plane = self._plane(), self._plane()
        simulation = Simulation(plane, events)
        subjects = self._subjects(plane)
        # At admission the budget may end at any point, so the objects go through in batches.
        size = _BATCH if change.budget.is_limited else len(subjects) + 1
        for start in range(0, len(subjects), size):
            with change.applied():
                ties = {subject: ties_of(plane, subject) for subject in subjects[start : start + size]}
            with change.undone():
                before = {subject: {tie: standing(earlier, subject, tie) for tie in ties[subject]} for subject in ties}
            with change.applied():
                for subject, standings in before.items():
                    move = moves[subject] = _move(simulation, subject, standings)
                    clusters = len(_held(move.transition.before.binding)) + len(_held(move.transition.after))
                    plane.budget.spend(_OBJECT_COST + _CLUSTER_COST * clusters)
        with change.applied():
            if plane.settings.is_on(PROPAGATE_DEPS):
                _follow_dependencies(plane, events, moves)
            pending = [
                (move, deferred)
                for move in moves.values()
                if move.causes and not move.doubt
                for deferred in simulation.deferred(move.transition, plane.template(move.subject), move.descending)
                if deferred.binding.held != _held(move.transition.after)
            ]
        if pending:
            with change.undone():
                later += self._later_effects(earlier, pending)

    def _subjects(self, plane: ControlPlane) -> list[ObjectId]:
        subjects = {identity for identity, write in self._events.templates.items() if self.is_moved_by(write)}
        with self.change.applied():
            subjects |= reach.reached(plane, self._events)
            if self.change.exhaustive:
                subjects |= reach.every_subject(plane)
        return sorted(subjects)

    def _effect(self, move: _Move) -> Effect:
        transition = move.transition
        before = after = None
        if transition.before.binding:
            before = whereabouts.prediction_of(transition.before.binding, self._fleet_size)
        if transition.after:
            notes = [transition.detection.note]
            if transition.attempt and transition.attempt.failure:
                notes.append(f"scheduling fails: {transition.attempt.failure.reason.text(self.change.may_quote(''))}")
            after = structs.replace(
                whereabouts.prediction_of(transition.after, self._fleet_size),
                note="; ".join(filter(None, notes)),
                doubt=move.doubt,
                surely_lost=move.surely_lost,
                only_follows=_only_follows(move),
            )
            if transition.has_old_replicas and not move.doubt:
                # Its clusters are certain, but its replicas are not.
                after = structs.replace(after, targets=targets(after.targets))
        return compare(before, after, move.causes)

    def _later_effects(self, plane: ControlPlane, pending: list[tuple[_Move, Deferred]]) -> list[Effect]:
        """At most one for each object. `plane` is the control plane before the change."""
        effects: dict[ObjectId, Effect] = {}
        for move, deferred in pending:
            if move.subject not in effects and _is_news(plane, move, deferred):
                bindings = move.transition.after or structs.replace(deferred.binding, held={}), deferred.binding
                until_then, then = (whereabouts.prediction_of(each, self._fleet_size) for each in bindings)
                then = structs.replace(then, when="later", note=deferred.event)
                effects[move.subject] = compare(until_then, then, move.causes)
        return [effect for effect in effects.values() if effect.moves]

    def _gaps(self, moves: Iterable[_Move]) -> Iterator[Unchecked]:
        events, plane = self._events, self._plane()
        for name, event in events.clusters.items():
            if event.old is None and event.new and not event.new.apis:
                yield Unchecked(f"the Cluster {quoted(name)} has no status, so its APIs and its room are not known")
        # An object without a binding has nothing to lose, so the guard at admission does not miss it.
        for kind in sorted(reach.partly_known_kinds(plane, events)) if self.state.objects is not None else ():
            yield Unchecked(f"of the kind {quoted(kind)}, only objects with a binding or among the inputs are known")
        for move in moves:
            transition = move.transition
            if transition.foreign_scheduler:
                yield Unchecked(f"the scheduler {quoted(transition.foreign_scheduler)} decides")
            if move.subject not in events.templates or transition.after is None:
                continue
            claim = transition.before.claim
            if claim and claim not in events.policies and plane.policy(claim) is None:
                yield Unchecked(printable(f"{policy_id(claim)} has claimed {move.subject}, and is not in the state"))
            elif not is_built_in(move.subject.group) and any(transition.after.held.values()):
                yield Unchecked(f"usher does not read the replicas of a {quoted(move.subject.kind)}")


def _held(binding: Binding | None) -> Assignment:
    return binding.held if binding else {}


def _has_effect(move: _Move) -> bool:
    transition = move.transition
    exists = transition.before.binding is not None or transition.after is not None
    return exists and not transition.foreign_scheduler


def _only_follows(move: _Move) -> bool:
    """Whether a dependency keeps every cluster that a policy of its own gave it."""
    before, after = move.transition.before.binding, move.transition.after
    if before is None or after is None or move.is_left_behind:
        return False
    return bool(before.required_by) and before.held.keys() <= after.clusters


def _move(simulation: Simulation, subject: ObjectId, standings: dict[bool, Standing]) -> _Move:
    """Without a UID, the change is run for both ways in which the last tie can fall."""
    runs = {tie: simulation.run(subject, before, tie) for tie, before in standings.items()}
    outcomes = {tie: (_held(run.before.binding), _held(run.after)) for tie, run in runs.items()}
    # If only one of the two moves anything, that one is reported.
    descending = max(outcomes, key=lambda tie: outcomes[tie][0] != outcomes[tie][1])
    transition = runs[descending]
    causes = [*transition.detection.causes, *transition.other_causes]
    doubt = transition.doubt or transition.before.doubt
    if doubt or all(outcome == outcomes[descending] for outcome in outcomes.values()):
        return _Move(subject, transition, causes, descending, doubt)
    surely_lost = min(len(before.keys() - after.keys()) for before, after in outcomes.values())
    return _Move(subject, transition, causes, descending, UID_TIE, surely_lost)


def _follow_dependencies(plane: ControlPlane, events: Events, moves: dict[ObjectId, _Move]) -> None:
    """A dependency also runs wherever a workload runs that it follows (`pkg/dependenciesdistributor/`)."""
    awaiting = reach.awaiting_dependencies(plane, events)
    for move in [move for move in moves.values() if move.causes or move.subject in awaiting]:
        _, workload = binding_key(move.subject)
        leader = move.transition.after
        for dependency, clusters in _followers(plane, events, move):
            if not (move.causes or dependency.id in awaiting[move.subject]):
                continue
            stored = plane.binding(dependency.id)
            unmoved = _Move(dependency.id, Transition(Standing(stored, None), stored, Detection()), [])
            follower = moves.get(dependency.id, unmoved)
            transition = follower.transition
            binding = transition.after or Binding(subject=dependency.id, api_version=dependency.api_version)
            is_deleted = transition.after is None and transition.before.binding is not None
            if is_deleted or set(binding.required_by.get(workload, ())) == set(clusters):
                continue
            transition.after = structs.replace(binding, required_by=binding.required_by | {workload: clusters})
            transition.detection.note = f"it follows {move.subject}"
            follower.causes += move.causes
            follower.doubt = follower.doubt or move.doubt
            follower.is_left_behind |= leader is not None and not leader.propagates_dependencies
            moves[dependency.id] = follower


def _followers(plane: ControlPlane, events: Events, move: _Move) -> Iterator[tuple[Template, tuple[str, ...]]]:
    """The known dependencies that follow a workload or used to, each with the clusters that it now gets from it."""
    subject, binding = move.subject, move.transition.after
    if move.transition.before.is_predicted:
        # Without bindings it is not known which other workloads keep a dependency where it is.
        return
    following = {each.subject for each in plane.bindings.following(binding_key(subject))}
    wanted = set()
    template = plane.template(subject) if binding and binding.propagates_dependencies else None
    if template:
        # An interpreter may find more than usher does, so a follower stays unless an edit is seen to drop it.
        write = events.templates.get(subject)
        named_before = template_of(subject, write.old).dependency_ids if write and write.old else set()
        wanted = template.dependency_ids | (following - named_before)
    plane.budget.spend((_OBJECT_COST + _CLUSTER_COST * len(_held(binding))) * len(following | wanted))
    for dependency in filter(None, map(plane.template, sorted(following | wanted))):
        yield dependency, tuple(_held(binding)) if dependency.id in wanted else ()


def _is_news(plane: ControlPlane, move: _Move, deferred: Deferred) -> bool:
    """False for what that later event would have done without the change too. `plane` is from before the change."""
    before, after = move.transition.before.binding, move.transition.after
    if deferred.repeat is None or before is None or after is None:
        return True
    otherwise = deferred.repeat.run(plane, before, move.descending).held
    then = deferred.binding.held
    if not deferred.repeat.afresh:
        return then != otherwise
    # A rebalancing nearly always shifts some replicas, so only clusters that come or go are worth a line.
    return not (then.keys() ^ after.held.keys()) <= (otherwise.keys() ^ before.held.keys())
