"""What Karmada's detector does with one object after a change (`pkg/detector/detector.go`, `policy.go`)."""

from msgspec import Struct

from policies.engine import Key, ObjectId
from policies.karmada.control_plane import ControlPlane
from policies.karmada.events import Events
from policies.karmada.kinds import policy_id
from policies.karmada.model.bindings import Binding, refreshed
from policies.karmada.model.claims import Claimant
from policies.karmada.model.templates import Template
from policies.karmada.settings import PREEMPTION


class Detection(Struct):
    causes: list[ObjectId] = []
    # The policy that refreshes the binding now.
    refresher: Claimant | None = None
    # The Lazy policy that will refresh it when the object is next edited.
    lazy_holder: Claimant | None = None
    note: str = ""
    doubt: str = ""


def detect(
    plane: ControlPlane, events: Events, template: Template, claim: Key | None, binding: Binding | None
) -> Detection:
    """`plane` and `template` are as the change leaves them. `claim` and `binding` are from before it."""
    detector = _Detector(plane, events, template, binding)
    if claim is None:
        detector.offer(is_released=False)
    else:
        detector.revisit(claim, binding_has_claim=binding is not None and binding.claim == claim)
    return detector.detection


class _Detector:
    def __init__(self, plane: ControlPlane, events: Events, template: Template, binding: Binding | None) -> None:
        self._plane = plane
        self._events = events
        self._template = template
        self._binding = binding
        self._is_edited = template.id in events.templates
        self.detection = Detection([template.id] if self._is_edited else [])

    def offer(self, *, is_released: bool) -> None:
        """An unclaimed object goes to the winner, but only once something makes the detector look at it."""
        bids = self._plane.bids(self._template)
        if not bids:
            return
        winner = bids[0].policy
        prompts = [cause for bid in bids for cause in self._prompts(bid.policy)]
        if not (prompts or is_released or self._is_edited):
            return
        self.detection.causes += self._prompts(winner) or ([] if self.detection.causes else prompts)
        if not self._plane.knows_policies:
            self.detection.doubt = "usher cannot read the other propagation policies"
        if is_released:
            self.detection.note = f"{winner} takes it over"
        self._refresh(winner, despite_lazy=is_released)

    def revisit(self, claim: Key, *, binding_has_claim: bool) -> None:
        event, holder = self._events.policies.get(claim), self._plane.policy(claim)
        if event:
            self.detection.causes.append(policy_id(claim))
        if holder is None:
            if event and not binding_has_claim:
                self.detection.doubt = "Karmada finds a deleted policy's objects by their bindings, and it has none"
            if event:
                self.offer(is_released=True)
            return
        matches = self._matches(holder, event.old if event else holder)
        # The detector finds the objects of an edited policy through their bindings.
        is_revisited = binding_has_claim and event is not None and event.edits_spec
        if is_revisited and not matches:
            self.offer(is_released=True)
        elif not self._is_preempted(holder) and matches:
            awaited = self._events.awaited_by(holder)
            self.detection.causes += awaited
            if is_revisited or self._is_edited or awaited or self._is_unblocked(holder):
                self._refresh(holder, despite_lazy=False)

    def _prompts(self, policy: Claimant) -> list[ObjectId]:
        """The writes that make the detector look at the unclaimed objects that a policy matches."""
        event = self._events.policies.get(policy.key)
        edited = [policy_id(policy.key)] if event and event.edits_spec else []
        return edited + self._events.awaited_by(policy)

    def _is_unblocked(self, holder: Claimant) -> bool:
        """The detector keeps retrying an object whose policy waits for something, so it notices when that ends."""
        event = self._events.policies.get(holder.key)
        return event is not None and event.old is not None and self._plane.is_blocked(event.old)

    def _matches(self, holder: Claimant, earlier: Claimant | None) -> bool:
        template = self._template
        if self._plane.bid(holder, template).match:
            return True
        by_labels = holder.selectors.by_labels(template) if template.labels is None else []
        if by_labels and not (earlier and earlier.selectors.by_labels(template) == by_labels):
            self.detection.doubt = "usher does not see its labels, so the edited selectors may release it"
        return bool(by_labels)

    def _is_preempted(self, holder: Claimant) -> bool:
        if not self._plane.settings.is_on(PREEMPTION):
            return False
        event = self._events.policies.get(holder.key)
        is_lowered = event is not None and event.old is not None and event.old.spec.priority > holder.spec.priority
        for bid in self._plane.bids(self._template):
            prompts = self._prompts(bid.policy)
            if bid.preempts(holder) and (prompts or is_lowered):
                self.detection.causes += prompts
                self.detection.note = f"{bid.policy} preempts it"
                self._refresh(bid.policy, despite_lazy=False)
                return True
        return False

    def _refresh(self, policy: Claimant, *, despite_lazy: bool) -> None:
        if self._plane.missing_overrides(policy):
            self.detection.note = f"{policy} waits for its dependentOverrides"
        elif self._plane.lacks_priority_class(policy):
            self.detection.note = f"{policy} waits for its PriorityClass"
        elif policy.spec.is_lazy and not (despite_lazy or self._is_edited):
            self.detection.lazy_holder = policy
        else:
            self.detection.refresher = policy
            if policy.spec.is_lazy and not despite_lazy and self._rests_on_an_unsure_edit(policy):
                self.detection.doubt = "its manifest may equal the stored object, and a Lazy policy waits for an edit"

    def _rests_on_an_unsure_edit(self, policy: Claimant) -> bool:
        binding, template = self._binding, self._template
        is_pending = refreshed(binding, template, policy.key, policy.spec) != binding
        return is_pending and self._events.may_be_unedited(template.id)
