"""What usher keeps of a hub, and the indexes over it."""

from collections import Counter
from collections.abc import Iterable
from functools import partial
from typing import Any

from policies.engine import Index, Key, Kind, Object, Ref, State, Table
from policies.engine.groups import remove_from_group
from policies.fleet.kinds import (
    BINDING_KINDS,
    CLUSTER_PLACEMENT,
    MEMBER_CLUSTER,
    OVERRIDE_KINDS,
    PLACEMENT_KINDS,
    RUN_KINDS,
    STRATEGY_KINDS,
)
from policies.fleet.model.members import member_of
from policies.fleet.model.overrides import OverrideTarget, targets_of
from policies.fleet.model.placements import BindingRow, binding_row, placement_row
from policies.fleet.model.stages import run_row
from policies.fleet.views import (
    BindingObject,
    MemberWithStatus,
    PlacementWithStatus,
    ResourceOverride,
    RunWithStatus,
    Stage,
    StagedStrategy,
)
from policies.kube.names import NAMESPACE_NAME_LABEL
from policies.kube.namespaces import NAMESPACE

OverrideTargets = tuple[OverrideTarget, ...]


def _namespace_labels(namespace: Object) -> dict[str, str]:
    """The API server adds a label with the name, which a manifest therefore lacks."""
    return namespace.metadata.labels | {NAMESPACE_NAME_LABEL: namespace.metadata.name}


def _override_targets(kind: Kind, override: ResourceOverride) -> OverrideTargets:
    return targets_of(override.spec, kind.namespaced)


def _stages(strategy: StagedStrategy) -> tuple[Stage, ...]:
    return strategy.spec.stages


MEMBERS = Table(MEMBER_CLUSTER, MemberWithStatus, member_of)
NAMESPACES = Table(NAMESPACE, Object, _namespace_labels, metadata_only=True, only_with=CLUSTER_PLACEMENT, optional=True)
OVERRIDES = {kind: Table(kind, ResourceOverride, partial(_override_targets, kind)) for kind in OVERRIDE_KINDS}
PLACEMENTS = {kind: Table(kind, PlacementWithStatus, placement_row, optional=True) for kind in PLACEMENT_KINDS}
# There is a binding for each placement and cluster. The server makes do with the placements' status.
BINDINGS = {kind: Table(kind, BindingObject, binding_row, watched=False) for kind in BINDING_KINDS}
STRATEGIES = {kind: Table(kind, StagedStrategy, _stages, optional=True) for kind in STRATEGY_KINDS}
RUNS = {kind: Table(kind, RunWithStatus, run_row, optional=True) for kind in RUN_KINDS}

TABLES: tuple[Table[Any], ...] = (
    MEMBERS,
    NAMESPACES,
    *OVERRIDES.values(),
    *PLACEMENTS.values(),
    *BINDINGS.values(),
    *STRATEGIES.values(),
    *RUNS.values(),
)


class BindingsByPlacement(Index):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._rows: dict[Key, dict[str, BindingRow]] = {}
        for table in BINDINGS.values():
            state.follow(table, self._update)

    def of(self, placement: Key) -> list[BindingRow]:
        return list(self._rows.get(placement, {}).values())

    def _update(self, key: Key, old: BindingRow | None, new: BindingRow | None) -> None:
        namespace, name = key
        if old:
            remove_from_group(self._rows, (namespace, old.placement), name)
        if new:
            self._rows.setdefault((namespace, new.placement), {})[name] = new


class OverridesByTarget(Index):
    """The overrides of each kind and namespace: how many there are, and which ones select a target."""

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._counts: Counter[tuple[Kind, str]] = Counter()
        self._names: dict[tuple[Kind, str, OverrideTarget], dict[str, None]] = {}
        for kind, table in OVERRIDES.items():
            state.follow(table, partial(self._update, kind))

    def count_besides(self, ref: Ref) -> int:
        return self._counts[ref.kind, ref.key[0]] - self.state.holds(ref)

    def selecting(self, kind: Kind, namespace: str, target: OverrideTarget) -> Iterable[Ref]:
        return (Ref(kind, (namespace, name)) for name in self._names.get((kind, namespace, target), ()))

    def rival(self, ref: Ref, target: OverrideTarget) -> Ref | None:
        """Another override that selects the target."""
        return next((other for other in self.selecting(ref.kind, ref.key[0], target) if other != ref), None)

    def _update(self, kind: Kind, key: Key, old: OverrideTargets | None, new: OverrideTargets | None) -> None:
        namespace, name = key
        self._counts[kind, namespace] += (new is not None) - (old is not None)
        if not self._counts[kind, namespace]:
            del self._counts[kind, namespace]
        for target in set(old or ()):
            remove_from_group(self._names, (kind, namespace, target), name)
        for target in new or ():
            self._names.setdefault((kind, namespace, target), {})[name] = None
