"""The scheduler's filters. Each narrows a whole list of clusters, which is far cheaper than a walk per cluster."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from policies.fleet.members import Member
from policies.fleet.properties import breaks_scheduler
from policies.fleet.terms import COMPARISONS, Expression, Term
from policies.fleet.views import Toleration
from policies.kube.labels import Requirement
from policies.kube.taints import Taint


class Failure(NamedTuple):
    """An error in the scheduler. It ends the cycle for all clusters, not only for those that met it."""

    path: str
    members: list[Member]
    # The property whose value on those clusters is no quantity. Empty if the placement itself is malformed.
    unreadable: str = ""


def with_affinity(terms: Sequence[Term], members: list[Member], failures: list[Failure]) -> list[Member]:
    """The clusters that match a term. A cluster's first match or error ends its walk."""
    if not terms:
        return members
    matched: list[Member] = []
    for term in terms:
        known = len(failures)
        hits = with_term(term, members, failures)
        matched += hits
        if term is not terms[-1]:
            settled = {member.name for member in hits}
            settled.update(member.name for failure in failures[known:] for member in failure.members)
            members = [member for member in members if member.name not in settled]
    return matched


def with_term(term: Term, members: list[Member], failures: list[Failure]) -> list[Member]:
    if members and not term.labels_parse:
        failures.append(Failure(f"{term.path}.labelSelector", members))
        return []
    members = with_labels(term.requirements, members)
    for expression in term.expressions:
        members = with_property(expression, members, failures)
    return members


def with_labels(requirements: Iterable[Requirement], members: list[Member]) -> list[Member]:
    for requirement in requirements:
        key, values, positive = requirement.key, set(requirement.values), requirement.operator in ("In", "Exists")
        if values:
            members = [member for member in members if (member.labels.get(key) in values) is positive]
        else:
            members = [member for member in members if (key in member.labels) is positive]
    return members


def with_property(expression: Expression, members: list[Member], failures: list[Failure]) -> list[Member]:
    """A cluster without the property never matches, not even Ne or Lt, and so hides a malformed expression."""
    name, wanted = expression.name, expression.wanted
    if members and breaks_scheduler(name):
        failures.append(Failure(expression.path, members))
        return []
    if unreadable := with_text(name, members):
        failures.append(Failure(expression.path, unreadable, name))
    if wanted is None:
        if reached := [member for member in members if name in member.values]:
            failures.append(Failure(expression.path, reached))
        return []
    holds = COMPARISONS[expression.operator]
    return [member for member in members if name in member.values and holds(member.values[name], wanted)]


def with_text(name: str, members: list[Member]) -> list[Member]:
    return [member for member in members if name in member.texts]


def with_namespace(namespace: str, members: list[Member]) -> list[Member]:
    """For a ResourcePlacement. A cluster that does not report its namespaces passes."""
    if not namespace:
        return members
    return [member for member in members if member.namespaces is None or namespace in member.namespaces]


class Tolerations:
    def __init__(self, tolerations: Iterable[Toleration]) -> None:
        # Key, value and effect, with None for "any".
        self._tolerated: set[tuple[str | None, str | None, str | None]] = set()
        for item in tolerations:
            if item.operator == "Exists":
                self._tolerated.add((item.key or None, None, item.effect or None))
            elif item.operator in ("", "Equal"):
                self._tolerated.add((item.key, item.value, item.effect or None))
        # A fleet has few distinct sets of taints.
        self._obstacles: dict[tuple[Taint, ...], Taint | None] = {}

    def obstacle(self, taints: tuple[Taint, ...]) -> Taint | None:
        """The first taint that is not tolerated."""
        if taints not in self._obstacles:
            self._obstacles[taints] = next((taint for taint in taints if not self._tolerates(taint)), None)
        return self._obstacles[taints]

    def admitted(self, members: list[Member]) -> list[Member]:
        return [member for member in members if not member.taints or self.obstacle(member.taints) is None]

    def _tolerates(self, taint: Taint) -> bool:
        subjects = ((taint.key, taint.value), (taint.key, None), (None, None))
        return any((*subject, effect) in self._tolerated for subject in subjects for effect in (taint.effect, None))
