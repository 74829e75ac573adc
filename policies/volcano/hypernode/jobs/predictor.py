"""Which HyperNodes could hold each Job and PodGroup, before and after a change."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from typing import NamedTuple

from msgspec.structs import replace

from policies.engine import Effect, Kind, ObjectId, Prediction, Table, Target, Unchecked, lazy
from policies.engine.change import Change, Write
from policies.engine.predictions import DOMAINS, compare
from policies.engine.predictor import Predictor
from policies.engine.state import RowEdit
from policies.volcano.config_maps import CONFIG_MAP, CONTROLLER_NAME_ENDING, SCHEDULER_NAME_ENDING
from policies.volcano.hypernode.discovery.forest import Forest
from policies.volcano.hypernode.discovery.passes import DiscoveryPass, pass_after
from policies.volcano.hypernode.jobs.explanation import reason_for
from policies.volcano.hypernode.jobs.kinds import JOB, POD_GROUP
from policies.volcano.hypernode.jobs.model.assessment import Assessment
from policies.volcano.hypernode.jobs.tables import CAPACITIES, JOBS, POD_GROUPS, SCHEDULERS, SchedulerRow
from policies.volcano.hypernode.jobs.views import GangObject
from policies.volcano.hypernode.kinds import HYPERNODE, NODE
from policies.volcano.hypernode.model.topology import Topology
from policies.volcano.hypernode.tables import HYPERNODES, NODES, HyperNodeRow

_GANG_TABLES: tuple[Table[GangObject], ...] = (JOBS, POD_GROUPS)
_UNCONFINED = "no tier limit confines it any more, so it may span the cluster"


class _Subject(NamedTuple):
    kind: Kind
    identity: ObjectId
    old: GangObject | None
    new: GangObject | None
    write: Write | None


class _Absent(NamedTuple):
    """Why a job has no prediction. A plan shows the headline if the job had one before."""

    headline: str
    doubt: str = ""


_Outcome = Prediction | _Absent | Unchecked


def dependents(change: Change) -> Iterator[ObjectId]:
    """Any Node or HyperNode can be the last one with room, so a change to one concerns every job with a topology."""
    keeps_old_settings = any(row.old and not _loads(row.new, change) for row in change.rows(SCHEDULERS))
    # Findings rest on the objects as written. Where Volcano goes by another tree or file, only the effects are true.
    if _cluster_changes(change) and not (keeps_old_settings or pass_after(change)):
        for table in _GANG_TABLES:
            yield from (ObjectId(table.kind.group, table.kind.name, *key) for key in change.after(table))


def _cluster_changes(change: Change) -> list[ObjectId]:
    """The written objects that the fit test can tell from their stored versions."""
    changed = [row.write.id for row in change.rows(HYPERNODES) if _spec(row.old) != _spec(row.new)]
    changed += (row.write.id for row in change.rows(NODES) if row.old != row.new)
    changed += (row.write.id for row in change.rows(CAPACITIES) if row.old != row.new)
    changed += (row.write.id for row in change.rows(SCHEDULERS) if row.old != row.new and _loads(row.new, change))
    return changed


def _loads(row: SchedulerRow | None, change: Change) -> bool:
    """A running scheduler keeps its settings when its file is rejected or deleted."""
    return row is not None and row.loaded(change.config) is not None


def _spec(row: HyperNodeRow | None) -> object:
    return row and row.spec


class GangPredictor(Predictor):
    about = DOMAINS
    kinds = (JOB, POD_GROUP, NODE, HYPERNODE, CONFIG_MAP)
    needs = (HYPERNODE, NODE)

    def is_moved_by(self, write: Write) -> bool:
        if write.kind in (JOB, POD_GROUP):
            return True
        # The server keeps no jobs, so it can predict only the one that is written.
        if not self._has_stored_jobs:
            return False
        if write.kind == CONFIG_MAP:
            return write.id.name.endswith((SCHEDULER_NAME_ENDING, CONTROLLER_NAME_ENDING))
        return write.kind in self.kinds

    def models(self, write: Write) -> bool:
        """An edit of either ConfigMap does much that is not predicted."""
        return write.kind != CONFIG_MAP and self.is_moved_by(write)

    def effects(self) -> Iterator[Effect | Unchecked]:
        cluster_changes = _cluster_changes(self.change) + (self._discovery.causes if self._discovery else [])
        subjects = list(self._subjects(every=bool(cluster_changes) or self.change.exhaustive))
        if not subjects:
            return
        changes_state = bool(cluster_changes or self.change.rows(SCHEDULERS))
        with self.change.undone() if changes_state else nullcontext():
            before = [self._predict(subject, subject.old, None) for subject in subjects]
            reached = self._reached_by(cluster_changes)
        with self._settled() if changes_state else nullcontext() as forest:
            after = [self._predict(each, each.new, each.old if each.write else None) for each in subjects]
            after = [_as_discovered(outcome, forest) for outcome in after]
            for name, causes in self._reached_by(cluster_changes).items():
                reached.setdefault(forest.shown(name) if forest else name, set()).update(causes)
        for subject, old, new in zip(subjects, before, after, strict=True):
            if isinstance(new, Unchecked):
                if subject.write or isinstance(old, Prediction):
                    yield new
                continue
            effect = _effect(old, new)
            if effect:
                yield replace(effect, causes=_causes(effect, subject, reached, cluster_changes))

    def current(self, identity: ObjectId) -> Iterator[Prediction]:
        is_hypernode = (identity.group, identity.kind) == (HYPERNODE.group, HYPERNODE.name)
        for subject in self._subjects(every=True):
            if is_hypernode or subject.identity == identity:
                outcome = self._predict(subject, subject.new, None, with_reasons=True)
                if isinstance(outcome, Prediction) and (not is_hypernode or identity.name in outcome.targets):
                    yield outcome

    @lazy
    def _has_stored_jobs(self) -> bool:
        return any(self.state.rows(table) for table in _GANG_TABLES) or bool(self.change.writes_of(JOB, POD_GROUP))

    @lazy
    def _discovery(self) -> DiscoveryPass | None:
        return pass_after(self.change)

    @contextmanager
    def _settled(self) -> Iterator[Forest | None]:
        """The state once Volcano has acted on the change. It gives what label discovery builds, if that runs."""
        unloaded = (row for row in self.change.rows(SCHEDULERS) if not _loads(row.new, self.change))
        edits: list[RowEdit] = [(SCHEDULERS, row.key, row.old) for row in unloaded]
        with self.change.applied():
            forest = Forest(self._discovery.types, self.state, self.change.budget) if self._discovery else None
            with self.state.assuming_rows(edits + (forest.row_edits() if forest else [])):
                yield forest

    def _subjects(self, every: bool) -> Iterator[_Subject]:
        for table in _GANG_TABLES:
            kind = table.kind
            written = {row.key: row for row in self.change.rows(table)}
            for row in written.values():
                yield _Subject(kind, row.write.id, row.old, row.new, row.write)
            for key, stored in self.state.rows(table).items() if every else ():
                if key not in written:
                    yield _Subject(kind, ObjectId(kind.group, kind.name, *key), stored, stored, None)

    def _predict(
        self, subject: _Subject, obj: GangObject | None, old: GangObject | None, *, with_reasons: bool = False
    ) -> _Outcome:
        if obj is None:
            return _Absent("is deleted" if subject.write and subject.write.request.object is None else _UNCONFINED)
        change = self.change
        assessment = Assessment(subject.kind, obj, old, self.state, change.config, change.budget)
        if not obj.is_live(assessment.is_job):
            return _Absent("needs no place of its own any more")
        if assessment.own_limit is None or assessment.is_unenforced:
            return _Absent(_UNCONFINED)
        if assessment.why_not_tested:
            return Unchecked(f"whether a job could fit was not tested: {assessment.why_not_tested}")
        fitting: dict[str, Target] = {}
        excluded: dict[str, str] = {}
        for each in assessment.candidates():
            reason = reason_for(each, assessment) if with_reasons else ""
            if assessment.test.fits(each.shape):
                fitting |= dict.fromkeys(each.names, Target(reason=reason))
            elif with_reasons:
                excluded |= dict.fromkeys(each.names, reason)
        when = " if it had to start again" if obj.is_running else ""
        return Prediction(
            subject=subject.identity,
            api_version=subject.kind.api_version(),
            about=DOMAINS,
            targets=fitting,
            excluded=excluded,
            noun=assessment.noun(may_quote=change.may_quote("")),
            note="" if fitting else f"on today's Nodes it would stay pending{when}",
            doubt="its tier name is in use on several tiers" if assessment.has_ambiguous_tier_name else "",
        )

    def _reached_by(self, changed: Collection[ObjectId]) -> dict[str, set[ObjectId]]:
        """For each HyperNode, the changed Nodes and HyperNodes under it."""
        topology = self.state.index(Topology)
        reached: dict[str, set[ObjectId]] = {}
        for identity in changed:
            if identity.kind != CONFIG_MAP.name:
                lowest = topology.owners.get(identity.name, ()) if identity.kind == NODE.name else [identity.name]
                for name in topology.lineage(lowest):
                    reached.setdefault(name, set()).add(identity)
        return reached


def _effect(old: _Outcome, new: Prediction | _Absent) -> Effect | None:
    before = old if isinstance(old, Prediction) else None
    if isinstance(new, Prediction):
        return compare(before, new)
    if before is None:
        return None
    return compare(before, replace(before, targets={}, note="", headline=new.headline, doubt=new.doubt))


def _as_discovered(outcome: _Outcome, forest: Forest | None) -> _Outcome:
    """Show the new HyperNodes as the discovery ConfigMap's own effect does."""
    if forest is None or isinstance(outcome, Unchecked):
        return outcome
    if isinstance(outcome, _Absent):
        return outcome._replace(doubt=forest.doubt)
    doubt = outcome.doubt or forest.doubt
    if forest.with_two_parents:
        doubt = "a discovered HyperNode gets two parents, and the scheduler then skips every job with a topology"
    targets = {forest.shown(name): target for name, target in outcome.targets.items()}
    return replace(outcome, targets=targets, doubt=doubt)


def _causes(
    effect: Effect, subject: _Subject, reached: Mapping[str, set[ObjectId]], changed: Collection[ObjectId]
) -> tuple[ObjectId, ...]:
    causes = {cause for name in (*effect.gained, *effect.lost) for cause in reached.get(name, ())}
    causes.update(identity for identity in changed if identity.kind == CONFIG_MAP.name)
    if subject.write:
        causes.add(subject.identity)
    # A HyperNode elsewhere, written or discovered, can change what a tier name means or which tier the root has.
    hypernodes = {identity for identity in changed if identity.kind == HYPERNODE.name}
    return tuple(sorted(causes or hypernodes or set(changed)))
