"""Which NodeClaims of a pool are drifted, and which ones an edit of the pool or of its class makes so.

It follows Karpenter's `pkg/controllers/nodeclaim/disruption/drift.go` and each provider's `pkg/cloudprovider/drift.go`.
"""

from collections.abc import Iterator
from typing import NamedTuple

import msgspec

from policies.engine import Kind, State, lazy
from policies.engine.budget import Budget
from policies.engine.decoding import decode
from policies.karpenter.kinds import AUTO_NODE_CLASS, CLASS_KINDS, EC2_NODE_CLASS, NODE_POOL
from policies.karpenter.model import hashes
from policies.karpenter.model.budgets import ReplacementPace, pace_of
from policies.karpenter.model.hashes import StoredHash
from policies.karpenter.model.requirements import PoolRequirements
from policies.karpenter.model.selectors import SelectorEdit
from policies.karpenter.model.usage import is_made_by_eks
from policies.karpenter.tables import ClaimGroups, ClaimRow, ClassRow, PoolRow, stored_class
from policies.karpenter.views import EC2Spec, PoolSpec

REQUIREMENTS = "spec.template.spec.requirements"
CLASS_REFERENCE = "spec.template.spec.nodeClassRef"

# The condition `Drifted` lags behind an edit, so these reasons are worked out afresh.
_RECOMPUTED_REASONS = ("NodePoolDrifted", "RequirementsDrifted", "NodeClassDrift")

_STEPS_PER_POOL = 1500
_STEPS_PER_VALUE = 50
_STEPS_PER_GROUP = 100
_STEPS_PER_KEY = 15
_STEPS_PER_CLAIM = 12


def steps_to_read(spec_json: bytes) -> int:
    """What it costs to decode a spec and go through its values, of which there is about one for each comma."""
    return len(spec_json) // 8 + spec_json.count(b",") * _STEPS_PER_VALUE


