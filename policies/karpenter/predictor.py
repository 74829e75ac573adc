"""For each NodePool, the NodeClaims that are not due to be replaced or removed, before and after a change."""

from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from heapq import nlargest
from typing import Any

from policies.engine import Effect, ObjectId, Prediction, Ref, Request, lazy
from policies.engine.change import RowChange, Write
from policies.engine.predictions import NODE_CLAIMS, compare, targets
from policies.engine.predictor import Predictor
from policies.engine.text import counted, listed
from policies.karpenter.kinds import NODE_CLAIM, NODE_POOL, WATCHED_CLASS_KINDS
from policies.karpenter.model.drift import ClassEdit, Drift, DriftCause, PoolEdit, PoolSetup, remark_on_outdated
from policies.karpenter.model.usage import is_owned_by, leaves_orphans
from policies.karpenter.settings import NodeClassSettings
from policies.karpenter.tables import (
    CLAIMS,
    CLASS_TABLE_OF,
    POOLS,
    ClaimGroups,
    ClaimRow,
    ClassRow,
    NodeLinks,
    PoolRow,
    stored_class,
    stored_pool,
)

# `NODE_CLAIMS` leaves out drifted nodes, which still run until a budget lets them go. This counts them too.
RUNNING_NODE_CLAIMS = "runningNodeClaims"

_REMOVED = ("spared", "removed")
_HELD = ("spared", "due to be replaced")
_UNCOUNTED = ("counted", "no longer counted")
_PODS_DECIDE = "the pods on the nodes decide which ones are removed"


