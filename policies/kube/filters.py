"""The tests that a member cluster must pass before a scheduler considers it. KubeFleet and Karmada share the design.

A filter gives its verdict together with its reason, as the plugins of both schedulers do. It works on a whole list of
clusters, which is far cheaper than a call for each, and words a reason only when somebody asks for it.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Generic, NamedTuple, Protocol, Self, TypeVar

from policies.engine.text import listed, quoted
from policies.kube.labels import Requirement
from policies.kube.taints import Taint


class Reason(NamedTuple):
    """Why a cluster is left out, in two forms, since not everyone who asks may read the cluster's object."""

    full: str
    # It quotes no label, taint, property or field of the cluster, and does not say which requirement failed.
    redacted: str

    @classmethod
    def plain(cls, text: str) -> Self:
        """A reason that gives nothing away."""
        return cls(text, text)

    def text(self, may_quote: bool) -> str:
        return self.full if may_quote else self.redacted


Cluster = TypeVar("Cluster")


@dataclass(frozen=True)
class Filter(Generic[Cluster]):
    # The clusters that pass, in the order given.
    keep: Callable[[Sequence[Cluster]], list[Cluster]]
    # It is only called for a cluster that does not pass.
    why_not: Callable[[Cluster], Reason]

    def verdict(self, cluster: Cluster) -> Reason | None:
        """None if the cluster passes."""
        return None if self.keep((cluster,)) else self.why_not(cluster)


def requiring(passes: Callable[[Cluster], object], why_not: Callable[[Cluster], Reason]) -> Filter[Cluster]:
    """A filter made from a test of one cluster."""
    return Filter(lambda clusters: list(filter(passes, clusters)), why_not)


def passing(filters: Iterable[Filter[Cluster]], clusters: Iterable[Cluster]) -> list[Cluster]:
    remaining = list(clusters)
    for each in filters:
        if not remaining:
            break
        remaining = each.keep(remaining)
    return remaining


def first_reason(filters: Iterable[Filter[Cluster]], cluster: Cluster) -> Reason | None:
    """The reason of the first filter that the cluster fails, or None if it passes them all."""
    for each in filters:
        reason = each.verdict(cluster)
        if reason is not None:
            return reason
    return None


class HasLabels(Protocol):
    @property
    def labels(self) -> Mapping[str, str]: ...


Labelled = TypeVar("Labelled", bound=HasLabels)

# One wording for all parts of an affinity, so that a reader cannot tell which part a cluster fails.
AFFINITY_MISMATCH = "does not match the affinity"


def label_filter(requirement: Requirement) -> Filter[Labelled]:
    """For a valid requirement."""
    key = requirement.key

    def keep(clusters: Sequence[Labelled]) -> list[Labelled]:
        return meeting(requirement, clusters, [cluster.labels.get(key) for cluster in clusters])

    def why_not(cluster: Labelled) -> Reason:
        return Reason(f"label {mismatch(requirement, cluster.labels.get(key))}", AFFINITY_MISMATCH)

    return Filter(keep, why_not)


def meeting(requirement: Requirement, clusters: Sequence[Cluster], observed: Sequence[str | None]) -> list[Cluster]:
    """The clusters whose observed value meets the requirement. None stands for a value that is not set."""
    # A fleet has few distinct values for one key, so the matcher is asked once for each value.
    distinct = set(observed)
    accepted = {value for value in distinct if requirement.matches({} if value is None else {requirement.key: value})}
    if accepted == distinct:
        return list(clusters)
    return list(compress(clusters, map(accepted.__contains__, observed)))


def mismatch(requirement: Requirement, observed: str | None) -> str:
    """`env is "dev", wants In [prod]`."""
    wanted = f"{requirement.operator} [{listed(requirement.values)}]" if requirement.values else requirement.operator
    return f"{requirement.key} is {'not set' if observed is None else quoted(observed)}, wants {wanted}"


def untolerated(taint: Taint) -> Reason:
    return Reason(f"taint {quoted(taint)} is not tolerated", "has a taint that is not tolerated")
