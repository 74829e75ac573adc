"""What the family keeps of each kind, and the indexes over those rows."""

from collections.abc import Collection, Hashable, Iterable, Mapping
from typing import Any, Generic, TypeVar

from policies.engine import Index, Key, Kind, Object, Ref, State, Table
from policies.engine.groups import remove_from_group
from policies.karmada import kinds
from policies.karmada.model.bindings import Binding, binding_of
from policies.karmada.model.claims import Claimant
from policies.karmada.model.fleet import Fleet
from policies.karmada.model.members import member_of
from policies.karmada.model.overriding import StoredOverride
from policies.karmada.model.selectors import is_skipped_namespace
from policies.karmada.model.templates import Template, workload_template
from policies.karmada.views.binding import ResourceBinding
from policies.karmada.views.cluster import ClusterWithStatus
from policies.karmada.views.override import OverridePolicy
from policies.karmada.views.policy import PropagationPolicy
from policies.karmada.views.template import Workload
from policies.kube.deployments import DEPLOYMENT

Row = TypeVar("Row")

_MOST_NAMES_FILED = 1000


def _key(view: Object) -> Key:
    return view.metadata.namespace, view.metadata.name


def _workloads(kind: Kind, *, optional: bool = True) -> Table[Template]:
    api_version = kind.api_version()

    def keep(workload: Workload) -> Template | None:
        metadata = workload.metadata
        if is_skipped_namespace(metadata.namespace):
            return None
        return workload_template(Ref(kind, (metadata.namespace, metadata.name)).id, api_version, workload)

    return Table(kind, Workload, keep, only_with=kinds.POLICY, optional=optional)


def _claimant(policy: PropagationPolicy) -> Claimant | None:
    """A policy releases its objects as soon as its deletion begins."""
    return None if policy.metadata.deletion_timestamp else Claimant.of(_key(policy), policy.spec)


def _stored_override(policy: OverridePolicy) -> StoredOverride:
    return StoredOverride.of(_key(policy), policy.spec)


def _names(kind: Kind) -> Table[bool]:
    return Table(kind, Object, lambda _: True, metadata_only=True, only_with=kinds.POLICY, optional=True)


# What a forecast is made from.
FLEET = (kinds.CLUSTER, DEPLOYMENT, kinds.BINDING)

MEMBERS = Table(kinds.CLUSTER, ClusterWithStatus, member_of)
DEPLOYMENTS = _workloads(DEPLOYMENT, optional=False)
# By group and kind. Objects of other kinds are known from their bindings, and from the inputs of the command line.
WORKLOADS = {
    (table.kind.group, table.kind.name): table
    for table in (DEPLOYMENTS, *map(_workloads, (kinds.STATEFUL_SET, kinds.DAEMON_SET, kinds.JOB)))
}
BINDINGS = Table(kinds.BINDING, ResourceBinding, binding_of, only_with=kinds.POLICY)
CLUSTER_BINDINGS = Table(kinds.CLUSTER_BINDING, ResourceBinding, binding_of, optional=True)
POLICIES = Table(kinds.POLICY, PropagationPolicy, _claimant, optional=True)
CLUSTER_POLICIES = Table(kinds.CLUSTER_POLICY, PropagationPolicy, _claimant, optional=True)
PRIORITY_CLASSES = _names(kinds.PRIORITY_CLASS)
OVERRIDE_NAMES = _names(kinds.OVERRIDE_POLICY)
CLUSTER_OVERRIDE_NAMES = _names(kinds.CLUSTER_OVERRIDE_POLICY)
# Applying overrides takes whole objects, which only the command line has.
OVERRIDES = Table(kinds.OVERRIDE_POLICY, OverridePolicy, _stored_override, watched=False)
CLUSTER_OVERRIDES = Table(kinds.CLUSTER_OVERRIDE_POLICY, OverridePolicy, _stored_override, watched=False)

TABLES: tuple[Table[Any], ...] = (
    MEMBERS,
    *WORKLOADS.values(),
    BINDINGS,
    CLUSTER_BINDINGS,
    POLICIES,
    CLUSTER_POLICIES,
    PRIORITY_CLASSES,
    OVERRIDE_NAMES,
    CLUSTER_OVERRIDE_NAMES,
    OVERRIDES,
    CLUSTER_OVERRIDES,
)


