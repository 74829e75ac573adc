"""The reviews of KubeFleet's kinds: what their rules share, and their facts and explanations."""

from collections.abc import Iterator
from contextlib import suppress
from typing import TypeVar

from msgspec.structs import replace

from policies.engine import Block, Facts, Key, Object, Ref, Review, lazy
from policies.engine.budget import OverBudgetError
from policies.fleet import explanation
from policies.fleet.hub import Hub
from policies.fleet.kinds import (
    CLUSTER_OVERRIDE,
    MEMBER_CLUSTER,
    OVERRIDE,
    PLACEMENT,
    PLACEMENT_KINDS,
    RUN_KINDS,
    STRATEGY_KINDS,
)
from policies.fleet.model.edits import is_new_policy
from policies.fleet.model.members import Member
from policies.fleet.model.overrides import ParsedOverride, ParsedPatch, selectors_of
from policies.fleet.model.placements import Picks, PlacementRow
from policies.fleet.model.scheduler import Scheduler
from policies.fleet.model.selection import ResourceSelection
from policies.fleet.model.stages import RunRow, are_usable, sort_into_stages
from policies.fleet.model.terms import ParsedPolicy
from policies.fleet.tables import MEMBERS, PLACEMENTS, RUNS, STRATEGIES
from policies.fleet.transitions import HubChange, Transition
from policies.fleet.views import (
    PICK_FIXED,
    PICK_N,
    PLACEMENT_TYPES,
    MemberCluster,
    Placement,
    PlacementPolicy,
    ResourceOverride,
    ResourceSelector,
    Stage,
    StagedRun,
)

V = TypeVar("V", bound=Object)


class FleetReview(Review[V]):
    @lazy
    def hub(self) -> Hub:
        return Hub(self.state, self.request.time, self.request.budget)

    @property
    def may_quote_clusters(self) -> bool:
        """Whether a message may show a MemberCluster's labels, taints, properties or status. Names are always fine."""
        return self.request.may_quote("")


class PlacementReview(FleetReview[Placement]):
    fact_names = ("clusters", "picked")

    @lazy
    def policy(self) -> PlacementPolicy:
        return self.obj.spec.policy

    @lazy
    def parsed(self) -> ParsedPolicy:
        return ParsedPolicy(self.obj.spec, self.request.namespace)

    @lazy
    def scheduler(self) -> Scheduler:
        return Scheduler(self.parsed, self.hub.fleet, self.request.budget)

    @lazy
    def selection(self) -> ResourceSelection:
        return self.hub.selection(self.obj.spec, self.request.namespace)

    @property
    def is_namespaced(self) -> bool:
        """No upstream webhook sees a ResourcePlacement, so much that is refused elsewhere is stored and works."""
        return self.request.kind == PLACEMENT.name

    def switch_to(self, *types: str) -> str:
        """Advice to take one of these types, which a stored placement can follow only if that is its own."""
        old = self.obj if self.request.origin == "audit" else self.old
        was = old.spec.policy.type if old and (old.spec.written_policy or not self.is_namespaced) else ""
        if was in PLACEMENT_TYPES and was not in types:
            return f"create a new placement of type {' or '.join(types)}"
        return f"use placementType {was if was in types else ' or '.join(types)}"

    @property
    def will_be_scheduled(self) -> bool:
        """False for a placement on its way out, whose fit with the fleet is of no interest."""
        return not self.obj.metadata.deletion_timestamp

    @lazy
    def has_new_policy(self) -> bool:
        if self.old is None:
            return self.request.origin != "audit"
        return is_new_policy(self.old.spec, self.obj.spec, self.is_namespaced)

    @lazy
    def stored(self) -> PlacementRow | None:
        """The version that the hub holds, with its status."""
        text = self.request.object if self.request.origin == "audit" else self.request.old_object
        return PLACEMENTS[PLACEMENT_KINDS.of(self.request.namespace)].row(text) if text else None

    @lazy
    def recorded_picks(self) -> Picks:
        """Where the stored version is, as far as its bindings or its status show."""
        recorded = self.hub.recorded_schedule(self.key, self.stored) if self.stored else None
        return recorded.picks if recorded else {}

    @property
    def kept(self) -> Picks:
        """The clusters that hold the placement, and that this write gives the scheduler no cause to test again."""
        return {} if self.has_new_policy else self.recorded_picks

    def may_lose_everything(self) -> bool:
        if not (self.old and self.state.is_complete(MEMBER_CLUSTER)):
            return False
        if self.policy.type == PICK_N and self.policy.number_of_clusters == 0:
            return self.old.spec.policy.number_of_clusters != 0
        if self.policy.type == PICK_FIXED:
            return not self.hub.fleet.eligible(self.scheduler.named) and self.has_new_policy
        return self.scheduler.candidates == [] and self.has_new_policy

    def facts(self) -> Facts:
        clusters = self._clusters()
        if clusters is None:
            return {}
        facts: Facts = {"clusters": clusters}
        # A ranking that is too much work must not cost the other fact.
        with suppress(OverBudgetError):
            facts |= self._picked()
        return facts

    def _clusters(self) -> list[str] | None:
        """The fact `clusters`, or None where it is left out."""
        if self.request.operation == "DELETE" or not self.state.is_complete(MEMBER_CLUSTER):
            return None
        members = self.scheduler.named if self.policy.type == PICK_FIXED else self.scheduler.qualified
        return None if members is None else sorted(member.name for member in members)

    def _picked(self) -> Facts:
        if self.policy.type != PICK_N:
            return {}
        placed = self.hub.schedule(self.key, self.stored).picks if self.old and self.stored else {}
        schedule = self.scheduler.run(placed, new_policy=True)
        return {} if schedule.obstacle else {"picked": list(schedule.picks)}

    def facts_rest_on(self) -> Iterator[Ref]:
        yield Ref.every(MEMBER_CLUSTER)
        yield from (Ref(MEMBER_CLUSTER, ("", name)) for name in self._clusters() or ())

    def explain(self) -> Iterator[Block]:
        if not self.state.is_complete(MEMBER_CLUSTER):
            yield explanation.PARTLY_KNOWN
        written = PLACEMENTS[PLACEMENT_KINDS.of(self.request.namespace)].row(self.request.object or b"{}")
        if self.request.object and written and (self.hub.fleet or self.policy.cluster_names):
            transition = Transition(self.key, self.stored, written, HubChange.none(self.hub))
            yield explanation.of_placement(transition.scheduler, transition.after)


