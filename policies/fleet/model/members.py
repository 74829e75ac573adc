"""MemberClusters as the scheduler sees them, after `scheduler/clustereligibilitychecker/checker.go`.

Quantities and times are parsed here, once for each event.
"""

from collections.abc import Container, Iterable
from math import inf
from sys import intern

from msgspec import Struct

from policies.engine import lazy
from policies.engine.times import timestamp
from policies.fleet.model.floats import approximate
from policies.fleet.model.properties import CAPACITY_PREFIXES, RESOURCE_PREFIX
from policies.fleet.views import AgentCondition, AgentStatus, MemberMetadata, MemberStatus, MemberWithStatus
from policies.kube import quantity
from policies.kube.quantity import QuantityText
from policies.kube.taints import Taint

NAME_LABEL = "kubernetes-fleet.io/member-name"
# How old a heartbeat or a failed health check may be. The hub has no flag for it.
_GRACE_SECONDS = 300
# A property can hold a whole certificate, and messages quote only the start of a value.
_KEPT_TEXT = 100


class Member(Struct, gc=False, kw_only=True):
    name: str
    labels: dict[str, str]
    taints: tuple[Taint, ...]
    # By property name: the quantities in billionths, the same as they are written, and the other values.
    values: dict[str, int]
    spellings: dict[str, str]
    texts: dict[str, str]
    namespaces: frozenset[str]
    reports_namespaces: bool
    # The API version that it was read in leaves out the namespaces that it reports.
    hides_namespaces: bool
    leaving: bool
    # Why the scheduler skips the cluster at any time of day, or empty.
    absence: str
    # In seconds since the epoch. A healthy cluster has been unhealthy since `inf`.
    heartbeat: float
    unhealthy_since: float

    @property
    def is_healthy(self) -> bool:
        return self.unhealthy_since == inf

    def reports(self, name: str) -> bool:
        return name in self.values or name in self.texts

    def as_float(self, name: str) -> float:
        return approximate(self.spellings[name], self.values[name])


def member_of(cluster: MemberWithStatus) -> Member:
    status = cluster.status
    values, spellings, texts = {}, {}, {}
    for written_name, text in _properties(status).items():
        name, value = intern(written_name), quantity.parse(text)
        if value is None:
            texts[name] = str(text)[:_KEPT_TEXT]
        else:
            values[name], spellings[name] = value, str(text)
    agent = next((agent for agent in status.agent_status if agent.type == "MemberAgent"), None)
    leaving = bool(cluster.metadata.deletion_timestamp)
    collects = any(condition.type == "NamespaceCollectionSucceeded" for condition in status.conditions)
    # kubectl prefers v1, which has the condition but not the namespaces.
    hides_namespaces = collects and not status.namespaces and cluster.api_version.endswith("/v1")
    return Member(
        name=cluster.metadata.name,
        labels=_labels(cluster.metadata),
        taints=cluster.spec.taints,
        values=values,
        spellings=spellings,
        texts=texts,
        namespaces=frozenset(map(intern, status.namespaces)),
        reports_namespaces=collects and not hides_namespaces,
        hides_namespaces=hides_namespaces,
        leaving=leaving,
        absence="it is leaving the fleet" if leaving else _absence(agent),
        heartbeat=_seconds(agent.last_received_heartbeat if agent else ""),
        unhealthy_since=_unhealthy_since(agent),
    )


def _labels(metadata: MemberMetadata) -> dict[str, str]:
    """The hub adds a label with the cluster's name, which a manifest therefore lacks.

    Only `resourceVersion` marks a stored object, since an applied manifest takes over its uid and creation time.
    """
    return metadata.labels if metadata.resource_version else {NAME_LABEL: metadata.name} | metadata.labels


def _properties(status: MemberStatus) -> dict[str, QuantityText]:
    """Values by the name that a placement uses. A resource property is never read from `status.properties`."""
    found = {name: entry.value for name, entry in status.properties.items() if not name.startswith(RESOURCE_PREFIX)}
    usage = status.resource_usage
    for prefix, amounts in zip(CAPACITY_PREFIXES, (usage.capacity, usage.allocatable, usage.available), strict=True):
        for resource, amount in amounts.items():
            found[prefix + resource] = amount
    return found


def _absence(agent: AgentStatus | None) -> str:
    if agent is None:
        return "its member agent has not reported"
    if not agent.last_received_heartbeat:
        return "its member agent has sent no heartbeat"
    joined = _condition(agent, "Joined")
    if joined is None or joined.status != "True":
        return "its member agent has not joined"
    return "" if _condition(agent, "Healthy") else "its member agent has not reported its health"


def _unhealthy_since(agent: AgentStatus | None) -> float:
    health = _condition(agent, "Healthy") if agent else None
    return _seconds(health.last_transition_time) if health and health.status != "True" else inf


def _condition(agent: AgentStatus, wanted: str) -> AgentCondition | None:
    return next((condition for condition in agent.conditions if condition.type == wanted), None)


def _seconds(text: str) -> float:
    """Go reads an absent time as the start of year 1."""
    moment = timestamp(text)
    return -inf if moment is None else moment


def fleet_time(members: Iterable[Member], real_time: float) -> float:
    """The newest heartbeat, which stands for "now" so that a saved state gives the same answer tomorrow.

    Each member stamps its own, so one from the future is ignored. Without any, nothing is too old.
    """
    return max((member.heartbeat for member in members if member.heartbeat <= real_time), default=-inf)


class Fleet:
    """All MemberClusters at one moment."""

    def __init__(self, members: Iterable[Member], now: float) -> None:
        self.members = list(members)
        self._oldest_allowed = now - _GRACE_SECONDS
        self._value_ranges: dict[str, tuple[float, float]] = {}

    def __len__(self) -> int:
        return len(self.members)

    @lazy
    def by_name(self) -> dict[str, Member]:
        return {member.name: member for member in self.members}

    @lazy
    def staying(self) -> frozenset[str]:
        """The names of the clusters that may keep their bindings."""
        return frozenset(member.name for member in self.members if not member.leaving)

    def among(self, names: Container[str]) -> list[Member]:
        """The clusters that have one of these names, in the fleet's order."""
        return [member for member in self.members if member.name in names]

    def value_range(self, name: str) -> tuple[float, float]:
        """The least and the greatest value of a property that some cluster reports, as Go turns them into floats."""
        if name not in self._value_ranges:
            reporting = [member for member in self.members if name in member.values]
            # Of equal values, the first by name counts.
            least = min(reporting, key=lambda member: (member.values[name], member.name))
            most = min(reporting, key=lambda member: (-member.values[name], member.name))
            self._value_ranges[name] = least.as_float(name), most.as_float(name)
        return self._value_ranges[name]

    def eligible(self, members: Iterable[Member]) -> list[Member]:
        oldest = self._oldest_allowed
        return [
            each for each in members if not each.absence and each.heartbeat >= oldest and each.unhealthy_since >= oldest
        ]

    def why_ineligible(self, member: Member) -> str:
        """Empty if the cluster is eligible."""
        if member.absence or self.eligible([member]):
            return member.absence
        if member.heartbeat < self._oldest_allowed:
            return "its last heartbeat is more than 5 minutes older than the fleet's newest"
        return "it has been unhealthy for more than 5 minutes"
