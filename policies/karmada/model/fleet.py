"""The member clusters in the order of their names and by their labels, and the room in each."""

from collections.abc import Mapping, Set

from policies.karmada.model.estimator import estimate
from policies.karmada.model.members import Member
from policies.karmada.model.resources import Requests
from policies.karmada.model.templates import Demand
from policies.kube.labels import Requirement

# How many shapes of pod keep their estimates. Each costs about 40 bytes a cluster.
_MOST_SHAPES = 32
# Sorting a name costs about as much as passing over this many clusters.
_SORTING_COST = 4


class Estimates(dict[str, int]):
    """How many more pods of one shape fit, by cluster. Each is worked out when it is first read."""

    def __init__(self, members: dict[str, Member], demand: Demand) -> None:
        self._members = members
        self._demand = demand

    def __missing__(self, name: str) -> int:
        room = self[name] = estimate(self._members[name].capacity, self._demand)
        return room


class NamesByValue:
    """Clusters by the value that they have for each key of their labels, or of their fields."""

    def __init__(self, members: Mapping[str, Member]) -> None:
        self._members = members
        self._names: dict[str, dict[str, set[str]]] = {}

    def move(self, name: str, old: Mapping[str, str], new: Mapping[str, str]) -> None:
        for key, value in old.items() - new.items():
            by_value = self._names[key]
            by_value[value].remove(name)
            if not by_value[value]:
                del by_value[value]
            if not by_value:
                del self._names[key]
        for key, value in new.items() - old.items():
            self._names.setdefault(key, {}).setdefault(value, set()).add(name)

    def narrow(self, names: Set[str], requirement: Requirement) -> Set[str]:
        """Those of `names` that meet a valid requirement. The matcher is asked once for each value."""
        key, if_unset = requirement.key, requirement.matches({})
        by_value = self._names.get(key, {})
        others = [group for value, group in by_value.items() if requirement.matches({key: value}) != if_unset]
        differing = others[0] if len(others) == 1 else set().union(*others)
        if if_unset:
            return names - differing if differing else names
        return names if len(differing) == len(self._members) else names & differing


class Fleet:
    """A cluster reports every few seconds, and each report makes only that cluster's estimates out of date."""

    def __init__(self) -> None:
        self.members: dict[str, Member] = {}
        self.by_label = NamesByValue(self.members)
        self.by_field = NamesByValue(self.members)
        self._is_sorted = True
        self._estimates: dict[tuple[Requests, bool], Estimates] = {}

    def put(self, name: str, member: Member | None) -> None:
        old = self.members.get(name)
        self.by_label.move(name, old.labels if old else {}, member.labels if member else {})
        self.by_field.move(name, old.fields if old else {}, member.fields if member else {})
        if member is None:
            del self.members[name]
        else:
            self._is_sorted = self._is_sorted and name in self.members
            self.members[name] = member
        for estimates in self._estimates.values():
            estimates.pop(name, None)

    def in_order(self) -> list[Member]:
        if not self._is_sorted:
            for name in sorted(self.members):
                self.members[name] = self.members.pop(name)
            self._is_sorted = True
        return list(self.members.values())

    def among(self, names: Set[str]) -> list[Member]:
        """In the order of their names."""
        if len(names) == len(self.members):
            return self.in_order()
        if len(names) * _SORTING_COST < len(self.members):
            return [self.members[name] for name in sorted(names)]
        return [member for member in self.in_order() if member.name in names]

    def estimates(self, demand: Demand) -> Estimates:
        shape = demand.requests, demand.has_requirements
        if shape not in self._estimates:
            if len(self._estimates) >= _MOST_SHAPES:
                del self._estimates[next(iter(self._estimates))]
            self._estimates[shape] = Estimates(self.members, demand)
        return self._estimates[shape]
