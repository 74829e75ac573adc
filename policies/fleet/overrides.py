"""Which override holds which resource, and the review of an override."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from policies.engine import Block, Grid, Index, Key, Kind, Ref, Review, State, Table, lazy
from policies.engine.text import printable
from policies.fleet.filters import with_labels
from policies.fleet.kinds import CLUSTER_OVERRIDE, MEMBER_CLUSTER, OVERRIDE
from policies.fleet.members import MEMBERS, Member
from policies.fleet.reasons import PARTLY_KNOWN
from policies.fleet.terms import Term, terms_of
from policies.fleet.views import Override, OverrideRule, ResourceSelector

RULES_PATH = "spec.policy.overrideRules"


class Target(NamedTuple):
    """A resource selector with its defaults. Two overrides collide only if all of it is the same."""

    group: str
    version: str
    kind: str
    name: str
    scope: str

    def __str__(self) -> str:
        return f"{self.kind} {self.name}"


def _selectors(kind: Kind, override: Override) -> tuple[ResourceSelector, ...]:
    return override.spec.resource_selectors if kind.namespaced else override.spec.cluster_resource_selectors


def _targets(kind: Kind, override: Override) -> tuple[Target, ...]:
    # The selector of a ResourceOverride has no scope: the API server drops it.
    return tuple(
        Target(
            s.group, s.version, s.kind, s.name, "" if kind.namespaced else s.selection_scope or "NamespaceWithResources"
        )
        for s in _selectors(kind, override)
    )


TABLES = {kind: Table(kind, Override, partial(_targets, kind)) for kind in (CLUSTER_OVERRIDE, OVERRIDE)}


class Holders(Index):
    """The overrides of each kind and namespace: how many there are, and which ones select a target."""

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._counts: Counter[tuple[Kind, str]] = Counter()
        self._names: dict[tuple[Kind, str, Target], dict[str, None]] = {}
        for kind, table in TABLES.items():
            state.follow(table, partial(self._update, kind))

    def count_besides(self, ref: Ref) -> int:
        return self._counts[ref.kind, ref.key[0]] - self.state.holds(ref)

    def rival(self, ref: Ref, target: Target) -> Ref | None:
        """Another override that selects the target."""
        namespace, own_name = ref.key
        holders = self._names.get((ref.kind, namespace, target), ())
        return next((Ref(ref.kind, (namespace, name)) for name in holders if name != own_name), None)

    def _update(self, kind: Kind, key: Key, old: tuple[Target, ...] | None, new: tuple[Target, ...] | None) -> None:
        namespace, name = key
        self._counts[kind, namespace] += (new is not None) - (old is not None)
        if not self._counts[kind, namespace]:
            del self._counts[kind, namespace]
        for target in set(old or ()):
            holders = self._names[kind, namespace, target]
            del holders[name]
            if not holders:
                del self._names[kind, namespace, target]
        for target in new or ():
            self._names.setdefault((kind, namespace, target), {})[name] = None


class OverrideReview(Review[Override]):
    @lazy
    def ref(self) -> Ref:
        return Ref(OVERRIDE if self.request.kind == OVERRIDE.name else CLUSTER_OVERRIDE, self.key)

    @property
    def selectors_path(self) -> str:
        return "spec.resourceSelectors" if self.ref.kind.namespaced else "spec.clusterResourceSelectors"

    @property
    def selectors(self) -> tuple[ResourceSelector, ...]:
        return _selectors(self.ref.kind, self.obj)

    @lazy
    def targets(self) -> tuple[Target, ...]:
        return _targets(self.ref.kind, self.obj)

    @lazy
    def override_rules(self) -> list[tuple[str, OverrideRule]]:
        """Each with its path."""
        return [(f"{RULES_PATH}[{i}]", rule) for i, rule in enumerate(self.obj.spec.policy.override_rules)]

    @lazy
    def terms_by_rule(self) -> list[list[Term]]:
        return [terms_of(rule.cluster_selector, f"{path}.clusterSelector") for path, rule in self.override_rules]

    @lazy
    def terms(self) -> list[Term]:
        return [term for terms in self.terms_by_rule for term in terms]

    def explain(self) -> Iterator[Block]:
        if not self.state.is_complete(MEMBER_CLUSTER):
            yield PARTLY_KNOWN
        fleet = sorted(self.state.rows(MEMBERS).values(), key=lambda member: member.name)
        if fleet:
            rows = [(printable(member.name), ", ".join(self._applied_to(member)) or "none") for member in fleet]
            yield Grid("Clusters", ("Cluster", "Rules that apply"), rows)

    def _applied_to(self, member: Member) -> Iterator[str]:
        """Only labels count, no terms select all clusters, and a Delete ends the list."""
        for i, ((_, rule), terms) in enumerate(zip(self.override_rules, self.terms_by_rule, strict=True)):
            usable = (term for term in terms if term.written.label_selector and term.labels_parse)
            if rule.cluster_selector and (not terms or any(with_labels(t.requirements, [member]) for t in usable)):
                deletes = rule.override_type == "Delete"
                yield f"{i} ({'Delete' if deletes else 'JSONPatch'})"
                if deletes:
                    return