class NodeClaimPredictor(Predictor):
    about = NODE_CLAIMS
    kinds = (NODE_POOL, NODE_CLAIM, *WATCHED_CLASS_KINDS)
    needs = (NODE_POOL, NODE_CLAIM)
    guarded = (NODE_POOL, *WATCHED_CLASS_KINDS)

    def is_moved_by(self, write: Write) -> bool:
        # Karpenter writes claims all day, and one such write moves one node at most.
        return write.kind in self.kinds and not (write.kind == NODE_CLAIM and write.request.origin == "admission")

    def is_by_upstream(self, request: Request) -> bool:
        accounts = self.change.config.settings(NodeClassSettings).controller_accounts
        return any(fnmatchcase(request.user.username, account) for account in accounts)

    def effects(self) -> Iterator[Effect]:
        for write in self.change.writes_of(*self.kinds):
            self.change.budget.spend(len(write.request.object or b"") + len(write.request.old_object or b""))
        for name in sorted(self._reached_pools()):
            for effect in self._effects_on(name):
                # A preview speaks of a pool that loses nothing only if that pool is written.
                if effect.moves or effect.subject in effect.causes:
                    yield effect

    def current(self, identity: ObjectId) -> Iterator[Prediction]:
        pool = stored_pool(identity.name, self.state) if identity == _pool_id(identity.name) else None
        if pool is None:
            return
        setup = PoolSetup.with_stored_class(pool, self.state, self.change.budget)
        staying: list[str] = []
        due: dict[str, str] = {}
        for claim, names in self.state.index(NodeLinks).claims_in(identity.name).items():
            reason = setup.why_due(claim)
            if reason is None:
                staying += names
            else:
                due |= dict.fromkeys(names, reason)
        yield _prediction(identity.name, staying, excluded=due, noun="up-to-date node")

    def _reached_pools(self) -> set[str]:
        change, links = self.change, self.state.index(NodeLinks)
        names = {each.key[1] for each in change.rows(POOLS)} | self._claim_writes.keys()
        for ref in self._class_writes:
            names.update(links.pools_of(ref))
        if change.exhaustive:
            names.update(name for _, name in self.state.rows(POOLS))
        return names

    def _effects_on(self, name: str) -> Iterable[Effect]:
        written = self._pool_writes.get(name)
        old, new = (written.old, written.new) if written else (stored_pool(name, self.state),) * 2
        if not (self.state.index(NodeLinks).claims_in(name) or name in self._claim_writes):
            return ()
        if old is None:
            return [self._creation(name, self._setup(new, after=True))] if new else ()
        if not old.live:
            # The deletion that removes its nodes has happened already.
            return ()
        before = self._setup(old, after=False)
        if new is None:
            return self._deletion(name, before)
        return self._update(name, self._edit(before, self._setup(new, after=True)))

    def _creation(self, name: str, setup: PoolSetup) -> Effect:
        """Claims can be older than their pool, after it was deleted with `--cascade=orphan`."""
        staying = setup.not_due(self._claims(name, after=True))
        doubt = "usher cannot see the template that the existing claims were made from"
        return compare(None, _prediction(name, staying, doubt=doubt), [_pool_id(name)])

    def _deletion(self, name: str, before: PoolSetup) -> Iterator[Effect]:
        claims = self._claims(name, after=False)
        keeps_claims = leaves_orphans(self._pool_writes[name].write.request)
        orphans = {
            claim: names
            for claim, names in self._claims(name, after=True).items()
            if keeps_claims or not is_owned_by(claim, name, before.pool)
        }
        after = _prediction(name, before.not_due(orphans), note="at once: the pool is deleted", verbs=_REMOVED)
        effect = compare(_prediction(name, before.not_due(claims)), after, [_pool_id(name)])
        yield effect
        yield from _with_drifted_nodes(
            effect, _running(claims), _running(orphans), effect.causes, "the pool is deleted"
        )

    def _update(self, name: str, edit: PoolEdit) -> Iterator[Effect]:
        claim_writes = self._claim_writes.get(name, [])
        claims = self._claims(name, after=True)
        drift = edit.drift(claims)
        before = set(edit.before.not_due(self._claims(name, after=False)) if claim_writes else drift.before)
        surplus = _surplus(edit, claims)
        # The pods decide which nodes go, so these names only stand for their number.
        after = set(drift.after).difference(nlargest(surplus, drift.after))
        moved = [each for each in claim_writes if (each.key[1] in before) != (each.key[1] in after)]
        deleted = [each.key[1] for each in moved if each.new is None]
        edited = [each.key[1] for each in moved if each.new and each.key[1] in before]

        causes = [each.write.id for each in moved]
        class_ref = edit.after.pool.node_class
        if class_ref and any(cause.kind != NODE_POOL for cause in drift.by_cause):
            causes.append(class_ref.id)
        is_by_pool = surplus or after - before or any(cause.kind == NODE_POOL for cause in drift.by_cause)
        if name in self._pool_writes and (is_by_pool or not causes):
            causes.append(_pool_id(name))

        note, verbs = self._wording(edit, drift, _removals(edit, surplus, deleted), edited)
        surely_lost = len(drift.certain) + len(drift.near_certain) + len(deleted)
        doubt = _doubt(edit, drift, surplus)
        latest = _prediction(name, after, doubt=doubt, surely_lost=surely_lost, note=note, verbs=verbs)
        effect = compare(_prediction(name, before), latest, causes)
        yield effect
        gone = {each.key[1]: each.write.id for each in claim_writes if each.old and each.old.live and not each.new}
        if surplus or gone:
            running = _running(claims)
            left = running.difference(nlargest(surplus, running))
            why, doubt = _removals(edit, surplus, list(gone)), _PODS_DECIDE if surplus and left else ""
            causes = [*gone.values(), *([effect.subject] if surplus else [])]
            yield from _with_drifted_nodes(effect, running.union(gone), left, causes, why, doubt)

    def _wording(
        self, edit: PoolEdit, drift: Drift, removals: str, edited: Sequence[str]
    ) -> tuple[str, tuple[str, str] | None]:
        """The note and the verbs, which say how fast the nodes go and why."""
        if removals and (not drift.by_cause or edit.after.spec.replicas == 0):
            return f"at once: {removals}", _REMOVED
        if edited and not drift.by_cause:
            return f"the change edits {counted(len(edited), 'NodeClaim')}", _UNCOUNTED
        if not drift.by_cause:
            return remark_on_outdated(drift.outdated) if drift.outdated else "none is replaced", None
        pace = edit.after.pace(self.state)
        changes = _changes(list(drift.by_cause), edit.after.pool.node_class)
        note = f"{pace.clause} ({changes})" if pace.is_held else f"{pace.text}: {changes}"
        if removals:
            note += f"; some go at once: {removals}"
        if drift.outdated:
            note += f"; {remark_on_outdated(drift.outdated)}"
        return note, _HELD if pace.is_held else None

    def _setup(self, pool: PoolRow, after: bool) -> PoolSetup:
        return PoolSetup(pool, self._class(pool.node_class, after), self.change.budget)

    def _edit(self, before: PoolSetup, after: PoolSetup) -> PoolEdit:
        ref, work = after.pool.node_class, self.change.budget
        if ref and ref == before.pool.node_class:
            return PoolEdit(before, after, self._class_edits.get(ref), work)
        return PoolEdit.of(before, after, self._class(ref, after=False), work)

    def _class(self, ref: Ref | None, after: bool) -> ClassRow | None:
        written = self._class_writes.get(ref) if ref else None
        if written is None:
            return stored_class(ref, self.state)
        return written.new if after else written.old

    def _claims(self, pool: str, after: bool) -> ClaimGroups:
        stored = self.state.index(NodeLinks).claims_in(pool)
        if pool not in self._claim_writes:
            return stored
        written = {each.key[1] for each in self._claim_writes[pool]}
        claims = {claim: [name for name in names if name not in written] for claim, names in stored.items()}
        for each in self._claim_writes[pool]:
            claim = each.new if after else each.old
            if claim and claim.pool == pool:
                claims.setdefault(claim, []).append(each.key[1])
        return {claim: names for claim, names in claims.items() if names}

    @lazy
    def _pool_writes(self) -> dict[str, RowChange[PoolRow]]:
        return {each.key[1]: each for each in self.change.rows(POOLS)}

    @lazy
    def _class_writes(self) -> dict[Ref, RowChange[ClassRow]]:
        return {Ref(kind, each.key): each for kind, table in CLASS_TABLE_OF.items() for each in self.change.rows(table)}

    @lazy
    def _class_edits(self) -> dict[Ref, ClassEdit]:
        return {
            ref: ClassEdit(each.old, each.new, self.change.budget)
            for ref, each in self._class_writes.items()
            if each.old and each.new and each.old.live and each.new.live
        }

    @lazy
    def _claim_writes(self) -> dict[str, list[RowChange[ClaimRow]]]:
        """The written claims, by the pools that they belong to before or after."""
        by_pool: dict[str, list[RowChange[ClaimRow]]] = {}
        for each in self.change.rows(CLAIMS):
            for pool in {claim.pool for claim in (each.old, each.new) if claim}:
                by_pool.setdefault(pool, []).append(each)
        return by_pool


