"""Which objects a change can move, so that a plan need not predict every one."""

from collections.abc import Iterator

from policies.engine import ObjectId
from policies.engine.change import Write
from policies.karmada.control_plane import ControlPlane
from policies.karmada.events import AWAITED_KINDS, REBALANCER, Events, awaitable
from policies.karmada.model.claims import Claimant
from policies.karmada.model.selectors import can_be_claimed, is_usable
from policies.karmada.model.templates import Template, template_of
from policies.karmada.simulation import Simulation


def concerns_karmada(plane: ControlPlane, events: Events, write: Write) -> bool:
    """For a write that is not of a Cluster or a propagation policy."""
    if write.id[:2] == REBALANCER:
        return True
    is_created = write.request.operation == "CREATE"
    if is_created and write.kind in AWAITED_KINDS and any(write.id in awaitable(each) for each in plane.policies()):
        return True
    if not can_be_claimed(write.id):
        return False
    if plane.binding(write.id) or write.id in events.deleted_namespaces.values():
        return True
    replaced = [event.old for event in events.policies.values() if event.old]
    templates = (template_of(write.id, document) for document in (write.old, write.new) if document)
    return any(plane.bids(each) or any(plane.bid(policy, each).match for policy in replaced) for each in templates)


def reached(plane: ControlPlane, events: Events) -> set[ObjectId]:
    """A superset of the unwritten objects that can move. `plane` is as the change leaves it."""
    subjects = {*events.rebalanced, *awaiting_dependencies(plane, events)}
    policies = [policy for event in events.policies.values() for policy in event if policy]
    if events.created:
        policies += [policy for policy in plane.policies() if events.awaited_by(policy)]
    for policy in policies:
        subjects.update(binding.subject for binding in plane.bindings.claimed_by(policy.key))
        subjects.update(template.id for template in _selected(plane, policy))
    if events.deleted_namespaces:
        subjects.update(each for each in every_subject(plane) if each.namespace in events.deleted_namespaces)
    if events.clusters:
        simulation = Simulation(plane, events)
        subjects.update(each.subject for each in plane.bindings.all() if simulation.clusters_of_concern(each))
        # A manifest has no binding to go by. If it cannot be placed, any cluster may make the scheduler try again.
        subjects.update(each.id for policy in plane.policies() for each in _selected(plane, policy) if not each.uid)
    return subjects


def awaiting_dependencies(plane: ControlPlane, events: Events) -> dict[ObjectId, set[ObjectId]]:
    """For each running workload with `propagateDeps` that needs some of the new objects, those objects."""
    namespaces = {identity.namespace for identity in events.new_dependencies}
    awaiting = {}
    for binding in plane.bindings.all() if namespaces else ():
        if binding.propagates_dependencies and binding.subject.namespace in namespaces:
            template = plane.template(binding.subject)
            if template and not events.new_dependencies.isdisjoint(template.dependency_ids):
                awaiting[binding.subject] = template.dependency_ids & events.new_dependencies
    return awaiting


def partly_known_kinds(plane: ControlPlane, events: Events) -> set[str]:
    """The kinds of which a new or edited policy may select objects that the state does not show."""
    policies = [event.new for event in events.policies.values() if event.new and event.edits_spec]
    return {
        selector.kind
        for policy in policies
        for selector in policy.spec.resource_selectors
        if is_usable(selector, policy.key[0]) and not plane.knows_every(selector.group, selector.kind)
        if not (selector.name and selector.namespace and plane.selected_by(selector))
    }


def every_subject(plane: ControlPlane) -> set[ObjectId]:
    selected = {template.id for policy in plane.policies() for template in _selected(plane, policy)}
    return selected.union(binding.subject for binding in plane.bindings.all())


def _selected(plane: ControlPlane, policy: Claimant) -> Iterator[Template]:
    for selector in policy.spec.resource_selectors:
        if is_usable(selector, policy.key[0]):
            yield from plane.selected_by(selector)
