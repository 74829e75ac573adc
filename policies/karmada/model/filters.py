"""The scheduler's filters (`scheduler/framework/plugins/`), and how an affinity matches (`util/selector.go`)."""

from collections.abc import Callable, Container, Iterable, Sequence, Set
from itertools import product

from policies.engine.text import listed, quoted
from policies.karmada.kinds import Api
from policies.karmada.model.fleet import Fleet
from policies.karmada.model.members import Member
from policies.karmada.model.selectors import matching_cost
from policies.karmada.views.placement import Affinity, SpreadConstraint, Toleration
from policies.kube.filters import (
    AFFINITY_MISMATCH,
    Filter,
    Reason,
    label_filter,
    meeting,
    mismatch,
    passing,
    requiring,
    untolerated,
)
from policies.kube.labels import LabelSelector, Requirement
from policies.kube.taints import Taint

FIELD_KEYS = ("provider", "region", "zone")

MemberFilter = Filter[Member]

NOT_DELETING = MemberFilter(
    lambda members: [member for member in members if not member.deleting], lambda _: Reason.plain("is being deleted")
)
_UNPARSED = MemberFilter(lambda _: [], lambda _: Reason.plain("a selector of the affinity does not parse"))


def serves(api: Api, held: Container[str]) -> MemberFilter:
    def why_not(member: Member) -> Reason:
        # The scheduler reports this in the binding's status, so it gives nothing away.
        lacks = f"does not serve {quoted(' '.join(api))}"
        return Reason(lacks if member.apis else "reports no APIs", lacks)

    def keep(members: Sequence[Member]) -> list[Member]:
        # Clusters that report the same APIs share one set, so there are few to look into.
        lacking = {apis for apis in {member.apis for member in members} if api not in apis}
        return [each for each in members if each.apis not in lacking or each.name in held] if lacking else list(members)

    return Filter(keep, why_not)


def not_evicted(evicted_from: Iterable[str]) -> MemberFilter:
    evicted = frozenset(evicted_from)
    return requiring(
        lambda member: member.name not in evicted, lambda _: Reason.plain("the workload is being evicted from it")
    )


class Tolerations:
    """A policy's tolerations as a set of patterns, so that a taint costs the same however many there are."""

    def __init__(self, tolerations: Iterable[Toleration]) -> None:
        self._patterns = {
            (each.effect, each.key, None if each.operator == "Exists" else each.value)
            for each in tolerations
            if each.operator in ("", "Equal", "Exists")
        }
        # A fleet has few distinct sets of taints.
        self._untolerated: dict[tuple[Taint, ...], list[Taint]] = {}

    def filter(self, held: Container[str]) -> MemberFilter:
        def keep(members: Sequence[Member]) -> list[Member]:
            return [each for each in members if not each.taints or each.name in held or not self.untolerated(each)]

        return Filter(keep, lambda member: untolerated(self.untolerated(member)[0]))

    def untolerated(self, member: Member) -> list[Taint]:
        if member.taints not in self._untolerated:
            self._untolerated[member.taints] = [taint for taint in member.taints if not self._tolerates(taint)]
        return self._untolerated[member.taints]

    def _tolerates(self, taint: Taint) -> bool:
        return not self._patterns.isdisjoint(product((taint.effect, ""), (taint.key, ""), (taint.value, None)))


def spread_filters(constraints: Iterable[SpreadConstraint]) -> list[MemberFilter]:
    fields = {constraint.field for constraint in constraints}
    return [_has_field(key) for key in FIELD_KEYS if key in fields]


def _has_field(key: str) -> MemberFilter:
    reason = Reason(f"{key} is not set, and a spread constraint wants one", "does not suit the spread constraints")
    return requiring(lambda member: member.zones if key == "zone" else key in member.fields, lambda _: reason)


def affinity_filters(affinity: Affinity) -> list[MemberFilter]:
    if not parses(affinity):
        return [_UNPARSED]
    excluded, named = frozenset(affinity.exclude), dict.fromkeys(affinity.cluster_names)
    filters: list[MemberFilter] = []
    if excluded:
        filters.append(requiring(lambda each: each.name not in excluded, lambda _: Reason.plain("is in exclude")))
    if named:
        reason = Reason.plain(f"is not in clusterNames: {listed(named)}")
        filters.append(requiring(lambda each: each.name in named, lambda _: reason))
    if affinity.label_selector:
        filters += map(label_filter, affinity.label_selector.requirements)
    filters += map(_field_filter, affinity.field_expressions)
    return filters


def matching(affinity: Affinity, fleet: Fleet) -> list[Member]:
    """The clusters that pass `affinity_filters`, in the order of their names, found through the fleet's indexes."""
    if not parses(affinity):
        return []
    names: Set[str] = fleet.members.keys()
    if affinity.cluster_names:
        names = names & set(affinity.cluster_names)
    for requirement in affinity.label_selector.requirements if affinity.label_selector else ():
        names = fleet.by_label.narrow(names, requirement)
    on_zones = []
    for requirement in affinity.field_expressions:
        if requirement.key == "zone":
            on_zones.append(_field_filter(requirement))
        else:
            names = fleet.by_field.narrow(names, requirement)
    return passing(on_zones, fleet.among(names - set(affinity.exclude) if affinity.exclude else names))


def affinity_cost(affinity: Affinity, clusters: int) -> int:
    """The steps that it takes to check an affinity and to test that many clusters against it."""
    labels, fields = affinity.label_selector, affinity.field_expressions
    one_test = matching_cost(labels) + matching_cost(LabelSelector({}, fields))
    names = len(affinity.cluster_names) + len(affinity.exclude)
    # Checking that the selectors parse costs about as much as testing 10 clusters, and the indexes halve the rest.
    return (10 + clusters // 2) * one_test + 2 * names


def parses(affinity: Affinity) -> bool:
    """Karmada reads all field expressions but those on `zone` as one more label selector."""
    fields = LabelSelector({}, tuple(each for each in affinity.field_expressions if each.key != "zone"))
    return fields.is_valid and (affinity.label_selector is None or affinity.label_selector.is_valid)


def _field_filter(requirement: Requirement) -> MemberFilter:
    key = requirement.key
    if key == "zone":
        zone_test = _zone_test(requirement)
        return requiring(
            lambda member: zone_test(member.zones),
            lambda member: Reason(mismatch(requirement, ", ".join(member.zones) or None), AFFINITY_MISMATCH),
        )
    return Filter(
        lambda members: meeting(requirement, members, [member.fields.get(key) for member in members]),
        lambda member: Reason(mismatch(requirement, member.fields.get(key)), AFFINITY_MISMATCH),
    )


def _zone_test(requirement: Requirement) -> Callable[[Sequence[str]], bool]:
    values = frozenset(requirement.values)
    tests: dict[str, Callable[[Sequence[str]], bool]] = {
        "In": lambda zones: not values.isdisjoint(zones),
        "NotIn": values.isdisjoint,
        "Exists": bool,
        "DoesNotExist": lambda zones: not zones,
    }
    return tests.get(requirement.operator, lambda _: False)
