"""Karmada's general estimator: how many more replicas a cluster has room for."""

from functools import lru_cache
from operator import mul

from policies.karmada.clusters import Capacity
from policies.karmada.models import Grades
from policies.karmada.resources import Requests
from policies.karmada.workloads import Workload

_PODS_PER_NODE = 110


def estimate(capacity: Capacity | None, workload: Workload) -> int:
    if capacity is None:
        return 0
    if not workload.demanding:
        return capacity.slots
    if capacity.grades is None:
        return _fitting(capacity.free, workload.requests, capacity.slots)
    fitting: int = sum(map(mul, capacity.nodes, per_node(capacity.grades, workload.requests)))
    return min(capacity.slots, fitting)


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
