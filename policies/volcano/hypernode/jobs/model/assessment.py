"""One Job or PodGroup against one state of the cluster. Rules, predictions and `explain` all read this."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from policies.engine import Kind, State, lazy
from policies.engine.budget import Budget
from policies.engine.inspection import missing_state
from policies.engine.settings import Config
from policies.volcano.hypernode.jobs.kinds import JOB
from policies.volcano.hypernode.jobs.model import gang
from policies.volcano.hypernode.jobs.model.domains import Domains, Shape
from policies.volcano.hypernode.jobs.model.fit import FitTest, JobFit, PodGroupFit, Room
from policies.volcano.hypernode.jobs.model.limits import TierLimit, limit_of, scheduler_behaviour, tiers_named
from policies.volcano.hypernode.jobs.tables import CAPACITIES, SchedulerBehaviour
from policies.volcano.hypernode.jobs.views import GangObject
from policies.volcano.hypernode.kinds import NODE
from policies.volcano.hypernode.model.topology import Topology

# A tier name that reads as a noun, and takes an s in the plural.
_is_plain_noun = re.compile(r"[a-z]{2,20}(?<![sxhyf])").fullmatch
_STEPS_PER_AMOUNT = 200


class Candidates(NamedTuple):
    """HyperNodes of one tier that the gang cannot tell apart."""

    tier: int
    names: list[str]
    shape: Shape


class Assessment:
    """Its answers hold for the state as it is when they are first read."""

    def __init__(
        self, kind: Kind, obj: GangObject, old: GangObject | None, state: State, config: Config, budget: Budget
    ) -> None:
        self.obj = obj
        self.is_job = kind == JOB
        self.spec = gang.with_stored_minimums(obj.spec, old.spec) if old and self.is_job else obj.spec
        self.state = state
        self.domains = state.index(Domains)
        self._config = config
        self._budget = budget

    @lazy
    def limits(self) -> list[TierLimit]:
        """The object's own limit first, then those of its partitions or sub-groups."""
        tiers = ((field, limit_of(topology, self.state)) for field, topology in self.obj.topologies())
        return [TierLimit(field, tier) for field, tier in tiers if tier is not None]

    @lazy
    def own_limit(self) -> int | None:
        return limit_of(self.spec.network_topology, self.state)

    @lazy
    def scheduler(self) -> SchedulerBehaviour:
        return scheduler_behaviour(self.state, self._config)

    @property
    def is_unenforced(self) -> bool:
        return bool(self.domains.names_by_tier) and not self.scheduler.enforces_tier_limits

    @property
    def has_ambiguous_tier_name(self) -> bool:
        return any(len(tiers_named(topology, self.state)) > 1 for _, topology in self.obj.topologies())

    @lazy
    def why_untestable(self) -> str:
        """Why Volcano might place the gang although the fit test says no. It is empty if the test holds."""
        if not self.scheduler.places_whole_gangs:
            return "without the gang plugin the scheduler may place part of a job"
        return gang.why_untestable(self.spec) if self.is_job else ""

    @property
    def why_unknown(self) -> str:
        """What the state lacks for the fit test, if anything."""
        if not self.state.is_complete(NODE):
            return missing_state([NODE])
        if not self.state.knows(CAPACITIES):
            return "the server reads the resources of Nodes only with families.hypernode.capacity: true"
        return "" if self.state.index(Topology).is_ready else "the Nodes of some HyperNodes are not known yet"

    @property
    def why_not_tested(self) -> str:
        return self.why_untestable or self.why_unknown

    @lazy
    def requests_nothing(self) -> bool:
        self._pay_for_reading()
        return gang.requests_nothing(self.spec.tasks)

    @lazy
    def test(self) -> FitTest:
        self._pay_for_reading()
        if self.is_job:
            return JobFit(gang.job_demand(self.spec, self.state, self.scheduler.filters_nodes), self._budget)
        return PodGroupFit(gang.pod_group_demand(self.spec), self._budget)

    @property
    def candidate_tiers(self) -> list[int]:
        """Those within the object's own limit, lowest first. Without such a limit, that of the virtual root."""
        if self.own_limit is None:
            return [self.domains.root_tier]
        return [tier for tier in self.domains.names_by_tier if tier <= self.own_limit]

    def candidates(self) -> Iterator[Candidates]:
        for tier in self.candidate_tiers:
            for shape, names in self.domains.shapes_at(tier, self.test.lens, self._budget).items():
                yield Candidates(tier, names, shape)

    def could_fit(self) -> bool:
        return any(self._fits_at(tier, self.test) for tier in self.candidate_tiers)

    def nearest_miss(self) -> tuple[Candidates, Room] | None:
        """Of the candidates that are too small, the one that lacks least."""
        shortages = ((each, self.test.shortage(each.shape)) for each in self.candidates())
        misses = [(each, room) for each, room in shortages if room]
        return min(misses, key=lambda miss: (-miss[1].share, -miss[0].tier, miss[0].names[0]), default=None)

    def lowest_tier_that_fits(self) -> int | None:
        """Above the object's own limit, up to the virtual root."""
        for tier in (*self.domains.names_by_tier, self.domains.root_tier):
            is_above = self.own_limit is not None and tier > self.own_limit
            if is_above and self._fits_at(tier, self.test):
                return tier
        return None

    def lowest_partition_tier_that_fits(self, *, with_own_limit: bool = False) -> int | None:
        """The tier, up to the virtual root, to which raising the partitions' limits would let the Job fit.

        `with_own_limit` raises the Job's own limit to that tier too.
        """
        test = self.test
        if not isinstance(test, JobFit) or not test.lens.partition_limits:
            return None
        for tier in (*self.domains.names_by_tier, self.domains.root_tier):
            if tier > min(test.lens.partition_limits):
                raised = JobFit(test.demand.with_partitions_up_to(tier), self._budget)
                if any(self._fits_at(each, raised) for each in ([tier] if with_own_limit else self.candidate_tiers)):
                    return tier
        return None

    def noun(self, *, may_quote: bool) -> str:
        """What to call a candidate: `rack`, if all of them have that tier name."""
        tiers = [] if self.own_limit is None else self.candidate_tiers
        written = self.spec.network_topology.highest_tier_name if self.spec.network_topology else ""
        if len(tiers) == 1:
            for name, by_tier in self.state.index(Topology).by_tier_name.items():
                names_all = len(by_tier.get(tiers[0], ())) == len(self.domains.names_by_tier[tiers[0]])
                if names_all and _is_plain_noun(name) and (may_quote or name == written):
                    return name
        return "HyperNode"

    def _pay_for_reading(self) -> None:
        pods = [task.template.spec for task in self.spec.tasks]
        resources = [container.resources for pod in pods for container in (*pod.containers, *pod.init_containers)]
        amounts = sum(1 + len(each.requests) + len(each.limits) for each in resources)
        amounts += len(self.spec.min_resources) + sum(1 + len(pod.overhead) for pod in pods)
        self._budget.spend(_STEPS_PER_AMOUNT * amounts)

    def _fits_at(self, tier: int, test: FitTest) -> bool:
        return any(map(test.fits, self.domains.shapes_at(tier, test.lens, self._budget)))