class _GroupedRows(Index, Generic[Row]):
    """The rows of some tables, each filed in the groups that `groups_of` names."""

    def __init__(self, state: State, tables: Iterable[Table[Row]]) -> None:
        super().__init__(state)
        self._groups: dict[Hashable, dict[Key, Row]] = {}
        for table in tables:
            state.follow(table, self._follow)

    def groups_of(self, row: Row) -> Collection[Hashable]:
        """Rows of different tables that share a group must differ in their keys."""
        raise NotImplementedError

    def _group(self, group: Hashable) -> Collection[Row]:
        return self._groups.get(group, {}).values()

    def _follow(self, key: Key, old: Row | None, new: Row | None) -> None:
        for group in () if old is None else self.groups_of(old):
            remove_from_group(self._groups, group, key)
        if new is not None:
            for group in self.groups_of(new):
                self._groups.setdefault(group, {})[key] = new


class WorkloadIndex(_GroupedRows[Template]):
    def __init__(self, state: State) -> None:
        super().__init__(state, WORKLOADS.values())

    def groups_of(self, row: Template) -> Collection[Hashable]:
        return _workload_groups(row.id.kind, row.id.namespace, row.id.name, row.labels or {})

    def candidates(self, kind: str, namespace: str, name: str, labels: Mapping[str, str]) -> Collection[Template]:
        """A small superset of the workloads that have all of these. An empty argument asks for nothing."""
        return min(map(self._group, _workload_groups(kind, namespace, name, labels)), key=len)


def _workload_groups(kind: str, namespace: str, name: str, labels: Mapping[str, str]) -> list[Hashable]:
    groups: list[Hashable] = [kind, *((kind, "label", key, value) for key, value in labels.items())]
    if namespace:
        groups.append((kind, "namespace", namespace))
    if name:
        groups.append((kind, "name", name))
    return groups


class BindingIndex(_GroupedRows[Binding]):
    def __init__(self, state: State) -> None:
        super().__init__(state, (BINDINGS, CLUSTER_BINDINGS))

    def groups_of(self, row: Binding) -> Collection[Hashable]:
        subject = row.subject
        if not subject.name:
            return ()
        followed = (("follows", subject.namespace, name) for name in row.required_by)
        return {"all", ("claim", row.claim), (row.api, ""), (row.api, subject.namespace), *followed}

    def all(self) -> Collection[Binding]:
        return self._group("all")

    def claimed_by(self, policy: Key) -> Collection[Binding]:
        return self._group(("claim", policy))

    def following(self, binding: Key) -> Collection[Binding]:
        """Those of the dependencies that follow this binding's workload."""
        return self._group(("follows", *binding))

    def of_kind(self, api: kinds.Api, namespace: str) -> Collection[Binding]:
        """An empty namespace asks for all."""
        return self._group((api, namespace))


class PolicyIndex(_GroupedRows[Claimant]):
    def __init__(self, state: State) -> None:
        super().__init__(state, (POLICIES, CLUSTER_POLICIES))

    def groups_of(self, row: Claimant) -> Collection[Hashable]:
        selectors = row.spec.resource_selectors
        # Filing a very long list name by name would hold up the cache, so such a policy is tried for the whole kind.
        by_name = len(selectors) <= _MOST_NAMES_FILED
        return {(row.key[0], selector.api, selector.name if by_name else "") for selector in selectors}

    def candidates(self, template: Template) -> dict[Key, Claimant]:
        """A small superset of the policies that match an object."""
        groups = [
            (scope, template.api, name) for scope in (template.id.namespace, "") for name in (template.id.name, "")
        ]
        return {policy.key: policy for group in groups for policy in self._group(group)}


class OverrideIndex(_GroupedRows[StoredOverride]):
    def __init__(self, state: State) -> None:
        super().__init__(state, (OVERRIDES,))

    def groups_of(self, row: StoredOverride) -> Collection[Hashable]:
        return (row.key[0],)

    def within(self, namespace: str) -> Collection[StoredOverride]:
        return self._group(namespace)


class FleetIndex(Index):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.fleet = Fleet()
        state.follow(MEMBERS, lambda key, _, member: self.fleet.put(key[1], member))


INDEXES = (WorkloadIndex, BindingIndex, PolicyIndex, OverrideIndex, FleetIndex)
