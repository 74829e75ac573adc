"""Which objects resource selectors match (`util/selector.go`), and which Karmada ignores (`util/apigroup.go`)."""

from collections.abc import Iterable
from enum import IntEnum

from msgspec import Struct

from policies.engine import Kind, ObjectId, lazy
from policies.engine.budget import Budget
from policies.karmada.kinds import Api
from policies.karmada.model.templates import Template
from policies.karmada.views.policy import ResourceSelector
from policies.kube.labels import LabelSelector
from policies.kube.scopes import is_built_in, is_cluster_scoped

_OWN_GROUPS = {
    f"{name}.karmada.io"
    for name in ("cluster", "policy", "work", "config", "networking", "autoscaling", "remedy", "apps")
}
_SKIPPED_KINDS = {("", "Event"), ("events.k8s.io", "Event"), ("coordination.k8s.io", "Lease")}


class Match(IntEnum):
    """How closely a selector matches. The closer one wins an object, and overrides it last."""

    NONE = 0
    KIND = 1
    LABELS = 2
    NAME = 3


def is_skipped_kind(group: str, kind: str) -> bool:
    return group in _OWN_GROUPS or (group, kind) in _SKIPPED_KINDS


def is_reserved_namespace(namespace: str) -> bool:
    return namespace in ("karmada-system", "karmada-cluster") or namespace.startswith("karmada-es-")


def is_skipped_namespace(namespace: str) -> bool:
    """`kube-*` is the default of the controller manager's `--skipped-propagating-namespaces`."""
    return is_reserved_namespace(namespace) or namespace.startswith("kube-")


def has_no_namespace(selector: ResourceSelector, declared: Iterable[Kind]) -> bool:
    """Whether it selects a cluster-scoped kind. The scope of a custom kind is known only if a family declares it."""
    group, name = selector.group, selector.kind
    if is_built_in(group):
        return is_cluster_scoped(group, name)
    return any(kind.name == name and kind.group == group and not kind.namespaced for kind in declared)


def never_claims(selector: ResourceSelector, declared: Iterable[Kind]) -> bool:
    """For a selector that has its policy's namespace filled in."""
    is_misplaced = bool(selector.namespace) and has_no_namespace(selector, declared)
    return is_misplaced or is_skipped_kind(selector.group, selector.kind) or is_skipped_namespace(selector.namespace)


def can_be_claimed(identity: ObjectId) -> bool:
    return not (is_skipped_kind(identity.group, identity.kind) or is_skipped_namespace(identity.namespace))


def matching_cost(selector: LabelSelector | None) -> int:
    """The steps that it takes to test one object."""
    if selector is None:
        return 10
    return 20 + len(selector.match_labels) + sum(8 + len(each.values) // 2 for each in selector.match_expressions)


def match_of(selector: ResourceSelector, template: Template) -> Match:
    """A name overrides the label selector, which is taken to be valid. Unknown labels match no label selector."""
    if selector.api != template.api or selector.namespace not in ("", template.id.namespace):
        return Match.NONE
    if selector.name:
        return Match.NAME if selector.name == template.id.name else Match.NONE
    if selector.label_selector is None:
        return Match.KIND
    matches = template.labels is not None and selector.label_selector.matches(template.labels)
    return Match.LABELS if matches else Match.NONE


def is_usable(selector: ResourceSelector, namespace: str) -> bool:
    """False for a selector that is broken in itself, in a policy of that namespace."""
    parses = selector.name or selector.label_selector is None or selector.label_selector.is_valid
    return bool(parses) and all(selector.api) and namespace in ("", selector.namespace)


class SelectorSet(Struct, frozen=True, dict=True):
    """The selectors of a policy in `namespace`."""

    selectors: tuple[ResourceSelector, ...]
    namespace: str

    @lazy
    def groups(self) -> dict[tuple[Api, str], list[ResourceSelector]]:
        """By kind and name, so that an object is tested only against those that could match it."""
        groups: dict[tuple[Api, str], list[ResourceSelector]] = {}
        for written in self.selectors:
            selector = written.within(self.namespace)
            if self.namespace in ("", selector.namespace):
                groups.setdefault((selector.api, selector.name), []).append(selector)
        return groups

    def match(self, template: Template, budget: Budget) -> Match:
        """The closest match of any selector."""
        for selector in self.groups.get((template.api, template.id.name), ()):
            budget.spend(10)
            if selector.name and match_of(selector, template):
                return Match.NAME
        closest = Match.NONE
        for selector in self.groups.get((template.api, ""), ()):
            labels = selector.label_selector
            budget.spend(matching_cost(labels))
            match = match_of(selector, template)
            if match > closest:
                # Validating takes longer than matching, so it comes second.
                budget.spend(5 * matching_cost(labels))
                if labels is None or labels.is_valid:
                    closest = match
        return closest

    def by_labels(self, template: Template) -> list[LabelSelector]:
        """The label selectors that decide about an object whose labels are not known."""
        return [
            selector.label_selector
            for selector in self.groups.get((template.api, ""), ())
            if selector.label_selector and selector.namespace in ("", template.id.namespace)
        ]
