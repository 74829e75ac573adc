"""A change as the events that Karmada's controllers get from it."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from msgspec import structs

from policies.engine import Key, ObjectId, lazy
from policies.engine.change import Change, Write
from policies.engine.decoding import view_of
from policies.engine.views import Document
from policies.karmada import kinds, tables
from policies.karmada.model import filters, resources
from policies.karmada.model.claims import Claimant
from policies.karmada.model.dependencies import DEPENDENCY_KINDS
from policies.karmada.model.members import Member
from policies.karmada.model.overriders import metadata_map
from policies.karmada.model.selectors import can_be_claimed
from policies.karmada.views.binding import WorkloadRebalancer
from policies.karmada.views.cluster import Cluster
from policies.karmada.views.placement import Affinity, Placement
from policies.karmada.views.policy import PolicySpec
from policies.kube.filters import passing

REBALANCER = ("apps.karmada.io", "WorkloadRebalancer")
# Their creation lets a policy go on that was waiting for them.
AWAITED_KINDS = (kinds.OVERRIDE_POLICY, kinds.CLUSTER_OVERRIDE_POLICY, kinds.PRIORITY_CLASS)


class ClusterEvent(NamedTuple):
    id: ObjectId
    old: Member | None
    new: Member | None
    # False if only its status changes, of which the scheduler takes no notice.
    is_noticed: bool


class PolicyEvent(NamedTuple):
    old: Claimant | None
    new: Claimant | None

    @property
    def edits_spec(self) -> bool:
        """True for a new policy too."""
        return self.new is not None and (self.old is None or self.old.spec != self.new.spec)

    @property
    def edits_bindings(self) -> bool:
        """Whether it changes what a refresh copies into a binding."""
        return self.old is None or self.new is None or _copied(self.old.spec) != _copied(self.new.spec)


def _copied(spec: PolicySpec) -> PolicySpec:
    return structs.replace(
        spec, resource_selectors=(), priority=0, preemption="", activation_preference="", dependent_overrides=()
    )


class Events:
    def __init__(self, change: Change) -> None:
        self._change = change
        self.clusters = {
            each.key[1]: ClusterEvent(each.write.id, each.old, each.new, _is_noticed(each.write))
            for each in change.rows(tables.MEMBERS)
        }
        self.policies: dict[Key, PolicyEvent] = {
            each.key: PolicyEvent(each.old, each.new)
            for table in (tables.POLICIES, tables.CLUSTER_POLICIES)
            for each in change.rows(table)
        }
        self._matches: dict[int, tuple[Affinity, set[str], set[str]]] = {}

    @lazy
    def templates(self) -> dict[ObjectId, Write]:
        """The objects that are created, edited or deleted."""
        writes = (write for write in self._change.writes if can_be_claimed(write.id))
        return {write.id: write for write in writes if _without_claim(write.old) != _without_claim(write.new)}

    def may_be_unedited(self, identity: ObjectId) -> bool:
        """Whether a written manifest only lacks what the stored object has, as it does the API server's defaults."""
        write = self.templates[identity]
        old, new = _without_claim(write.old), _without_claim(write.new)
        # Between two manifests, or two copies of the stored object, a field that is missing has been removed.
        if not (old and new and old["metadata"].get("uid")) or "resourceVersion" in new["metadata"]:
            return False
        # The API server stores a Secret's `stringData` as `data`.
        return _adds_nothing(new | {"stringData": None}, old, write.old_is_whole)

    @lazy
    def deleted_namespaces(self) -> dict[str, ObjectId]:
        deleted = (write.id for write in self._change.writes if write.request.operation == "DELETE")
        return {identity.name: identity for identity in deleted if identity[:2] == ("", "Namespace")}

    def deletion_of(self, identity: ObjectId) -> ObjectId | None:
        """The write that deletes an object: its own, or that of its namespace."""
        write = self.templates.get(identity)
        if write and write.request.operation == "DELETE":
            return identity
        return self.deleted_namespaces.get(identity.namespace)

    @lazy
    def new_dependencies(self) -> set[ObjectId]:
        """The new objects that could follow a workload."""
        created = (identity for identity, write in self.templates.items() if write.request.operation == "CREATE")
        return {identity for identity in created if not identity.group and identity.kind in DEPENDENCY_KINDS}

    @lazy
    def rebalanced(self) -> dict[ObjectId, ObjectId]:
        """For each workload that a written WorkloadRebalancer newly names, that WorkloadRebalancer."""
        found = {}
        for write in self._change.writes:
            if write.id[:2] == REBALANCER:
                old, new = (view_of(each or {}, WorkloadRebalancer).spec.workloads for each in (write.old, write.new))
                found.update({workload.id: write.id for workload in new if workload not in old})
        return found

    @lazy
    def created(self) -> set[ObjectId]:
        """The new objects that a policy may have been waiting for."""
        return {write.id for write in self._change.writes_of(*AWAITED_KINDS) if write.request.operation == "CREATE"}

    def awaited_by(self, policy: Claimant) -> list[ObjectId]:
        if not self.created:
            return []
        return [identity for identity in awaitable(policy) if identity in self.created]

    def matching(self, affinities: Iterable[Affinity]) -> set[str]:
        """The written clusters whose old or new version one of these matches."""
        return {name for affinity in affinities for names in self._matched(affinity) for name in names}

    def within_reach(self, placement: Placement) -> set[str]:
        return self.matching(tier for term in self._terms(placement) for tier in term)

    def alters(self, reach: set[str], affinities: Iterable[Affinity]) -> bool:
        """Whether the clusters in `reach` change in a way that can matter to a policy with these affinities."""
        if not reach:
            return False
        if not reach.isdisjoint(self._changed_beyond_labels):
            return True
        return any(not reach.isdisjoint(old ^ new) for old, new in map(self._matched, affinities))

    def alters_placement(self, placement: Placement) -> bool:
        return self.alters(self.within_reach(placement), [affinity for _, affinity in placement.affinities()])

    @lazy
    def _changed_beyond_labels(self) -> set[str]:
        return {
            name
            for name, (_, old, new, _) in self.clusters.items()
            if old is None or new is None or structs.replace(old, labels=new.labels) != new
        }

    def _terms(self, placement: Placement) -> list[tuple[Affinity, ...]]:
        # `Placement.terms` would build a new term on each call, and `_matched` caches by identity.
        if placement.cluster_affinities:
            return [term.tiers for term in placement.cluster_affinities]
        return [(placement.cluster_affinity or _ANY_CLUSTER,)]

    def current_term(self, placement: Placement, recorded: str) -> Affinity:
        """The term at which the scheduler starts, without its overflow groups."""
        return self._terms(placement)[placement.term_index(recorded)][0]

    def _matched(self, affinity: Affinity) -> tuple[set[str], set[str]]:
        """The written clusters that it matches before the change, and after it."""
        if not self.clusters:
            return set(), set()
        # The entry holds the affinity, which keeps its id unique.
        if id(affinity) not in self._matches:
            tests = filters.affinity_filters(affinity)
            old = passing(tests, (event.old for event in self.clusters.values() if event.old))
            new = passing(tests, (event.new for event in self.clusters.values() if event.new))
            self._matches[id(affinity)] = affinity, {each.name for each in old}, {each.name for each in new}
        return self._matches[id(affinity)][1:]


