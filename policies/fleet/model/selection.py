"""Which objects a placement carries, after `utils/controller/resource_selector_resolver.go`.

If the selection fails, the hub leaves the whole placement as it is, and even a policy edit waits.
The kinds that it skips are those of `utils/apiresources.go`.
"""

from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from typing import NamedTuple

from policies.engine import ObjectId, lazy
from policies.engine.budget import Budget
from policies.engine.views import Document
from policies.fleet.kinds import GROUP, MEMBER_CLUSTER
from policies.fleet.model.scopes import has_other_scope, is_namespaced
from policies.fleet.model.terms import label_parts
from policies.fleet.views import NAMESPACE_ONLY, WITH_RESOURCES, WITH_SELECTORS, ResourceSelector
from policies.kube.labels import LabelSelector
from policies.kube.names import NAMESPACE_NAME_LABEL
from policies.kube.scopes import is_cluster_scoped

_SKIPPED_GROUPS = ("events.k8s.io", "coordination.k8s.io", "metrics.k8s.io", MEMBER_CLUSTER.group)
_SKIPPED_FLEET_KINDS = (
    "ApprovalRequest ClusterApprovalRequest ClusterResourceBinding ClusterResourceOverride "
    "ClusterResourceOverrideSnapshot ClusterResourcePlacement ClusterResourcePlacementDisruptionBudget "
    "ClusterResourcePlacementEviction ClusterResourcePlacementStatus ClusterResourceSnapshot "
    "ClusterSchedulingPolicySnapshot ClusterStagedUpdateRun ClusterStagedUpdateStrategy ResourceBinding "
    "ResourceOverride ResourceOverrideSnapshot ResourcePlacement ResourceSnapshot SchedulingPolicySnapshot "
    "StagedUpdateRun StagedUpdateStrategy Work"
)
_SKIPPED_KINDS = frozenset([("", "Pod"), ("", "Node"), *((GROUP, kind) for kind in _SKIPPED_FLEET_KINDS.split())])
# Every cluster makes its own.
_SKIPPED_OBJECTS = frozenset([("", "ConfigMap", "kube-root-ca.crt"), ("", "ServiceAccount", "default")])
_STEPS_PER_MATCH = 24
_STEPS_PER_SELECTOR = 200

# The labels of some objects of one kind, by name.
LabelsByName = Mapping[str, Mapping[str, str]]
# Given a group, a kind and a namespace, the known objects that are not skipped. None if usher cannot see that kind.
ObjectLister = Callable[[str, str, str], LabelsByName | None]


def is_reserved(namespace: str) -> bool:
    return namespace == "default" or namespace.startswith(("kube-", "fleet-"))


def is_skipped_kind(group: str, kind: str) -> bool:
    return group in _SKIPPED_GROUPS or (group, kind) in _SKIPPED_KINDS


def is_skipped(group: str, kind: str, name: str) -> bool:
    return is_skipped_kind(group, kind) or (group, kind, name) in _SKIPPED_OBJECTS


def is_skipped_object(identity: ObjectId, document: Document, others: Container[ObjectId]) -> bool:
    """Also what is being deleted, and what every cluster makes for itself (`ShouldPropagateObj`)."""
    metadata = document.get("metadata")
    metadata = metadata if isinstance(metadata, dict) else {}
    if metadata.get("deletionTimestamp"):
        return True
    match identity.group, identity.kind:
        case "", "Secret":
            return document.get("type") == "kubernetes.io/service-account-token"
        case "apps", "ReplicaSet" | "ControllerRevision":
            return bool(metadata.get("ownerReferences"))
        case "", "Endpoints":
            return ObjectId("", "Service", identity.namespace, identity.name) in others
        case "discovery.k8s.io", "EndpointSlice":
            labels = metadata.get("labels")
            return isinstance(labels, dict) and "endpointslice.kubernetes.io/managed-by" in labels
    return is_skipped(identity.group, identity.kind, identity.name)


class SelectorOverlap(NamedTuple):
    """Two selectors, by index, that reach the same object as soon as it exists."""

    later: int
    earlier: int
    # An object that both reach and that is known to exist, if there is one.
    existing: str = ""


class SelectionFailure(NamedTuple):
    cause: str
    # What usher would have to know to be sure of it. It is empty if the selection is sure to fail.
    doubt: str = ""


