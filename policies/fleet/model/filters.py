"""The scheduler's filters, in the order of `scheduler/profile/profile.go`. Each follows the plugin of its name."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from policies.engine.text import quoted
from policies.fleet.model.members import Fleet, Member
from policies.fleet.model.properties import breaks_scheduler
from policies.fleet.model.terms import COMPARISONS, PropertyExpression, Term
from policies.fleet.views import Toleration
from policies.kube import quantity
from policies.kube.filters import AFFINITY_MISMATCH, Filter, Reason, first_reason, label_filter, passing, untolerated
from policies.kube.taints import Taint

_MOST_TERMS_SHOWN = 10
_LONGEST_REASON = 160


class CycleFailure(NamedTuple):
    """An error in the scheduler. It ends the cycle for all clusters, not only for those that met it."""

    path: str
    members: Sequence[Member]
    # The property whose value on those clusters is to blame. Empty if the placement itself is malformed.
    property_name: str = ""

    @property
    def reason(self) -> Reason:
        if not self.property_name:
            return Reason.plain(f"{self.path} is malformed")
        member = min(self.members, key=lambda member: member.name)
        others = f" and {len(self.members) - 1} more" if len(self.members) > 1 else ""
        name, where = quoted(self.property_name), f"{member.name}{others}"
        if self.property_name in member.texts:
            fault = f"{quoted(member.texts[self.property_name])} on {where}, which is not a valid quantity"
        else:
            spelling = quoted(member.spellings[self.property_name])
            fault = f"{spelling} on {where}, which as a float lies outside the range of the fleet's values"
        return Reason(f"{name} is {fault}", f"the scheduler cannot use some cluster's value of {name}")


def affinity_filter(terms: Sequence[Term], failures: list[CycleFailure]) -> Filter[Member]:
    """A cluster passes if a term matches. Its first match or error ends its walk, and errors go to `failures`."""
    filters_by_term = [term_filters(term, failures) for term in terms]

    def keep(members: Sequence[Member]) -> list[Member]:
        if len(terms) <= 1:
            return passing(filters_by_term[0] if terms else (), members)
        matched: set[str] = set()
        undecided = members
        for filters in filters_by_term:
            known_failures = len(failures)
            matched.update(member.name for member in passing(filters, undecided))
            failed = {member.name for failure in failures[known_failures:] for member in failure.members}
            undecided = [member for member in undecided if member.name not in matched and member.name not in failed]
        return [member for member in members if member.name in matched]

    def why_not(member: Member) -> Reason:
        misses = []
        for term in terms[:_MOST_TERMS_SHOWN]:
            errors: list[CycleFailure] = []
            miss = first_reason(term_filters(term, errors), member)
            if errors:
                return Reason(*(f"fails scheduling: {text}" for text in errors[0].reason))
            misses.append(clipped(miss.full) if miss else "")
        numbered = "; ".join(f"term {i}: {miss}" for i, miss in enumerate(misses))
        return Reason(misses[0] if len(misses) == 1 else numbered, AFFINITY_MISMATCH)

    return Filter(keep, why_not)


def term_filters(term: Term, failures: list[CycleFailure]) -> list[Filter[Member]]:
    if not term.labels_parse:
        return [_failing(f"{term.path}.labelSelector", failures)]
    return [*label_filters(term), *(_property_filter(expression, failures) for expression in term.expressions)]


def label_filters(term: Term) -> list[Filter[Member]]:
    return [label_filter(requirement) for requirement in term.requirements]


def _failing(path: str, failures: list[CycleFailure]) -> Filter[Member]:
    def keep(members: Sequence[Member]) -> list[Member]:
        failures.append(CycleFailure(path, members))
        return []

    return Filter(keep, lambda _: Reason.plain(f"{path} is malformed"))


def _property_filter(expression: PropertyExpression, failures: list[CycleFailure]) -> Filter[Member]:
    """A cluster without the property never matches, not even Ne or Lt, and so hides a malformed expression."""
    name, wanted = expression.name, expression.wanted
    if breaks_scheduler(name):
        return _failing(expression.path, failures)

    def keep(members: Sequence[Member]) -> list[Member]:
        reporting = [member for member in members if name in member.values]
        unreadable = with_text(name, members) if len(reporting) < len(members) else []
        if unreadable:
            failures.append(CycleFailure(expression.path, unreadable, name))
        if wanted is None:
            if reporting:
                failures.append(CycleFailure(expression.path, reporting))
            return []
        holds = COMPARISONS[expression.operator]
        return [member for member in reporting if holds(member.values[name], wanted)]

    def why_not(member: Member) -> Reason:
        observed = quantity.show(member.values[name]) if name in member.values else "not reported"
        return Reason(f"{name} is {observed}, wants {expression}", AFFINITY_MISMATCH)

    return Filter(keep, why_not)


def with_text(name: str, members: Iterable[Member]) -> list[Member]:
    """The clusters whose value of the property is not a quantity."""
    return [member for member in members if name in member.texts]


def eligibility_filter(fleet: Fleet) -> Filter[Member]:
    return Filter(fleet.eligible, lambda member: Reason(fleet.why_ineligible(member), "it is not eligible"))


def namespace_filter(namespace: str) -> Filter[Member]:
    """It concerns only a ResourcePlacement, and only the clusters that report their namespaces."""

    def keep(members: Sequence[Member]) -> list[Member]:
        if not namespace:
            return list(members)
        return [member for member in members if not member.reports_namespaces or namespace in member.namespaces]

    return Filter(keep, lambda _: Reason.plain(f"it has no namespace {quoted(namespace)}"))


def taint_filter(tolerations: Iterable[Toleration]) -> Filter[Member]:
    # Each is a key, a value and an effect, with None for "any".
    tolerated: set[tuple[str | None, str | None, str | None]] = set()
    for item in tolerations:
        if item.operator == "Exists":
            tolerated.add((item.key or None, None, item.effect or None))
        elif item.operator in ("", "Equal"):
            tolerated.add((item.key, item.value, item.effect or None))

    def tolerates(taint: Taint) -> bool:
        subjects = ((taint.key, taint.value), (taint.key, None), (None, None))
        return any((*subject, effect) in tolerated for subject in subjects for effect in (taint.effect, None))

    def keep(members: Sequence[Member]) -> list[Member]:
        # A fleet has few distinct sets of taints.
        distinct = {member.taints for member in members if member.taints}
        refused = {taints for taints in distinct if not all(map(tolerates, taints))}
        return [member for member in members if member.taints not in refused] if refused else list(members)

    return Filter(keep, lambda member: untolerated(next(taint for taint in member.taints if not tolerates(taint))))


def clipped(text: str) -> str:
    return text if len(text) <= _LONGEST_REASON else f"{text[:_LONGEST_REASON]}..."
