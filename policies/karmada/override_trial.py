"""One override policy tried, in order with all the others, on the objects that it selects."""

from policies.engine import Key, Unchecked
from policies.karmada import tables
from policies.karmada.control_plane import ControlPlane
from policies.karmada.model import overriding
from policies.karmada.model.overriding import MemberCopy, StoredOverride
from policies.karmada.model.selectors import can_be_claimed, is_usable
from policies.karmada.model.templates import Template
from policies.karmada.views.override import OverrideSpec

_NEEDS_WHOLE_OBJECTS = Unchecked("needs the whole objects that it selects; give them to the command line")
_NEEDS_OVERRIDES = Unchecked("needs the other override policies, which only the command line reads")


class OverrideTrial:
    def __init__(self, plane: ControlPlane, key: Key, spec: OverrideSpec) -> None:
        self._plane = plane
        self._policy = StoredOverride.of(key, spec)
        # For each selected object, the copies of the clusters that one of this policy's rules matches.
        self.copies: list[tuple[Template, list[MemberCopy]]] = []
        self.gaps: set[Unchecked] = set()
        if not (plane.state.knows(tables.OVERRIDES) and plane.state.knows(tables.CLUSTER_OVERRIDES)):
            self.gaps.add(_NEEDS_OVERRIDES)
            return
        for template in self._selected():
            self._try(template)

    def _selected(self) -> list[Template]:
        plane, namespace = self._plane, self._policy.key[0]
        if not self._policy.spec.resource_selectors:
            return self._all_in_reach()
        found = {}
        for written in self._policy.spec.resource_selectors:
            selector = written.within(namespace)
            if is_usable(selector, namespace):
                selected = plane.selected_by(selector)
                found.update({template.id: template for template in selected})
                if not plane.knows_every(selector.group, selector.kind) and not (selector.name and selected):
                    self.gaps.add(_NEEDS_WHOLE_OBJECTS)
        return [found[identity] for identity in sorted(found)]

    def _all_in_reach(self) -> list[Template]:
        """Without selectors a policy reaches any object, but only workloads and what is propagated are of interest."""
        plane, namespace = self._plane, self._policy.key[0]
        if not plane.state.has_every_object:
            self.gaps.add(_NEEDS_WHOLE_OBJECTS)
        in_reach = [each for each in plane.state.objects or () if namespace in ("", each.namespace)]
        templates = filter(None, map(plane.template, sorted(filter(can_be_claimed, in_reach))))
        return [
            each for each in templates if each.id[:2] in tables.WORKLOADS or plane.binding(each.id) or plane.bids(each)
        ]

    def _try(self, template: Template) -> None:
        plane, own = self._plane, self._policy
        stored = plane.stored(template.id)
        if stored is None or not stored.whole:
            self.gaps.add(_NEEDS_WHOLE_OBJECTS)
            return
        others = [other for other in plane.overrides(template.id.namespace) if other.key != own.key]
        rules = overriding.rules_for(template, [*others, own], plane.budget)
        every_copy = overriding.copies(template.id, stored.document, rules, plane.fleet.in_order(), plane.budget)
        copies = [copy for copy in every_copy if self._takes_part(copy)]
        if copies:
            self.copies.append((template, copies))

    def _takes_part(self, copy: MemberCopy) -> bool:
        fails_here = copy.failure is not None and copy.failure.policy is self._policy
        return fails_here or any(step.policy is self._policy for step in copy.steps)
