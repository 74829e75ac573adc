"""Which overrides reach an object on which clusters, after `utils/overrider/overrider.go`."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from policies.engine import Key, Ref, lazy
from policies.engine.budget import Budget
from policies.fleet.model.filters import label_filters
from policies.fleet.model.members import Member
from policies.fleet.model.terms import Term, label_parts, terms_of
from policies.fleet.model.variables import PatchValue
from policies.fleet.views import OverridePatch, OverrideRule, ResourceOverrideSpec, ResourceSelector
from policies.kube import json_patch
from policies.kube.filters import passing
from policies.kube.golang import trim_space

RULES_PATH = "spec.policy.overrideRules"
_STEPS_PER_CLUSTER = 8
_SETUP_STEPS = 120


class OverrideTarget(NamedTuple):
    """A resource selector with its defaults. Two overrides collide only if all of it is the same."""

    group: str
    version: str
    kind: str
    name: str
    scope: str

    @property
    def is_namespace(self) -> bool:
        return self.kind == "Namespace" and not self.group

    def __str__(self) -> str:
        return f"{self.kind} {self.name}"


def selectors_of(spec: ResourceOverrideSpec, namespaced: bool) -> tuple[ResourceSelector, ...]:
    return spec.resource_selectors if namespaced else spec.cluster_resource_selectors


def targets_of(spec: ResourceOverrideSpec, namespaced: bool) -> tuple[OverrideTarget, ...]:
    # The selector of a ResourceOverride has no scope: the API server drops it.
    return tuple(
        OverrideTarget(each.group, each.version, each.kind, each.name, "" if namespaced else each.scope)
        for each in selectors_of(spec, namespaced)
    )


class ParsedPatch:
    def __init__(self, field: str, written: OverridePatch) -> None:
        self.field = field
        self.written = written
        self.value = PatchValue(written.value)

    @lazy
    def segments(self) -> list[str]:
        return json_patch.segments(self.written.path)

    @lazy
    def path_fault(self) -> str:
        """Why KubeFleet's webhook refuses the path, or empty (`utils/validator/resourceoverride.go`)."""
        path = self.written.path
        if not path.startswith("/"):
            return "is not a JSON pointer; start it with '/', as in /spec/replicas"
        first, *rest = path[1:].split("/")
        if not all(map(trim_space, {first, *rest})):
            return "has a blank segment; remove the extra '/', and write a '/' inside a key as ~1"
        if first in ("kind", "apiVersion", "status"):
            return f"patches {first}, which an override may not change; remove the patch"
        if first == "metadata" and rest[:1] not in (["labels"], ["annotations"]):
            return "patches metadata, of which an override may change only labels and annotations"
        return ""

    @lazy
    def label_depth(self) -> int | None:
        """How many segments lead to the labels or annotations of some `metadata`. For the object's own it is 2."""
        for depth, (parent, child) in enumerate(pairwise(self.segments), 2):
            if parent == "metadata" and child in ("labels", "annotations"):
                return depth
        return None

    @property
    def goes_below_a_label(self) -> bool:
        return self.label_depth is not None and len(self.segments) > self.label_depth + 1


class ParsedRule:
    def __init__(self, override: Ref, index: int, written: OverrideRule) -> None:
        self.override = override
        self.index = index
        self.written = written
        self.path = f"{RULES_PATH}[{index}]"

    @lazy
    def terms(self) -> list[Term]:
        return terms_of(self.written.cluster_selector, f"{self.path}.clusterSelector")

    @lazy
    def patches(self) -> list[ParsedPatch]:
        """A Delete rule has none that count."""
        patches = enumerate(() if self.written.deletes else self.written.json_patch_overrides)
        return [ParsedPatch(f"{self.path}.jsonPatchOverrides[{i}]", each) for i, each in patches]

    @property
    def selects_every_cluster(self) -> bool:
        if self.written.cluster_selector is None:
            return False
        return not self.terms or any(term.written.label_selector and not term.requirements for term in self.terms)

    def selected(self, members: Sequence[Member], budget: Budget) -> list[Member]:
        """Only labels count. No selector selects no cluster, and no terms select all."""
        if self.selects_every_cluster:
            return list(members)
        names: set[str] = set()
        for term in self.terms:
            selector = term.written.label_selector
            if selector and term.labels_parse:
                budget.spend(label_parts(selector) * (_SETUP_STEPS + _STEPS_PER_CLUSTER * len(members)))
                names.update(member.name for member in passing(label_filters(term), members))
        return [member for member in members if member.name in names]


class ParsedOverride:
    def __init__(self, ref: Ref, spec: ResourceOverrideSpec) -> None:
        self.ref = ref
        self.spec = spec
        self.targets = targets_of(spec, ref.kind.namespaced)
        self.rules = [ParsedRule(ref, i, rule) for i, rule in enumerate(spec.policy.override_rules)]

    @property
    def namespaces(self) -> list[str]:
        """Those whose objects it can reach. An override of a Namespace patches everything that is placed in it."""
        if self.ref.kind.namespaced:
            return [self.ref.key[0]]
        return [target.name for target in self.targets if target.is_namespace and target.name]

    def applies_under(self, placement: Key, is_external: bool) -> bool:
        """Whether `spec.placement` lets it apply to the objects of that placement."""
        reference, (namespace, name) = self.spec.placement, placement
        if reference is None:
            return True
        if reference.name != name or (namespace and namespace not in self.namespaces):
            return False
        # A StagedUpdateRun has the scopes backwards (`controllers/updaterun/initialization.go`).
        return reference.is_namespaced == (bool(namespace) and not is_external)


def clusters_by_rule(
    rules: Iterable[ParsedRule], members: Sequence[Member], budget: Budget
) -> Iterator[tuple[ParsedRule, list[Member]]]:
    """Each rule with the clusters on which it acts. After a Delete, nothing more acts on a cluster."""
    for rule in rules:
        budget.spend(_STEPS_PER_CLUSTER * len(members))
        selected = rule.selected(members, budget)
        yield rule, selected
        if rule.written.deletes:
            deleted = {member.name for member in selected}
            members = [member for member in members if member.name not in deleted]
