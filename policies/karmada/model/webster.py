"""Webster's method, by which Karmada has divided replicas since v1.16 (`util/helper/webstermethod.go`)."""

from collections.abc import Mapping
from heapq import heapify, heapreplace


def webster(total: int, weights: Mapping[str, int], descending: bool) -> dict[str, int]:
    """Each replica goes to the highest `weight / (2 * given + 1)`, then to the one given fewer, then by name.

    Clusters without weight are left out. The cost depends on the number of clusters alone.
    """
    names = sorted((name for name, weight in weights.items() if weight > 0), reverse=descending)
    if not names:
        return {}
    # Rounding moves each share by at most a half, so every cluster is sure of its proportion of this many.
    sure, whole = max(total - len(names), 0), sum(weights[name] for name in names)
    given = {name: weights[name] * sure // whole for name in names}

    def claim(rank: int) -> tuple[float, int, int]:
        name = names[rank]
        return -float(weights[name]) / (2 * given[name] + 1), given[name], rank

    queue = [claim(rank) for rank in range(len(names))]
    heapify(queue)
    for _ in range(total - sum(given.values())):
        rank = queue[0][2]
        given[names[rank]] += 1
        heapreplace(queue, claim(rank))
    return given


def tie_orders(uid: str) -> tuple[bool, ...]:
    """The values that `descending` can have for a workload: whether the FNV-1a hash of its UID is odd."""
    if not uid:
        return False, True
    digest = 0x811C9DC5
    for byte in uid.encode():
        digest = (digest ^ byte) * 0x01000193 & 0xFFFFFFFF
    return (digest % 2 == 1,)