class MemberReview(FleetReview[MemberCluster]):
    @lazy
    def versions(self) -> tuple[Member | None, Member | None]:
        """The cluster before and after this write, with its status."""
        old, new = (MEMBERS.row(text) if text else None for text in (self.request.old_object, self.request.object))
        seen = self.state.rows(MEMBERS).get(self.key) if self.request.origin == "check" else None
        # A manifest lacks the labels of others that an apply keeps, and the command line's state has them.
        return old, replace(new, labels=seen.labels | new.labels) if new and seen else new


class OverrideReview(FleetReview[ResourceOverride]):
    @lazy
    def ref(self) -> Ref:
        return Ref(OVERRIDE if self.request.kind == OVERRIDE.name else CLUSTER_OVERRIDE, self.key)

    @lazy
    def parsed(self) -> ParsedOverride:
        return ParsedOverride(self.ref, self.obj.spec)

    @property
    def selectors_path(self) -> str:
        return "spec.resourceSelectors" if self.ref.kind.namespaced else "spec.clusterResourceSelectors"

    @property
    def selectors(self) -> tuple[ResourceSelector, ...]:
        return selectors_of(self.obj.spec, self.ref.kind.namespaced)

    @lazy
    def patches(self) -> list[ParsedPatch]:
        return [patch for rule in self.parsed.rules for patch in rule.patches]

    @lazy
    def named_placements(self) -> list[tuple[Key, PlacementRow]]:
        """Those that `spec.placement` reaches."""
        reference = self.obj.spec.placement
        if reference is None:
            return []
        keys = [(namespace, reference.name) for namespace in ("", *self.parsed.namespaces)]
        rows = [(key, self.hub.placement(key)) for key in keys]
        return [(key, row) for key, row in rows if row and self.parsed.applies_under(key, row.spec.is_external)]

    @lazy
    def clusters(self) -> list[Member]:
        """The clusters on which the override can act, by name."""
        placements = self.named_placements if self.obj.spec.placement else None
        if placements is None and not self.may_quote_clusters:
            # A finding on any other cluster would let a tenant try out guesses at its labels.
            placements = self._placements_of_the_namespace()
        members = self.hub.fleet.members
        if placements is not None:
            names = {name for key, row in placements for name in self.hub.possible_schedules(key, row)[0].picks}
            members = self.hub.fleet.among(names)
        return sorted(members, key=lambda member: member.name)

    def _placements_of_the_namespace(self) -> list[tuple[Key, PlacementRow]]:
        namespace = self.request.namespace
        return [
            (key, row)
            for key, row in self.hub.placements()
            if key[0] == namespace or (not key[0] and self.hub.selection(row.spec, "").reaches_into(namespace))
        ]

    def explain(self) -> Iterator[Block]:
        if not self.state.is_complete(MEMBER_CLUSTER):
            yield explanation.PARTLY_KNOWN
        if self.hub.fleet:
            yield explanation.of_override(self.hub, self.parsed)


class RunReview(FleetReview[StagedRun]):
    @lazy
    def row(self) -> RunRow | None:
        """None once the run has ended."""
        return RUNS[RUN_KINDS.of(self.request.namespace)].row(self.request.object or b"{}")

    @property
    def placement_ref(self) -> Ref:
        return PLACEMENT_KINDS.ref((self.request.namespace, self.obj.spec.placement_name))

    @property
    def strategy_ref(self) -> Ref:
        return STRATEGY_KINDS.ref((self.request.namespace, self.obj.spec.staged_rollout_strategy_name))

    @lazy
    def stages(self) -> tuple[Stage, ...] | None:
        """None if the strategy is not known."""
        return self.state.rows(STRATEGIES[self.strategy_ref.kind]).get(self.strategy_ref.key)

    @lazy
    def has_usable_stages(self) -> bool:
        return self.stages is not None and are_usable(self.stages)

    def explain(self) -> Iterator[Block]:
        placement = self.hub.placement(self.placement_ref.key)
        if self.row and self.row.initialized:
            yield explanation.of_stages(self.row.stages, self.row.clusters)
        elif self.row and placement and self.stages and self.has_usable_stages:
            members = self.hub.fleet.among(self.hub.possible_schedules(self.placement_ref.key, placement)[0].picks)
            yield explanation.of_stages(
                self.stages, sort_into_stages(self.stages, members, self.request.budget).clusters
            )
