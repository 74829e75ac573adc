"""Reads the state for the model: the fleet, where each placement is, and what it carries."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from policies.engine import Key, Object, ObjectId, Ref, State, Table, lazy
from policies.engine.budget import Budget
from policies.engine.change import Change
from policies.engine.decoding import view_of
from policies.engine.state import Row
from policies.engine.views import Document
from policies.fleet.kinds import BINDING_KINDS, CLUSTER_OVERRIDE, OVERRIDE, PLACEMENT_KINDS
from policies.fleet.model.members import Fleet, Member, fleet_time
from policies.fleet.model.overrides import OverrideTarget, ParsedOverride
from policies.fleet.model.placements import BindingRow, PlacementRow, picks_of
from policies.fleet.model.scheduler import PlacementSchedule, Scheduler
from policies.fleet.model.selection import LabelsByName, ResourceSelection, SelectionFailure, is_skipped_object
from policies.fleet.model.terms import ParsedPolicy
from policies.fleet.tables import BINDINGS, MEMBERS, NAMESPACES, PLACEMENTS, BindingsByPlacement, OverridesByTarget
from policies.fleet.views import SELECTION_SCOPES, PlacementSpec, ResourceOverride
from policies.kube.filters import Reason
from policies.kube.namespaces import NAMESPACE

_HIDDEN_CLUSTERS = "its status does not show whether the named clusters that are not eligible still hold it"
_STEPS_PER_ROW = 8


class Hub:
    """The hub cluster as the state shows it. What it derives is kept, so make one for each review or change."""

    def __init__(self, state: State, real_time: float, budget: Budget) -> None:
        self.state = state
        self.real_time = real_time
        self.budget = budget

    def rows(self, table: Table[Row]) -> Mapping[Key, Row]:
        return self.state.rows(table)

    @lazy
    def time(self) -> float:
        return fleet_time(self.rows(MEMBERS).values(), self.real_time)

    @lazy
    def fleet(self) -> Fleet:
        return Fleet(self.rows(MEMBERS).values(), self.time)

    def scheduler(self, spec: PlacementSpec, namespace: str) -> Scheduler:
        return Scheduler(ParsedPolicy(spec, namespace), self.fleet, self.budget)

    def selection(self, spec: PlacementSpec, namespace: str) -> ResourceSelection:
        return ResourceSelection(spec.resource_selectors, namespace, self._labels_by_name, self.budget)

    def placement(self, key: Key) -> PlacementRow | None:
        return self.rows(PLACEMENTS[PLACEMENT_KINDS.of(key[0])]).get(key)

    def placements(self) -> Iterator[tuple[Key, PlacementRow]]:
        for table in PLACEMENTS.values():
            self.budget.spend(_STEPS_PER_ROW * len(self.rows(table)))
            yield from self.rows(table).items()

    def bindings(self, placement: Key) -> list[BindingRow]:
        return self.state.index(BindingsByPlacement).of(placement)

    def lists_bindings(self, placement: Key) -> bool:
        """A state without any binding was most likely saved without them."""
        return bool(self.rows(BINDINGS[BINDING_KINDS.of(placement[0])]))

    def recorded_schedule(self, key: Key, placement: PlacementRow) -> PlacementSchedule | None:
        """Where the placement is by its bindings, or else by its status. None if it has neither."""
        bindings = self.bindings(key)
        if bindings:
            return PlacementSchedule(picks_of(bindings))
        if not (placement.reason or placement.listed):
            return None
        if not placement.listed and self.lists_bindings(key):
            return PlacementSchedule({})
        doubt = placement.history_doubt or (_HIDDEN_CLUSTERS if placement.hidden else "")
        return PlacementSchedule(placement.listed, doubt=doubt)

    def schedule(self, key: Key, placement: PlacementRow) -> PlacementSchedule:
        """Where the placement is. If nothing records that, it is where the scheduler would put it."""
        recorded = self.recorded_schedule(key, placement)
        if recorded is not None:
            return recorded
        failure = self.selection(placement.spec, key[0]).failure
        if failure and not failure.doubt:
            return PlacementSchedule({}, selection_obstacle(failure))
        fresh = self.scheduler(placement.spec, key[0]).run({}, new_policy=True)
        return fresh._replace(doubt=failure.doubt) if failure else fresh

    def possible_schedules(self, key: Key, placement: PlacementRow) -> list[PlacementSchedule]:
        """For the rules of other objects. They cannot see whether a manifest that is being applied has a new policy."""
        schedule = self.schedule(key, placement)
        if not placement.is_being_applied:
            return [schedule]
        scheduler = self.scheduler(placement.spec, key[0])
        return [scheduler.run(schedule.picks, new_policy=new_policy) for new_policy in (True, False)]

    def skips(self, identity: ObjectId) -> bool:
        """Whether this is a known object that no placement would carry."""
        objects = self.state.objects or {}
        return identity in objects and is_skipped_object(identity, objects[identity].document, objects)

    def carriers(self, identity: ObjectId, version: str, labels: Mapping[str, str]) -> list[tuple[Key, PlacementRow]]:
        """The placements that select an object."""
        if self.skips(identity):
            return []
        found = [
            (key, placement)
            for key, placement in self.placements()
            if key[0] in ("", identity.namespace)
            and self.selection(placement.spec, key[0]).selects(identity, version, labels)
        ]
        return sorted(found, key=lambda each: each[0])

    def override_refs(self, identity: ObjectId, version: str) -> list[Ref]:
        """The overrides that name an object or its namespace, in the order in which they apply."""
        index = self.state.index(OverridesByTarget)
        named = OverrideTarget(identity.group, version, identity.kind, identity.name, "")
        outer = OverrideTarget("", "v1", NAMESPACE.name, identity.namespace, "") if identity.namespace else named
        targets = [outer._replace(scope=scope) for scope in SELECTION_SCOPES]
        cluster_wide = {ref for target in targets for ref in index.selecting(CLUSTER_OVERRIDE, "", target)}
        own = index.selecting(OVERRIDE, identity.namespace, named)
        return sorted([*cluster_wide, *own], key=lambda ref: ref.key)

    def overrides(self, refs: Sequence[Ref]) -> list[ParsedOverride]:
        """Only the command line has their patches."""
        objects = self.state.objects or {}
        return [
            ParsedOverride(ref, view_of(objects[ref.id].document, ResourceOverride).spec)
            for ref in refs
            if ref.id in objects
        ]

    def _labels_by_name(self, group: str, kind: str, namespace: str) -> LabelsByName | None:
        if (group, kind) == (NAMESPACE.group, NAMESPACE.name):
            return self._namespaces
        if self.state.objects is None:
            return None
        return {
            identity.name: labels_of(stored.document)
            for identity, stored in self.state.objects_of(group, kind).items()
            if identity.namespace == namespace and not self.skips(identity)
        }

    @lazy
    def _namespaces(self) -> LabelsByName | None:
        """Every hub has some, so a state without any says nothing about them, whatever the inputs add."""
        rows = self.rows(NAMESPACES)
        is_known = rows and self.state.knows(NAMESPACES) and NAMESPACE not in self.state.absent_before
        return _ByName(rows) if is_known else None


class _ByName(Mapping[str, Mapping[str, str]]):
    """The rows of a cluster-scoped kind by name alone, without a copy."""

    def __init__(self, rows: Mapping[Key, Mapping[str, str]]) -> None:
        self._rows = rows

    def __getitem__(self, name: str) -> Mapping[str, str]:
        return self._rows["", name]

    def __iter__(self) -> Iterator[str]:
        return (name for _, name in self._rows)

    def __len__(self) -> int:
        return len(self._rows)


class HubBeforeOrAfter(Hub):
    """The hub on one side of a change."""

    def __init__(self, change: Change, *, after: bool) -> None:
        super().__init__(change.state, change.time, change.budget)
        self._change = change
        self._after = after
        self._rows: dict[Table[Any], Mapping[Key, Any]] = {}

    def rows(self, table: Table[Row]) -> Mapping[Key, Row]:
        if table not in self._rows:
            self._rows[table] = self._change.after(table) if self._after else self._change.before(table)
        return self._rows[table]

    def bindings(self, placement: Key) -> list[BindingRow]:
        if placement not in self.rebound:
            return super().bindings(placement)
        with self._change.applied() if self._after else self._change.undone():
            return super().bindings(placement)

    @lazy
    def rebound(self) -> dict[Key, list[ObjectId]]:
        """For each placement, those of its bindings that the change writes."""
        written: dict[Key, list[ObjectId]] = {}
        for table in BINDINGS.values():
            for each in self._change.rows(table):
                for row in filter(None, (each.old, each.new)):
                    written.setdefault((each.key[0], row.placement), []).append(each.write.id)
        return written


class HubWithMember(Hub):
    """A copy of `hub` in which `member` replaces the cluster `name`. If `member` is None, that cluster is absent."""

    def __init__(self, hub: Hub, name: str, member: Member | None) -> None:
        super().__init__(hub.state, hub.real_time, hub.budget)
        members = [other for other in hub.fleet.members if other.name != name]
        self.fleet = Fleet([*members, member] if member else members, hub.time)


def selection_obstacle(failure: SelectionFailure) -> Reason:
    return Reason.plain(f"the hub does not act on it, because {failure.cause}")


def labels_of(document: Document) -> dict[str, str]:
    return view_of({"metadata": document.get("metadata")}, Object).metadata.labels


def version_of(document: Document) -> str:
    return str(document.get("apiVersion", "")).rpartition("/")[2]
