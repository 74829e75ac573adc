"""MemberClusters as the scheduler sees them. Quantities are parsed here, once per event."""

from sys import intern

from msgspec import Struct, field

from policies.engine import Object, Table, View
from policies.fleet.kinds import MEMBER_CLUSTER
from policies.fleet.properties import CAPACITY_PREFIXES, RESOURCE_PREFIX
from policies.kube import quantity
from policies.kube.quantity import QuantityText
from policies.kube.taints import Taint

# Messages quote no more, and one well-known property holds a whole certificate.
_KEPT_TEXT = 100


class MemberSpec(View):
    taints: tuple[Taint, ...] = ()


class MemberCluster(Object):
    spec: MemberSpec = field(default_factory=MemberSpec)


class _Condition(View):
    type: str = ""
    status: str = ""


class _Agent(View):
    type: str = ""
    last_received_heartbeat: str | None = None
    conditions: tuple[_Condition, ...] = ()


class _Property(View):
    value: QuantityText = ""


class _Usage(View):
    capacity: dict[str, QuantityText] = {}
    allocatable: dict[str, QuantityText] = {}
    available: dict[str, QuantityText] = {}


class _Status(View):
    conditions: tuple[_Condition, ...] = ()
    agent_status: tuple[_Agent, ...] = ()
    properties: dict[str, _Property] = {}
    resource_usage: _Usage = field(default_factory=_Usage)
    namespaces: dict[str, str] = {}


class _Reported(MemberCluster):
    status: _Status = field(default_factory=_Status)


class Member(Struct, gc=False):
    """One cluster. It holds no timestamp, so a heartbeat that reports nothing new leaves the row as it is."""

    name: str
    labels: dict[str, str]
    taints: tuple[Taint, ...]
    # By property name: the quantities in billionths, and the values that are no quantities.
    values: dict[str, int]
    texts: dict[str, str]
    # Why the scheduler skips the cluster at any time of day, or empty.
    ineligible: str
    healthy: bool
    # None unless the cluster reports its namespaces.
    namespaces: frozenset[str] | None

    def reports(self, name: str) -> bool:
        return name in self.values or name in self.texts


def _member(cluster: _Reported) -> Member:
    status = cluster.status
    values, texts = {}, {}
    for name, text in _properties(status).items():
        if (value := quantity.parse(text)) is None:
            texts[intern(name)] = str(text)[:_KEPT_TEXT]
        else:
            values[intern(name)] = value
    agent = next((agent for agent in status.agent_status if agent.type == "MemberAgent"), None)
    # Reversed, because the first condition of a type counts.
    conditions = {condition.type: condition.status for condition in reversed(agent.conditions)} if agent else {}
    lists_namespaces = any(condition.type == "NamespaceCollectionSucceeded" for condition in status.conditions)
    return Member(
        name=cluster.metadata.name,
        labels=cluster.metadata.labels,
        taints=cluster.spec.taints,
        values=values,
        texts=texts,
        ineligible="it is leaving the fleet" if cluster.metadata.deletion_timestamp else _absence(agent, conditions),
        healthy=conditions.get("Healthy") == "True",
        namespaces=frozenset(map(intern, status.namespaces)) if lists_namespaces else None,
    )


def _properties(status: _Status) -> dict[str, QuantityText]:
    """Values by the name that a placement uses. A resource property is never read from `status.properties`."""
    found = {name: entry.value for name, entry in status.properties.items() if not name.startswith(RESOURCE_PREFIX)}
    usage = status.resource_usage
    for prefix, amounts in zip(CAPACITY_PREFIXES, (usage.capacity, usage.allocatable, usage.available), strict=True):
        for resource, amount in amounts.items():
            found[prefix + resource] = amount
    return found


def _absence(agent: _Agent | None, conditions: dict[str, str]) -> str:
    """The scheduler's eligibility tests, but for the age of the heartbeat and the age of a failed health check."""
    if agent is None:
        return "its member agent has not reported"
    if not agent.last_received_heartbeat:
        return "its member agent has sent no heartbeat"
    if conditions.get("Joined") != "True":
        return "its member agent has not joined"
    return "" if "Healthy" in conditions else "its member agent has not reported its health"


MEMBERS = Table(MEMBER_CLUSTER, _Reported, _member)