_ANY_CLUSTER = Affinity()


def awaitable(policy: Claimant) -> list[ObjectId]:
    """The objects without which a policy does not act."""
    needed = [kinds.override_id((policy.key[0], name)) for name in policy.spec.dependent_overrides]
    if policy.spec.schedule_priority:
        name = policy.spec.schedule_priority.priority_class_name
        needed.append(ObjectId(kinds.PRIORITY_CLASS.group, kinds.PRIORITY_CLASS.name, "", name))
    return needed


def _without_claim(document: Document | None) -> Document | None:
    """A manifest lacks the claim, and applying it keeps the claim, so that difference is not an edit."""
    if document is None:
        return None
    metadata = dict(document.get("metadata") or {})
    for key in ("labels", "annotations"):
        entries = metadata_map(document, key).items()
        metadata[key] = {name: value for name, value in entries if "propagationpolicy.karmada.io/" not in name}
    return document | {"metadata": metadata}


def _adds_nothing(written: Any, stored: Any, is_whole: bool) -> bool:
    """The API server drops empty values and respells quantities, and a snapshot lacks the fields that nothing reads."""
    if stored is None or written is None:
        return not (written and is_whole)
    if isinstance(written, dict) and isinstance(stored, dict):
        return all(_adds_nothing(value, stored.get(key), is_whole) for key, value in written.items())
    if isinstance(written, list) and isinstance(stored, list):
        pairs = zip(written, stored, strict=False)
        return len(written) == len(stored) and all(_adds_nothing(*pair, is_whole) for pair in pairs)
    if written == stored:
        return True
    amount = resources.read(stored) if isinstance(stored, str) else None
    return amount is not None and amount == resources.read(str(written))


def _is_noticed(write: Write) -> bool:
    """A join counts, because the taint `not-ready` is put on and taken off (`scheduler/event_handler.go`)."""
    if write.old is None or write.new is None:
        return True
    old, new = view_of(write.old, Cluster), view_of(write.new, Cluster)
    starts_deletion = old.metadata.deletion_timestamp != new.metadata.deletion_timestamp
    return starts_deletion or old.metadata.labels != new.metadata.labels or old.spec != new.spec
