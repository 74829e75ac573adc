"""Where a placement is today, from its bindings or its status. See `controllers/placement/placement_status.go`."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from sys import intern
from typing import NamedTuple

from msgspec import Struct

from policies.fleet.views import PICK_FIXED, BindingObject, PlacementSpec, PlacementStatusEntry, PlacementWithStatus

FULFILLED, UNFULFILLED = "SchedulingPolicyFulfilled", "SchedulingPolicyUnfulfilled"
SELECTION_FAILED = "InvalidResourceSelectors"

_SCHEDULED_CONDITIONS = ("ClusterResourcePlacementScheduled", "ResourcePlacementScheduled")
_OWNER_LABEL = "kubernetes-fleet.io/parent-CRP"
_SCORES = re.compile(r"\(affinity score: (-?[0-9]{1,10}), topology spread score: (-?[0-9]{1,10})\)")
_NOT_ELIGIBLE = re.compile(r'"([^"]{1,63})" is not eligible for resource placement')


class ClusterPick(NamedTuple):
    """What a binding remembers of the pick. When the count is lowered, the least in this order goes first."""

    # False while the binding is only Scheduled, and no rollout has reached it.
    bound: bool = True
    topology_score: int = 0
    affinity_score: int = 0


# By cluster name.
Picks = Mapping[str, ClusterPick]


class BindingRow(NamedTuple):
    placement: str
    cluster: str
    # None for a binding that is Unscheduled or being deleted.
    pick: ClusterPick | None


class PlacementRow(Struct, gc=False, kw_only=True):
    spec: PlacementSpec
    terminating: bool
    # It is 0 for a manifest, also for one that is applied over a stored placement and keeps that one's status.
    generation: int
    # The reason of the Scheduled condition, or empty if the hub has not looked at the placement.
    reason: str
    observed_generation: int
    listed: Picks
    # The named clusters that the status calls ineligible. One that was eligible earlier still has its binding.
    hidden: tuple[str, ...]

    @property
    def status_is_current(self) -> bool:
        return self.observed_generation >= self.generation

    @property
    def is_being_applied(self) -> bool:
        """Whether this is a manifest with the status of the placement that it replaces."""
        return not self.generation and bool(self.observed_generation)

    @property
    def cycle_is_unfinished(self) -> bool:
        return self.reason not in ("", FULFILLED, UNFULFILLED, SELECTION_FAILED)

    @property
    def history_doubt(self) -> str:
        """Why the bindings may belong to an earlier policy, if they may."""
        if not self.reason:
            return ""
        if self.reason == SELECTION_FAILED:
            return "its last resource selection failed, so it may still follow an earlier policy"
        if not self.status_is_current:
            return "its status does not reflect its last edit yet"
        if self.cycle_is_unfinished:
            return "its last scheduling cycle did not finish, so it may still follow an earlier policy"
        return ""


def placement_row(placement: PlacementWithStatus) -> PlacementRow:
    spec, entries = placement.spec, placement.status.placement_statuses
    scheduled = next((each for each in placement.status.conditions if each.type in _SCHEDULED_CONDITIONS), None)
    external = spec.is_external
    return PlacementRow(
        spec=spec,
        terminating=bool(placement.metadata.deletion_timestamp),
        generation=placement.metadata.generation,
        reason=scheduled.reason if scheduled else "",
        observed_generation=scheduled.observed_generation if scheduled else 0,
        listed={intern(entry.cluster_name): _listed_pick(entry, external) for entry in entries if entry.cluster_name},
        hidden=_hidden(entries) if spec.policy.type == PICK_FIXED else (),
    )


def _hidden(entries: Iterable[PlacementStatusEntry]) -> tuple[str, ...]:
    matches = (_NOT_ELIGIBLE.search(_scheduling_message(entry)) for entry in entries if not entry.cluster_name)
    return tuple(match[1] for match in matches if match)


def _listed_pick(entry: PlacementStatusEntry, external: bool) -> ClusterPick:
    scores = _SCORES.search(_scheduling_message(entry))
    affinity, topology = scores.groups() if scores else ("0", "0")
    return _shared_pick(not external or bool(entry.observed_resource_index), topology, affinity)


@lru_cache(maxsize=1024)
def _shared_pick(bound: bool, topology: str, affinity: str) -> ClusterPick:
    """The cache holds one pick for each placement and cluster, and most of them are equal."""
    return ClusterPick(bound, int(topology), int(affinity))


def _scheduling_message(entry: PlacementStatusEntry) -> str:
    for condition in entry.conditions:
        if condition.type == "Scheduled":
            return condition.message
    return ""


def binding_row(binding: BindingObject) -> BindingRow:
    spec, score = binding.spec, binding.spec.cluster_decision.cluster_score
    counts = spec.state in ("Scheduled", "Bound") and not binding.metadata.deletion_timestamp
    pick = ClusterPick(spec.state == "Bound", score.priority_score, score.affinity_score) if counts else None
    return BindingRow(binding.metadata.labels.get(_OWNER_LABEL, ""), spec.target_cluster, pick)


def picks_of(bindings: Iterable[BindingRow]) -> Picks:
    return {binding.cluster: binding.pick for binding in bindings if binding.pick is not None}
