"""The tests that a cluster must pass. Each can also say why a cluster fails it, which costs nothing until asked."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import product
from typing import NamedTuple

from policies.engine.text import listed, quoted
from policies.karmada.bindings import Binding
from policies.karmada.clusters import Member
from policies.karmada.kinds import Api
from policies.karmada.placement import Affinity, SpreadConstraint, Toleration
from policies.kube.labels import LabelSelector, Requirement
from policies.kube.taints import Taint

FIELD_KEYS = ("provider", "region", "zone")


class Filter(NamedTuple):
    passes: Callable[[Member], object]
    why_not: Callable[[Member], str]


NOT_DELETING = Filter(lambda member: not member.deleting, lambda _: "is being deleted")
_UNPARSED = Filter(lambda _: False, lambda _: "a selector of the affinity does not parse")


def passing(filters: Iterable[Filter], members: Iterable[Member]) -> list[Member]:
    remaining = list(members)
    for each in filters:
        remaining = list(filter(each.passes, remaining))
    return remaining


def first_reason(filters: Iterable[Filter], member: Member) -> str | None:
    return next((each.why_not(member) for each in filters if not each.passes(member)), None)


def serves(api: Api, binding: Binding) -> Filter:
    def why_not(member: Member) -> str:
        return f"does not serve {quoted(' '.join(api))}" if member.apis else "reports no APIs"

    return Filter(lambda member: api in member.apis or member.name in binding.held, why_not)


def not_evicted(binding: Binding) -> Filter:
    evicted = frozenset(binding.evicted_from)
    return Filter(lambda member: member.name not in evicted, lambda _: "the workload is being evicted from it")


class Tolerations:
    """A policy's tolerations as a set of patterns, so that a taint costs the same however many there are."""

    def __init__(self, tolerations: Iterable[Toleration]) -> None:
        self._patterns = {
            (each.effect, each.key, None if each.operator == "Exists" else each.value)
            for each in tolerations
            if each.operator in ("", "Equal", "Exists")
        }

    def filter(self, binding: Binding) -> Filter:
        return Filter(
            lambda member: not member.taints or member.name in binding.held or not self._untolerated(member),
            lambda member: f"taint {quoted(self._untolerated(member))} is not tolerated",
        )

    def _untolerated(self, member: Member) -> Taint | None:
        for taint in member.taints:
            if self._patterns.isdisjoint(product((taint.effect, ""), (taint.key, ""), (taint.value, None))):
                return taint
        return None


def spread_filters(constraints: Iterable[SpreadConstraint]) -> list[Filter]:
    fields = {constraint.field for constraint in constraints}
    return [_has_field(key) for key in FIELD_KEYS if key in fields]


def _has_field(key: str) -> Filter:
    return Filter(
        lambda member: member.zones if key == "zone" else key in member.fields,
        lambda _: f"{key} is not set, and a spread constraint wants one",
    )


def affinity_filters(affinity: Affinity) -> list[Filter]:
    if not parses(affinity):
        return [_UNPARSED]
    filters = []
    if excluded := frozenset(affinity.exclude):
        filters.append(Filter(lambda member: member.name not in excluded, lambda _: "is listed in exclude"))
    if affinity.label_selector:
        filters += map(_label_filter, affinity.label_selector.requirements)
    if affinity.field_selector:
        filters += map(_field_filter, affinity.field_selector.match_expressions)
    if names := dict.fromkeys(affinity.cluster_names):
        filters.append(
            Filter(lambda member: member.name in names, lambda _: f"is not in clusterNames: {listed(names)}")
        )
    return filters


def parses(affinity: Affinity) -> bool:
    """Karmada reads all field expressions but those on `zone` as one more label selector."""
    expressions = affinity.field_selector.match_expressions if affinity.field_selector else ()
    fields = LabelSelector({}, tuple(each for each in expressions if each.key != "zone"))
    return fields.is_valid and (affinity.label_selector is None or affinity.label_selector.is_valid)


def label_test(requirement: Requirement) -> Callable[[Mapping[str, str]], bool]:
    """`requirement.matches` for use on many objects: the values are looked up, not scanned."""
    key, values = requirement.key, frozenset(requirement.values)
    if requirement.operator == "In":
        return lambda labels: labels.get(key) in values
    if requirement.operator == "NotIn":
        return lambda labels: labels.get(key) not in values
    return requirement.matches


def _label_filter(requirement: Requirement) -> Filter:
    test = label_test(requirement)
    return Filter(
        lambda member: test(member.labels),
        lambda member: f"label {_mismatch(requirement, member.labels.get(requirement.key))}",
    )


def _field_filter(requirement: Requirement) -> Filter:
    if requirement.key == "zone":
        zone_test = _zone_test(requirement)
        return Filter(
            lambda member: zone_test(member.zones),
            lambda member: _mismatch(requirement, ", ".join(member.zones) or None),
        )
    test = label_test(requirement)
    return Filter(
        lambda member: test(member.fields), lambda member: _mismatch(requirement, member.fields.get(requirement.key))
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


def _mismatch(requirement: Requirement, observed: str | None) -> str:
    wanted = f"{requirement.operator} [{listed(requirement.values)}]" if requirement.values else requirement.operator
    return f"{requirement.key} is {'not set' if observed is None else quoted(observed)}, wants {wanted}"