class ResourceSelection:
    """The selectors of a placement in `namespace`, which is empty for a ClusterResourcePlacement."""

    def __init__(
        self, selectors: Sequence[ResourceSelector], namespace: str, lister: ObjectLister, budget: Budget
    ) -> None:
        self.selectors = selectors
        self.namespace = namespace
        self._lister = lister
        self._budget = budget

    @lazy
    def _active(self) -> dict[int, ResourceSelector]:
        """By index, the selectors that the hub does not skip."""
        numbered = enumerate(self.selectors)
        return {i: each for i, each in numbered if not is_skipped(each.group, each.kind, each.name)}

    @lazy
    def namespace_selectors(self) -> dict[int, ResourceSelector]:
        """By index. A ResourcePlacement has none that works."""
        return {} if self.namespace else {i: each for i, each in self._active.items() if each.is_for_namespaces}

    @lazy
    def _narrowing(self) -> ResourceSelector | None:
        """The selector that lets a ClusterResourcePlacement choose among the objects of one namespace."""
        return next((each for each in self.namespace_selectors.values() if each.scope == WITH_SELECTORS), None)

    @property
    def _own_namespace(self) -> str:
        """Where the selectors of namespaced kinds look. It is empty if there is no such namespace."""
        return self.namespace or (self._narrowing.name if self._narrowing else "")

    @lazy
    def wrongly_scoped(self) -> dict[int, ResourceSelector]:
        """The hub tests the scope after it has skipped whole kinds, and before it skips single objects."""
        if self._narrowing:
            return {}
        return {
            i: each
            for i, each in enumerate(self.selectors)
            if has_other_scope(each.group, each.kind, self.namespace) and not is_skipped_kind(each.group, each.kind)
        }

    @lazy
    def always_reserved(self) -> dict[int, ResourceSelector]:
        """The selectors that reach the contents of a reserved namespace on every hub."""
        return {
            i: selector
            for i, selector in self.namespace_selectors.items()
            if selector.scope != NAMESPACE_ONLY and (selector.takes_all or is_reserved(selector.name))
        }

    @lazy
    def reserved_by_labels(self) -> dict[int, list[str]]:
        """For each other selector that reaches a reserved namespace today, the names of those."""
        found = {
            i: sorted(filter(is_reserved, self.reached(selector) or ()))
            for i, selector in self.namespace_selectors.items()
            if selector.scope != NAMESPACE_ONLY and not selector.name and i not in self.always_reserved
        }
        return {i: names for i, names in found.items() if names}

    @lazy
    def missing_namespaces(self) -> dict[int, ResourceSelector]:
        return {
            i: selector
            for i, selector in self.namespace_selectors.items()
            if i not in self.always_reserved and self.reached(selector) == []
        }

    @lazy
    def overlaps(self) -> list[SelectorOverlap]:
        """At most one for each selector. Those that have a fault of their own are left out."""
        if len(self._active) < 2:
            return []
        by_kind: dict[tuple[str, str, str], list[int]] = {}
        for i, selector in self._active.items():
            if i not in self.wrongly_scoped and i not in self.always_reserved:
                by_kind.setdefault((selector.group, selector.version, selector.kind), []).append(i)
        return sorted(overlap for indexes in by_kind.values() for overlap in self._overlaps_among(indexes))

    def _overlaps_among(self, indexes: list[int]) -> Iterator[SelectorOverlap]:
        if len(indexes) < 2:
            return
        first_alike: dict[object, int] = {}
        first_to_reach: dict[str, int] = {}
        first_to_take_all: int | None = None
        for i in indexes:
            selector = self.selectors[i]
            reached = self.reached(selector) or ()
            shared = min((name for name in reached if name in first_to_reach), default="")
            alike = first_alike.setdefault(_criterion(selector), i)
            if shared:
                yield SelectorOverlap(i, first_to_reach[shared], shared)
            elif alike != i:
                yield SelectorOverlap(i, alike)
            elif first_to_take_all is not None:
                yield SelectorOverlap(i, first_to_take_all)
            elif selector.takes_all and i != indexes[0]:
                yield SelectorOverlap(i, indexes[0])
            for name in reached:
                first_to_reach.setdefault(name, i)
            if selector.takes_all and first_to_take_all is None:
                first_to_take_all = i

    def known_objects(self, selector: ResourceSelector) -> LabelsByName | None:
        """The objects among which the selector chooses."""
        group, kind = selector.group, selector.kind
        return self._lister(group, kind, "" if is_cluster_scoped(group, kind) else self._own_namespace)

    def reached(self, selector: ResourceSelector) -> list[str] | None:
        """The names of the known objects that the selector takes. None if that cannot be told."""
        known = self.known_objects(selector)
        if known is None:
            return None
        if selector.name:
            return [selector.name] if selector.name in known else []
        labels = selector.label_selector
        self._budget.spend(_STEPS_PER_MATCH * len(known) * label_parts(labels))
        if labels and not labels.is_valid:
            return None
        return [name for name in known if labels is None or labels.matches(known[name])]

    @lazy
    def failure(self) -> SelectionFailure | None:
        failures = list(self._failures())
        return min(failures, key=lambda failure: bool(failure.doubt), default=None)

    def _failures(self) -> Iterator[SelectionFailure]:
        if self.wrongly_scoped:
            yield SelectionFailure("it selects a kind of the wrong scope")
        if self.always_reserved or self.reserved_by_labels:
            yield SelectionFailure("it selects a reserved namespace")
        if any(map(self._may_reach_default, self.namespace_selectors.values())):
            doubt = 'nothing changes if its labels match the namespace "default", which the state does not show'
            yield SelectionFailure("it selects a reserved namespace", doubt)
        if any(each.label_selector and not each.label_selector.is_valid for each in self._active.values()):
            yield SelectionFailure("one of its resource selectors is malformed")
        for overlap in self.overlaps:
            selector = self.selectors[overlap.later]
            if overlap.existing:
                yield SelectionFailure("it selects one object twice")
            elif not (selector.is_for_namespaces and self.known_objects(selector)):
                doubt = "two of its resource selectors overlap, so nothing changes if an object exists that both reach"
                yield SelectionFailure("it selects one object twice", doubt)
        if self._narrowing in self.missing_namespaces.values():
            needs_it = any(is_namespaced(each.group, each.kind) for each in self._active.values())
            doubt = "" if needs_it else "its resource selection may fail, because its namespace does not exist"
            yield SelectionFailure("its namespace does not exist", doubt)

    def _may_reach_default(self, selector: ResourceSelector) -> bool:
        """Every hub has that namespace, usually with no label but its name, so a selector like NotIn takes it."""
        if selector.scope == NAMESPACE_ONLY or "default" in (self.known_objects(selector) or ()):
            return False
        return _matches(selector, "default", {NAMESPACE_NAME_LABEL: "default"})

    def selects(self, identity: ObjectId, version: str, labels: Mapping[str, str]) -> bool:
        """Whether the placement carries this object, unless the hub skips it or the selection fails."""
        self._pay_for_selectors()
        if identity.namespace and self._takes_all_in(identity.namespace):
            return True
        if identity.namespace != self._own_namespace and (identity.namespace or self.namespace):
            return False
        return any(
            (each.group, each.version, each.kind) == (identity.group, version, identity.kind)
            and _matches(each, identity.name, labels)
            for each in self._active.values()
        )

    def reaches_into(self, namespace: str) -> bool:
        """Whether a ClusterResourcePlacement can carry objects of that namespace."""
        self._pay_for_selectors()
        return self._takes_all_in(namespace) or (self._narrowing is not None and self._narrowing.name == namespace)

    def _pay_for_selectors(self) -> None:
        self._budget.spend(_STEPS_PER_SELECTOR * sum(label_parts(each.label_selector) for each in self.selectors))

    def _takes_all_in(self, namespace: str) -> bool:
        selectors = [each for each in self.namespace_selectors.values() if each.scope == WITH_RESOURCES]
        if not selectors:
            return False
        labels = (self.known_objects(selectors[0]) or {}).get(namespace, {NAMESPACE_NAME_LABEL: namespace})
        return any(_matches(selector, namespace, labels) for selector in selectors)


def _matches(selector: ResourceSelector, name: str, labels: Mapping[str, str]) -> bool:
    if selector.name or selector.label_selector is None:
        return selector.name in ("", name)
    return selector.label_selector.is_valid and selector.label_selector.matches(labels)


def _criterion(selector: ResourceSelector) -> object:
    """It is equal for two selectors of one kind that always take the same objects."""
    if selector.name or selector.label_selector is None:
        return selector.name
    return label_criterion(selector.label_selector)


def label_criterion(selector: LabelSelector) -> frozenset[object]:
    """It is equal for two label selectors that differ only in their order and spelling."""
    return frozenset((each.key, each.operator, frozenset(each.values)) for each in selector.requirements)