def _pool_id(name: str) -> ObjectId:
    return Ref(NODE_POOL, ("", name)).id


def _prediction(pool: str, claims: Iterable[str], about: str = NODE_CLAIMS, **details: Any) -> Prediction:
    subject, version = _pool_id(pool), NODE_POOL.api_version()
    return Prediction(subject=subject, api_version=version, about=about, targets=targets(claims), **details)


def _with_drifted_nodes(
    effect: Effect, running: set[str], left: set[str], causes: Iterable[ObjectId], why: str, doubt: str = ""
) -> Iterator[Effect]:
    """A second effect with every node that goes at once, if those are more than `effect` counts."""
    if len(running - left) > len(effect.lost):
        pool, note = effect.subject.name, f"they go at once, even those that have drifted already: {why}"
        before = _prediction(pool, running, RUNNING_NODE_CLAIMS)
        after = _prediction(pool, left, RUNNING_NODE_CLAIMS, noun="running node", note=note, doubt=doubt)
        yield compare(before, after, causes)


def _running(claims: ClaimGroups) -> set[str]:
    return {name for claim, names in claims.items() if claim.live for name in names}


def _surplus(edit: PoolEdit, claims: ClaimGroups) -> int:
    """How many claims a static pool deletes because `replicas` falls."""
    if edit.before.pool.spec_json == edit.after.pool.spec_json:
        return 0
    old, new = edit.before.spec.replicas, edit.after.spec.replicas
    if old is None or new is None or new >= old:
        return 0
    return max(0, sum(len(names) for claim, names in claims.items() if claim.live) - new)


def _doubt(edit: PoolEdit, drift: Drift, surplus: int) -> str:
    if surplus and edit.after.spec.replicas == 0:
        # Every node goes, whatever the cloud would say of its drift.
        return ""
    of_surplus = [_PODS_DECIDE] if surplus else []
    return "; ".join([*drift.doubts, *of_surplus])


def _removals(edit: PoolEdit, surplus: int, deleted: Sequence[str]) -> str:
    clauses = [f"replicas falls to {edit.after.spec.replicas}"] if surplus else []
    if deleted:
        clauses.append(f"the change deletes {counted(len(deleted), 'NodeClaim')}")
    return ", and ".join(clauses)


def _changes(causes: Sequence[DriftCause], node_class: Ref | None) -> str:
    """Such as "nodeClassRef changes", or "tags, role change in EC2NodeClass gpu"."""
    clauses = []
    for in_pool, place in ((True, ""), (False, f" in {node_class}")):
        fields = (cause.field for cause in causes if (cause.kind == NODE_POOL) == in_pool)
        names = list(dict.fromkeys(field.rpartition(".")[2] for field in fields))
        if names:
            is_plural = len(names) > 1 or names[0].endswith("s")
            clauses.append(f"{listed(names, 3)} {'change' if is_plural else 'changes'}{place}")
    return ", and ".join(clauses)
