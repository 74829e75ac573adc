"""The member clusters in the order of their names, and the room in each."""

from policies.karmada.model.estimator import estimate
from policies.karmada.model.members import Member
from policies.karmada.model.resources import Requests
from policies.karmada.model.templates import Demand

# How many shapes of pod keep their estimates. Each costs about 40 bytes a cluster.
_MOST_SHAPES = 32


class Estimates(dict[str, int]):
    """How many more pods of one shape fit, by cluster. Each is worked out when it is first read."""

    def __init__(self, members: dict[str, Member], demand: Demand) -> None:
        self._members = members
        self._demand = demand

    def __missing__(self, name: str) -> int:
        room = self[name] = estimate(self._members[name].capacity, self._demand)
        return room


class Fleet:
    """A cluster reports every few seconds, and each report makes only that cluster's estimates out of date."""

    def __init__(self) -> None:
        self.members: dict[str, Member] = {}
        self._is_sorted = True
        self._estimates: dict[tuple[Requests, bool], Estimates] = {}

    def put(self, name: str, member: Member | None) -> None:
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

    def estimates(self, demand: Demand) -> Estimates:
        shape = demand.requests, demand.has_requirements
        if shape not in self._estimates:
            if len(self._estimates) >= _MOST_SHAPES:
                del self._estimates[next(iter(self._estimates))]
            self._estimates[shape] = Estimates(self.members, demand)
        return self._estimates[shape]
