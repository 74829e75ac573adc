"""Which tier a `networkTopology` confines a gang to.

Follows `adjustNetworkTopologySpec` in Volcano's pkg/scheduler/framework/session.go, as of v1.14.
"""

from typing import NamedTuple

from policies.engine import State
from policies.engine.settings import Config
from policies.volcano.config_maps import in_force
from policies.volcano.hypernode.jobs.model.domains import Domains
from policies.volcano.hypernode.jobs.tables import SCHEDULERS, SchedulerBehaviour
from policies.volcano.hypernode.jobs.views import NetworkTopology
from policies.volcano.hypernode.model.topology import Topology
from policies.volcano.settings import VolcanoSettings


class TierLimit(NamedTuple):
    """A limit that is below the virtual root."""

    field: str
    tier: int


def is_hard(topology: NetworkTopology) -> bool:
    return topology.mode in ("", "hard")


def tiers_named(topology: NetworkTopology, state: State) -> list[int]:
    """The tiers that the limit may stand for. The scheduler takes any of those that share a tier name."""
    if topology.highest_tier_allowed is not None:
        return [topology.highest_tier_allowed]
    return sorted(tier or 0 for tier in state.index(Topology).by_tier_name.get(topology.highest_tier_name, ()))


def limit_of(topology: NetworkTopology | None, state: State) -> int | None:
    """The highest tier that the gang may span, or None if nothing confines it."""
    if topology is None or not is_hard(topology):
        return None
    tier = max(tiers_named(topology, state), default=None)
    return tier if tier is not None and tier < state.index(Domains).root_tier else None


def scheduler_behaviour(state: State, config: Config) -> SchedulerBehaviour:
    """Without a file that loads, all three plugins are taken to be on. With several, any of them could take a job."""
    trusted = config.settings(VolcanoSettings).namespaces
    files = [file for row in in_force(state.rows(SCHEDULERS), trusted).values() if (file := row.loaded(config))]
    return SchedulerBehaviour(
        enforces_tier_limits=not files or any(file.enforces_tier_limits for file in files),
        places_whole_gangs=all(file.places_whole_gangs for file in files),
        filters_nodes=all(file.filters_nodes for file in files),
    )
