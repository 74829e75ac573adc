"""Takes the binding of one object through a change: the detector acts first, and then the scheduler."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Struct, structs

from policies.engine import Key, ObjectId
from policies.karmada import settings
from policies.karmada.control_plane import ControlPlane
from policies.karmada.detection import Detection, detect
from policies.karmada.events import Events
from policies.karmada.model.bindings import SCHEDULER_ERROR, UNSCHEDULABLE, Binding, refreshed
from policies.karmada.model.filters import Tolerations
from policies.karmada.model.rescheduling import Scheduled, look_at
from policies.karmada.model.scheduler import Attempt
from policies.karmada.model.templates import Template
from policies.karmada.model.webster import tie_orders
from policies.karmada.views.placement import BY_CAPACITY
from policies.karmada.views.policy import DEFAULT_SCHEDULER
from policies.kube.scopes import is_built_in


class Standing(NamedTuple):
    """Where an object is before a change."""

    binding: Binding | None
    claim: Key | None
    # The state has no binding for it, so this one is predicted.
    is_predicted: bool = False
    doubt: str = ""


class Transition(Struct):
    before: Standing
    after: Binding | None
    detection: Detection
    # The written Clusters that the scheduler considers for this object, and a WorkloadRebalancer that names it.
    other_causes: list[ObjectId] = []
    # None if the scheduler did not act.
    attempt: Attempt | None = None
    doubt: str = ""
    # The name of another scheduler that would act. The clusters are then left as they were.
    foreign_scheduler: str = ""
    # The object is edited and usher cannot read its replicas, so those of its binding stand in.
    has_old_replicas: bool = False


class Forced(NamedTuple):
    """A scheduling that happens whether or not the binding calls for one."""

    afresh: bool

    def run(self, plane: ControlPlane, binding: Binding, descending: bool) -> Binding:
        return _look(plane, structs.replace(binding, afresh=self.afresh), descending, forced=True).binding


_NEXT_SCHEDULING = Forced(afresh=False)
_REBALANCING = Forced(afresh=True)


class Deferred(NamedTuple):
    """Where a later event would take a binding."""

    # It is worded as the subject of a sentence, such as "its next edit".
    event: str
    binding: Binding
    # If this is set, the effect is news only where the same event did something else before the change.
    repeat: Forced | None = None


def ties_of(plane: ControlPlane, identity: ObjectId) -> tuple[bool, ...]:
    """The ways in which the last tie can fall for an object."""
    plane.budget.spend(400)
    template, binding = plane.template(identity), plane.binding(identity)
    return tie_orders((template.uid if template else "") or (binding.uid if binding else ""))


def standing(plane: ControlPlane, identity: ObjectId, descending: bool) -> Standing:
    """A stored object is where its binding says, or nowhere. A manifest is where applying it would have put it."""
    template, binding = plane.template(identity), plane.binding(identity)
    if binding and not binding.subject.name and template:
        binding = structs.replace(binding, subject=identity, api_version=template.api_version)
    if template is None or template.uid or template.labels is None:
        return Standing(binding, template.claim if template else None)
    claim = template.claim or (binding.claim if binding else None)
    if binding and binding.placement:
        return Standing(binding, claim)
    policy = plane.holder_or_winner(template, claim)
    if policy is None or plane.is_blocked(policy) or policy.spec.scheduler != DEFAULT_SCHEDULER:
        return Standing(binding, claim)
    bound = refreshed(binding, template, policy.key, policy.spec)
    if binding:
        return Standing(bound, policy.key)
    scheduled = _look(plane, bound, descending)
    return Standing(scheduled.binding, policy.key, True, scheduled.doubt)


def _look(plane: ControlPlane, binding: Binding, descending: bool, *, forced: bool = False) -> Scheduled:
    if binding.placement is None:
        return Scheduled(binding)
    return look_at(plane.scheduler(binding.placement), binding, descending, forced=forced)


class Simulation:
    """`plane` is the control plane as the change leaves it."""

    def __init__(self, plane: ControlPlane, events: Events) -> None:
        self._plane = plane
        self._events = events

    def run(self, identity: ObjectId, before: Standing, descending: bool) -> Transition:
        events = self._events
        deletion = events.deletion_of(identity)
        if deletion:
            return Transition(before, None, Detection([deletion]))
        template = self._plane.template(identity)
        detection = detect(self._plane, events, template, before.claim, before.binding) if template else Detection()
        transition = Transition(before, before.binding, detection, doubt=detection.doubt)
        looks = template is not None and self._refresh(transition, template)
        binding = transition.after
        if binding is None:
            return transition
        transition.other_causes = [events.clusters[name].id for name in self.clusters_of_concern(binding)]
        evicted = self._evicted(binding, at_once=True)
        if evicted:
            binding, looks = _without(binding, evicted, evicted=True), True
        if identity in events.rebalanced:
            binding, looks = structs.replace(binding, afresh=True), True
            transition.other_causes.append(events.rebalanced[identity])
        if looks or self._is_woken(binding):
            binding = self._schedule(transition, binding, descending)
        if transition.has_old_replicas and _size_matters(binding, transition.attempt):
            transition.doubt = transition.doubt or "its edit may change its replicas, which usher does not read"
        # A deleted cluster loses its Works even where the binding goes on listing it.
        gone = [name for name, event in events.clusters.items() if event.new is None or event.new.deleting]
        transition.after = _without(binding, gone) if gone else binding
        return transition

    def clusters_of_concern(self, binding: Binding) -> list[str]:
        """The written clusters that could move a binding, now or later."""
        written = self._events.clusters
        if not written:
            return []
        reach = self._events.within_reach(binding.placement) if binding.placement else set()
        reach.update(written.keys() & binding.clusters)
        return sorted(reach or (written if self._is_woken(binding) else ()))

    def deferred(self, transition: Transition, template: Template | None, descending: bool) -> Iterator[Deferred]:
        """What later events would do, starting with the event that is likely to come first."""
        plane, binding, holder = self._plane, transition.after, transition.detection.lazy_holder
        if holder and template and holder.spec.scheduler == DEFAULT_SCHEDULER:
            activated = refreshed(binding, template, holder.key, holder.spec)
            yield Deferred("its next edit", _look(plane, activated, descending).binding)
        if binding is None or binding.placement is None or binding.scheduler != DEFAULT_SCHEDULER:
            return
        evicted = self._evicted(binding, at_once=False)
        if evicted:
            yield Deferred(
                "the end of its toleration", _look(plane, _without(binding, evicted, evicted=True), descending).binding
            )
        earlier = transition.before.binding
        if earlier is None:
            return
        if binding.placement == earlier.placement and not self._events.alters_placement(binding.placement):
            return
        if transition.attempt is None:
            event = "its retry within 5 minutes" if binding.failure == UNSCHEDULABLE else "its next scheduling"
            yield Deferred(event, _NEXT_SCHEDULING.run(plane, binding, descending), _NEXT_SCHEDULING)
        if binding.placement.strategy in BY_CAPACITY or binding.placement.term_index(binding.term):
            yield Deferred("a WorkloadRebalancer", _REBALANCING.run(plane, binding, descending), _REBALANCING)

    def _refresh(self, transition: Transition, template: Template) -> bool:
        """Returns whether the binding changes, which makes the scheduler look at it."""
        policy, binding = transition.detection.refresher, transition.after
        if policy is None:
            return False
        transition.after = refreshed(binding, template, policy.key, policy.spec)
        event, is_edited = self._events.policies.get(policy.key), template.id in self._events.templates
        transition.has_old_replicas = is_edited and template.demand is None and transition.after.demand is not None
        if is_edited or transition.after != binding:
            return True
        if event is None:
            return False
        # An object that was relabelled out of the policy has a newer `resourceVersion` than its binding.
        was_frozen = event.old is not None and not self._plane.bid(event.old, template).match
        return event.edits_bindings or (was_frozen and template.labels is not None)

    def _is_woken(self, binding: Binding) -> bool:
        """Whether the written Clusters make the scheduler look at a binding (`scheduler/event_handler.go`)."""
        events, placement = self._events, binding.placement
        if not events.clusters or placement is None:
            return False
        if binding.failure == SCHEDULER_ERROR:
            return True
        if placement.cluster_affinities and binding.is_unobserved:
            names = set(events.clusters)
        else:
            names = events.matching([events.current_term(placement, binding.term)])
        return any(events.clusters[name].is_noticed for name in names)

    def _schedule(self, transition: Transition, binding: Binding, descending: bool) -> Binding:
        if binding.scheduler != DEFAULT_SCHEDULER:
            transition.foreign_scheduler = binding.scheduler
            return binding
        scheduled = _look(self._plane, binding, descending)
        transition.attempt = scheduled.attempt
        if scheduled.attempt and scheduled.attempt.available:
            transition.doubt = transition.doubt or scheduled.doubt or self._gate_doubt(binding)
        return scheduled.binding

    def _gate_doubt(self, binding: Binding) -> str:
        is_on = self._plane.settings.is_on
        if binding.placement and binding.placement.workload_affinity and is_on(settings.WORKLOAD_AFFINITY):
            return "workloadAffinity makes it depend on other workloads"
        if binding.demand and binding.demand.requests and is_on(settings.QUOTA_ENFORCEMENT):
            return "a FederatedResourceQuota may refuse the new shares"
        if not is_built_in(binding.subject.group) and is_on(settings.MULTIPLE_POD_TEMPLATES):
            return "it may have several pod templates"
        return ""

    def _evicted(self, binding: Binding, *, at_once: bool) -> list[str]:
        """The held clusters that get a NoExecute taint which is not tolerated, or else not tolerated for ever."""
        events = self._events
        if not (events.clusters and binding.placement and self._plane.settings.evicts):
            return []
        written = binding.placement.cluster_tolerations
        tolerations = Tolerations(each for each in written if at_once or each.toleration_seconds is None)
        evicted = []
        for name in binding.held.keys() & events.clusters.keys():
            _, old, new, _ = events.clusters[name]
            added = set(tolerations.untolerated(new)).difference(old.taints) if old and new else set()
            if any(taint.effect == "NoExecute" for taint in added):
                evicted.append(name)
        return sorted(evicted)


def _size_matters(binding: Binding, attempt: Attempt | None) -> bool:
    """If no cluster passes the filters, the object leaves them all whatever its size."""
    placement = binding.placement
    if placement is None or (attempt and not attempt.available):
        return False
    return placement.strategy != "Duplicated" or bool(placement.spread_constraints)


def _without(binding: Binding, clusters: list[str], *, evicted: bool = False) -> Binding:
    dropped = set(clusters)
    held = {name: count for name, count in binding.held.items() if name not in dropped}
    if evicted:
        return structs.replace(binding, held=held, evicted_from=(*binding.evicted_from, *clusters))
    required_by = {
        workload: tuple(name for name in names if name not in dropped)
        for workload, names in binding.required_by.items()
    }
    return structs.replace(binding, held=held, required_by=required_by)
