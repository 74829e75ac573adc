"""What is kept for the fit test: the capacity of Nodes, the scheduler's behaviour, and the jobs with a topology."""

import math
from collections.abc import Mapping
from functools import lru_cache
from types import MappingProxyType

from msgspec import Struct, field

from policies.engine import Table, View
from policies.engine.settings import Config
from policies.kube import quantity
from policies.kube.quantity import QuantityText
from policies.kube.taints import Taint
from policies.volcano.config_maps import CONFIG_MAP, ConfigMap
from policies.volcano.hypernode.jobs.kinds import JOB, POD_GROUP
from policies.volcano.hypernode.jobs.model.pods import CORDON
from policies.volcano.hypernode.jobs.views import GangObject
from policies.volcano.hypernode.kinds import HYPERNODE, NODE
from policies.volcano.hypernode.settings import HyperNodeSettings
from policies.volcano.scheduler_file import ACTIONS, SchedulerFile
from policies.volcano.settings import VolcanoSettings
from policies.volcano.spelling import near_miss

_REPELLING_EFFECTS = ("NoSchedule", "NoExecute")
# Kubernetes sets and clears the taints under this prefix by itself, as a Node's conditions change.
_TEMPORARY_TAINTS = "node.kubernetes.io/"


class _Oversubscription(View):
    millicores: str = field(default="", name="volcano.sh/oversubscription-cpu")
    memory_bytes: str = field(default="", name="volcano.sh/oversubscription-memory")


class _NodeMetadata(View):
    annotations: _Oversubscription = field(default_factory=_Oversubscription)


class _NodeSpec(View):
    unschedulable: bool = False
    taints: tuple[Taint, ...] = ()


class _NodeStatus(View):
    allocatable: dict[str, QuantityText] = {}


class _WholeNode(View):
    metadata: _NodeMetadata = field(default_factory=_NodeMetadata)
    spec: _NodeSpec = field(default_factory=_NodeSpec)
    status: _NodeStatus = field(default_factory=_NodeStatus)


class NodeCapacity(Struct, frozen=True, eq=False, gc=False):
    """Nodes that are alike share one of these, so it is compared and hashed by identity, which is quick."""

    # In billionths (`quantity.UNIT`), with what Volcano's agent oversubscribes. None if the Node does not say.
    allocatable: Mapping[str, int] | None
    cordoned: bool
    # The lasting taints that keep Pods away.
    taints: tuple[Taint, ...]


def _keep_capacity(node: _WholeNode) -> NodeCapacity:
    extra = node.metadata.annotations
    taints = (
        taint
        for taint in node.spec.taints
        if taint.effect in _REPELLING_EFFECTS and not taint.key.startswith(_TEMPORARY_TAINTS)
    )
    cordoned = node.spec.unschedulable or any(_is_cordon(taint) for taint in node.spec.taints)
    resources = tuple(node.status.allocatable.items())
    return _shared_capacity(resources, extra.millicores, extra.memory_bytes, cordoned, tuple(taints))


def _is_cordon(taint: Taint) -> bool:
    return (taint.key, taint.effect) == (CORDON.key, CORDON.effect)


@lru_cache(maxsize=8192)
def _shared_capacity(
    resources: tuple[tuple[str, QuantityText], ...],
    extra_millicores: str,
    extra_bytes: str,
    cordoned: bool,
    taints: tuple[Taint, ...],
) -> NodeCapacity:
    """Follows `setOversubscription` and `setNode` in Volcano's pkg/scheduler/api/node_info.go."""
    parsed = ((name, quantity.parse(text)) for name, text in resources)
    amounts = {name: amount for name, amount in parsed if amount is not None}
    if not amounts or len(amounts) < len(resources):
        return NodeCapacity(None, cordoned, taints)
    for name, text, unit in (("cpu", extra_millicores, quantity.UNIT // 1000), ("memory", extra_bytes, quantity.UNIT)):
        if text:
            amounts[name] = amounts.get(name, 0) + _rounded_up(text) * unit
    return NodeCapacity(MappingProxyType(amounts), cordoned, taints)


def _rounded_up(number: str) -> int:
    """Volcano reads text that is not a number as 0."""
    try:
        return max(0, math.ceil(float(number)))
    except (ValueError, OverflowError):
        return 0


class SchedulerBehaviour(Struct, frozen=True, gc=False):
    """What the plugins in the scheduler's file do. `SchedulerFile` explains each."""

    enforces_tier_limits: bool
    places_whole_gangs: bool
    filters_nodes: bool


class SchedulerRow(Struct, frozen=True, gc=False):
    # None if every build rejects the file.
    behaviour: SchedulerBehaviour | None
    # Actions that are plainly mistakes. Any other unknown action may be a vendor's, whose build loads the file.
    mistyped_actions: frozenset[str]

    def loaded(self, config: Config) -> SchedulerBehaviour | None:
        """None if the scheduler rejects the file. It then keeps its earlier settings."""
        return self.behaviour if self.mistyped_actions.issubset(config.settings(VolcanoSettings).actions) else None


def _keep_scheduler(config_map: ConfigMap) -> SchedulerRow | None:
    text = config_map.scheduler_file
    if text is None:
        return None
    file = SchedulerFile(text)
    behaviour = SchedulerBehaviour(file.enforces_tier_limits, file.places_whole_gangs, file.filters_nodes)
    is_sound = file.loads and not file.conflicting_tiers
    return SchedulerRow(behaviour if is_sound else None, frozenset(filter(_is_mistyped, file.actions or ())))


def _is_mistyped(action: str) -> bool:
    """Empty, missing a comma, or nearly one of Volcano's."""
    return action not in ACTIONS and (len(action.split()) != 1 or near_miss(action, ACTIONS) is not None)


def _keep_gang(gang: GangObject) -> GangObject | None:
    return gang if any(gang.topologies()) else None


def _is_watched(config: Config) -> bool:
    return config.settings(HyperNodeSettings).capacity


CAPACITIES = Table(NODE, _WholeNode, _keep_capacity, only_with=HYPERNODE, watched=_is_watched)
SCHEDULERS = Table(CONFIG_MAP, ConfigMap, _keep_scheduler, only_with=HYPERNODE, watched=False)
JOBS = Table(JOB, GangObject, _keep_gang, watched=False)
POD_GROUPS = Table(POD_GROUP, GangObject, _keep_gang, watched=False)