class PoolSetup:
    """One version of a pool, with the version of its class that goes with it."""

    def __init__(self, pool: PoolRow, node_class: ClassRow | None, work: Budget) -> None:
        self.pool = pool
        self.node_class = node_class
        self._work = work

    @classmethod
    def with_stored_class(cls, pool: PoolRow, state: State, work: Budget) -> "PoolSetup":
        return cls(pool, stored_class(pool.node_class, state), work)

    @property
    def usable_class(self) -> ClassRow | None:
        """Providers look for no drift in a class that is missing or being deleted."""
        return self.node_class if self.node_class and self.node_class.live else None

    @lazy
    def spec(self) -> PoolSpec:
        self._work.spend(_STEPS_PER_POOL + steps_to_read(self.pool.spec_json))
        return self.pool.read_spec()

    @lazy
    def requirements(self) -> PoolRequirements:
        return PoolRequirements(self.spec.template.spec.requirements, self.spec.class_kind)

    def failed_key(self, claim: ClaimRow) -> str | None:
        """The label by which a claim fails the requirements. It has its labels only once it is launched."""
        if not (claim.launched and self.requirements):
            return None
        self._work.spend(len(self.requirements) * _STEPS_PER_KEY + len(claim.labels_json) // 8)
        return self.requirements.failed_key(claim.read_labels())

    def why_due(self, claim: ClaimRow) -> str | None:
        """Why a claim is due to be replaced or removed as things stand."""
        self._work.spend(_STEPS_PER_GROUP)
        if not claim.live:
            return "it is being deleted"
        if self.was_made_from_other_content(claim):
            source = "pool's template" if _is_outdated(claim.pool_hash, self.pool.hash) else "class"
            return f"it was made from another version of the {source}"
        if _has_drifted_in_the_cloud(claim):
            return f"it has drifted ({claim.drifted or 'no reason given'})"
        key = self.failed_key(claim)
        return None if key is None else f"it fails the requirements on {key}"

    def not_due(self, claims: ClaimGroups) -> list[str]:
        return [name for claim, names in claims.items() if self.why_due(claim) is None for name in names]

    def was_made_from_other_content(self, claim: ClaimRow) -> bool:
        node_class = self.usable_class
        in_class = node_class is not None and _is_outdated(claim.class_hash, node_class.hash)
        return in_class or _is_outdated(claim.pool_hash, self.pool.hash)

    def pace(self, state: State) -> ReplacementPace:
        ref, class_fault = self.pool.node_class, ""
        if self.node_class and not self.node_class.live:
            class_fault = f"{ref} is being deleted"
        elif ref and not self.node_class and state.is_complete(ref.kind) and not is_made_by_eks(ref):
            class_fault = f"{ref} does not exist"
        return pace_of(
            self.spec, self._work, class_fault=class_fault, is_of_inference_set=self.pool.is_of_inference_set
        )


class DriftCause(NamedTuple):
    """A changed field of the pool or of its class."""

    kind: Kind
    field: str
    # What usher cannot see, as a clause. It is empty if the claim is sure to drift.
    doubt: str = ""
    is_near_certain: bool = False

    @property
    def is_sure(self) -> bool:
        """Certain, or near enough for a warning and for the guard."""
        return not self.doubt or self.is_near_certain


class ClassEdit:
    """The difference between two versions of a class, which all the pools of that class share."""

    def __init__(self, old: ClassRow, new: ClassRow, work: Budget) -> None:
        self.old = old
        self.new = new
        # The changed fields that the provider hashes.
        self.hashed: list[DriftCause] = []
        # The causes in a class whose controller is not public.
        self._opaque: list[DriftCause] = []
        self._selectors: SelectorEdit | None = None
        if old.spec_json == new.spec_json or old.kind != new.kind:
            return
        work.spend(steps_to_read(old.spec_json) + steps_to_read(new.spec_json))
        kind = new.kind
        if kind in CLASS_KINDS:
            fields = hashes.changed_class_fields(kind, old.spec, new.spec, old.hash.version)
            self.hashed = [DriftCause(kind, field) for field in fields]
        if kind == EC2_NODE_CLASS:
            selectors = SelectorEdit(decode(old.spec_json, EC2Spec)[0], decode(new.spec_json, EC2Spec)[0])
            self._selectors = selectors if selectors.may_replace_nodes else None
        if kind == AUTO_NODE_CLASS and old.spec != new.spec:
            self._opaque = [DriftCause(kind, "spec", "EKS does not publish which edits replace nodes")]

    @property
    def may_replace_nodes(self) -> bool:
        return bool(self.hashed or self._opaque or self._selectors)

    def causes(self, claim: ClaimRow) -> Iterator[DriftCause]:
        if _follows(claim.class_hash, self.old.hash):
            yield from self.hashed
        yield from self._opaque
        for each in self._selectors.doubts(claim.image, claim.read_labels()) if self._selectors else ():
            doubt = f"only the cloud can tell {each.question}"
            yield DriftCause(EC2_NODE_CLASS, each.field, doubt, each.is_near_certain)


class Drift:
    """What an edit does to the claims of one pool. All the lists hold names of claims."""

    def __init__(self) -> None:
        # The claims that were not due before the edit, and those that are not due after it.
        self.before: list[str] = []
        self.after: list[str] = []
        self.by_cause: dict[DriftCause, list[str]] = {}
        # The claims that drift for sure, and those that almost surely do. The other lost claims are in doubt.
        self.certain: list[str] = []
        self.near_certain: list[str] = []
        # What usher cannot see, as far as it decides whether a claim stays. The dictionary is an ordered set.
        self.doubts: dict[str, None] = {}
        # How many claims were made from other content, which the edit may happen to restore.
        self.outdated = 0


class PoolEdit:
    """A pool before and after a change to it, to its class, or to both."""

    def __init__(self, before: PoolSetup, after: PoolSetup, class_edit: ClassEdit | None, work: Budget) -> None:
        """`class_edit` leads to the class in `after`. It is None if that class is missing or being deleted."""
        self.before = before
        self.after = after
        self._class_edit = class_edit
        self._work = work

    @classmethod
    def of(cls, before: PoolSetup, after: PoolSetup, class_before: ClassRow | None, work: Budget) -> "PoolEdit":
        """`class_before` is the class that the pool names afterwards, as it was before the change."""
        # A class without a stored hash, such as a new one, is compared with the class that the claims were made from.
        old = class_before if class_before and class_before.hash.value else before.usable_class
        new = after.usable_class
        return cls(before, after, ClassEdit(old, new, work) if old and new else None, work)

    @lazy
    def hashed(self) -> list[DriftCause]:
        old, new = self.before.pool.spec_json, self.after.pool.spec_json
        if old == new:
            return []
        self._work.spend(steps_to_read(old) + steps_to_read(new))
        fields = hashes.changed_template_fields(msgspec.json.decode(old), msgspec.json.decode(new))
        return [DriftCause(NODE_POOL, field) for field in fields]

    @property
    def may_replace_nodes(self) -> bool:
        if self._class_edit and self._class_edit.may_replace_nodes:
            return True
        return bool(self.hashed) or not self._keeps_requirements

    @lazy
    def _keeps_requirements(self) -> bool:
        if self.before.pool.spec_json == self.after.pool.spec_json:
            return True
        return self.before.spec.template.spec.requirements == self.after.spec.template.spec.requirements

    @property
    def _changes_hashed_content(self) -> bool:
        return bool(self.hashed or (self._class_edit and self._class_edit.hashed))

    def drift(self, claims: ClaimGroups) -> Drift:
        drift = Drift()
        for claim, names in claims.items():
            self._work.spend(_STEPS_PER_GROUP + len(names) * _STEPS_PER_CLAIM)
            if not claim.live or _has_drifted_in_the_cloud(claim):
                continue
            if self.before.was_made_from_other_content(claim):
                drift.outdated += len(names) if self._changes_hashed_content else 0
                continue
            failed_before = self.before.failed_key(claim) is not None
            fails = failed_before if self._keeps_requirements else self.after.failed_key(claim) is not None
            causes = self._causes(claim, fails)
            if not causes:
                drift.after += names
            if not failed_before:
                drift.before += names
                _record(drift, causes, list(names))
        return drift

    def _causes(self, claim: ClaimRow, fails_requirements: bool) -> list[DriftCause]:
        causes = list(self.hashed) if _follows(claim.pool_hash, self.before.pool.hash) else []
        if fails_requirements:
            causes.append(DriftCause(NODE_POOL, REQUIREMENTS))
        if self._class_edit is None:
            return causes
        of_class = list(self._class_edit.causes(claim))
        if self.before.pool.node_class == self.after.pool.node_class:
            return causes + of_class
        # The pool names another class, so whatever differs in that class comes from the reference.
        moved = DriftCause(NODE_POOL, CLASS_REFERENCE)
        if moved in causes:
            return causes
        if _is_outdated(claim.class_hash, self._class_edit.old.hash):
            return [*causes, moved]
        return causes + list(dict.fromkeys(each._replace(kind=NODE_POOL, field=CLASS_REFERENCE) for each in of_class))


def remark_on_outdated(count: int) -> str:
    """Restoring exactly the content that a claim was made from cures its drift, which usher cannot see."""
    if count == 1:
        return "1 node drifted earlier, and stays if this restores what it was made from"
    return f"{count} nodes drifted earlier, and stay if this restores what they were made from"


def _record(drift: Drift, causes: list[DriftCause], names: list[str]) -> None:
    for cause in causes:
        drift.by_cause.setdefault(cause, []).extend(names)
    if any(not cause.doubt for cause in causes):
        drift.certain += names
        return
    drift.doubts |= dict.fromkeys(cause.doubt for cause in causes)
    if any(cause.is_near_certain for cause in causes):
        drift.near_certain += names


def _has_drifted_in_the_cloud(claim: ClaimRow) -> bool:
    return claim.drifted is not None and claim.drifted not in _RECOMPUTED_REASONS


def _is_outdated(of_claim: StoredHash, stored: StoredHash) -> bool:
    is_comparable = bool(of_claim.value and stored.value) and of_claim.version == stored.version
    return is_comparable and of_claim.value != stored.value


def _follows(of_claim: StoredHash, stored: StoredHash) -> bool:
    """Whether a claim drifts when the hashed content changes. State that was written by hand has no hashes."""
    return not stored.value or of_claim == stored
