"""Names of cluster properties: their form, where their values live, and which ones KubeFleet's providers report.

It follows `utils/validator/placement.go` and `propertyprovider/`.
"""

import re
from collections.abc import Iterable

from policies.engine.text import nearest
from policies.kube import names

RESOURCE_PREFIX = "resources.kubernetes-fleet.io/"
CAPACITY_TYPES = ("total", "allocatable", "available")

TEXT_PROPERTIES = frozenset(
    ("k8s.io/k8s-version", "k8s.io/cluster-certificate-authority-data", "k8s.io/cluster-entrypoint")
)
_WELL_KNOWN = TEXT_PROPERTIES | {
    "kubernetes-fleet.io/node-count",
    "kubernetes.azure.com/per-cpu-core-cost",
    "kubernetes.azure.com/per-gb-memory-cost",
    *(f"{RESOURCE_PREFIX}{capacity}-{resource}" for capacity in CAPACITY_TYPES for resource in ("cpu", "memory")),
}
_vm_size_count = re.compile(r"kubernetes\.azure\.com/vm-sizes/[^/]+/count").fullmatch
CAPACITY_PREFIXES = tuple(f"{RESOURCE_PREFIX}{capacity}-" for capacity in CAPACITY_TYPES)
# Names share words, so unrelated ones already reach about 0.8. Resources are single words.
_ALIKE = 0.85
_ALIKE_RESOURCE = 0.8


def name_fault(name: str) -> str | None:
    """What to write instead of a malformed name."""
    if name in _WELL_KNOWN:
        return None
    if name.startswith(RESOURCE_PREFIX):
        rest = name.removeprefix(RESOURCE_PREFIX)
        capacity, hyphen, _ = rest.partition("-")
        if not hyphen or capacity not in CAPACITY_TYPES:
            return "after the prefix write total-, allocatable- or available- and then the resource"
        if "/" in rest:
            return "a resource with '/' cannot be named here, so select by a label or a custom property"
        return None if names.is_segment(rest) else f"after the prefix write {names.SEGMENT_FORM}"
    first, *others = name.split("/")
    if (names.is_segment(first) or (others and names.is_dns_subdomain(first))) and all(map(names.is_segment, others)):
        return None
    return f"join parts with '/', each {names.SEGMENT_FORM}"


def breaks_scheduler(name: str) -> bool:
    """Whether the scheduler fails on the name. Unlike the webhook, it splits a resource property at every hyphen."""
    if not name.startswith(RESOURCE_PREFIX):
        return False
    capacity, _, resource = name.removeprefix(RESOURCE_PREFIX).partition("-")
    return capacity not in CAPACITY_TYPES or not resource or "-" in resource


def is_well_known(name: str) -> bool:
    return name in _WELL_KNOWN or _vm_size_count(name) is not None


def likely_meant(name: str, reported: Iterable[str] = ()) -> str | None:
    """The reported or well-known name that `name` seems to misspell."""
    known = [*_WELL_KNOWN, *reported]
    if name.count("/") > 1:
        known.append(f"kubernetes.azure.com/vm-sizes/{name.rsplit('/', 2)[1]}/count")
    # A long prefix in common would make any two names look alike, so only what follows it is compared.
    prefixes = [*filter(name.startswith, CAPACITY_PREFIXES), name[: name.rfind("/") + 1], name[: name.find("/") + 1]]
    for prefix in dict.fromkeys((*prefixes, "")):
        rests = [other.removeprefix(prefix) for other in known if other.startswith(prefix)]
        cutoff = _ALIKE_RESOURCE if prefix in CAPACITY_PREFIXES else _ALIKE
        rest = nearest(name.removeprefix(prefix), rests, cutoff)
        if rest:
            return prefix + rest
        known = [other for other in known if not other.startswith(prefix)]
    return None
