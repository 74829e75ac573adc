"""Karmada's general estimator: how many more replicas a cluster has room for (`estimator/client/general.go`)."""

from functools import lru_cache
from operator import mul

from policies.karmada.model.members import Capacity
from policies.karmada.model.resource_models import Grades
from policies.karmada.model.resources import Requests
from policies.karmada.model.templates import Demand

_PODS_PER_NODE = 110


def estimate(capacity: Capacity | None, demand: Demand) -> int:
    if capacity is None or capacity.grades is None or not demand.has_requirements:
        return estimate_from_totals(capacity, demand)
    fitting: int = sum(map(mul, capacity.nodes, per_node(capacity.grades, demand.requests)))
    return min(capacity.slots, fitting)


def estimate_from_totals(capacity: Capacity | None, demand: Demand) -> int:
    """What fits in the free resources of the whole cluster, whatever its resource models say."""
    return 0 if capacity is None else _fitting(capacity.free, demand.requests, capacity.slots)


@lru_cache(maxsize=4096)
def per_node(grades: Grades, requests: Requests) -> tuple[int, ...]:
    """Replicas on one node of each grade. A node counts as having its grade's minimums and nothing else."""
    return tuple(_fitting(minimums, requests, _PODS_PER_NODE) for minimums in grades.minimums.values())


def unmodelled(capacity: Capacity | None, requested: frozenset[str]) -> frozenset[str]:
    """The requested resources that a graded cluster has no range for. One is enough for an estimate of 0."""
    if capacity is None or capacity.grades is None:
        return frozenset()
    return requested - capacity.grades.resources


def _fitting(free: dict[str, int], requests: Requests, most: int) -> int:
    for name, amount in requests:
        most = min(most, free.get(name, 0) // amount)
    return max(most, 0)
