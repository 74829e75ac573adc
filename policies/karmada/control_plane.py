"""Karmada's control plane as the state shows it: the questions that rules and predictions ask of it."""

from collections.abc import Collection, Iterable

from policies.engine import Key, ObjectId, State, lazy
from policies.engine.budget import Budget, OverBudgetError
from policies.engine.settings import Config
from policies.engine.state import StoredObject
from policies.karmada import tables
from policies.karmada.model.bindings import Binding, binding_key
from policies.karmada.model.claims import Bid, Claimant, ranked
from policies.karmada.model.overriding import StoredOverride
from policies.karmada.model.scheduler import Scheduler
from policies.karmada.model.selectors import can_be_claimed, match_of, matching_cost
from policies.karmada.model.templates import Template, template_of
from policies.karmada.settings import PRIORITY_SCHEDULING, KarmadaSettings
from policies.karmada.views.placement import Placement
from policies.karmada.views.policy import ResourceSelector

# Every API server creates these two, so they exist even where the given state lacks them.
_SYSTEM_PRIORITY_CLASSES = ("system-cluster-critical", "system-node-critical")


class ControlPlane:
    """It remembers answers, so it is for one version of the state. `reviewed` stands in for that policy's own row."""

    def __init__(self, state: State, config: Config, budget: Budget, reviewed: Claimant | None = None) -> None:
        self.state = state
        self.budget = budget
        self.fleet = state.index(tables.FleetIndex).fleet
        self.bindings = state.index(tables.BindingIndex)
        self._config = config
        self._reviewed = reviewed
        self._schedulers: dict[int, Scheduler] = {}

    @lazy
    def settings(self) -> KarmadaSettings:
        return self._config.settings(KarmadaSettings)

    def stop_at(self, share: float) -> None:
        """Give up once that share of the request's budget is spent, so that later work still gets its turn."""
        if self.budget.spent > self.budget.limit * share:
            raise OverBudgetError

    def scheduler(self, placement: Placement) -> Scheduler:
        # A placement holds mappings, so it cannot be a key. Its scheduler keeps it alive, and so its id unique.
        if id(placement) not in self._schedulers:
            self._schedulers[id(placement)] = Scheduler(placement, self.fleet, self.budget)
        return self._schedulers[id(placement)]

    def binding(self, subject: ObjectId) -> Binding | None:
        table = tables.BINDINGS if subject.namespace else tables.CLUSTER_BINDINGS
        binding = self.state.rows(table).get(binding_key(subject))
        # Kinds of the same name in two groups would share a binding's name.
        return binding if binding and (binding.subject == subject or not binding.subject.name) else None

    def knows_every(self, group: str, kind: str) -> bool:
        """Whether the absence of an object of this kind means that there is none."""
        table = tables.WORKLOADS.get((group, kind))
        return self.state.knows(table) if table else self.state.has_every_object

    def stored(self, identity: ObjectId) -> StoredObject | None:
        """An object's document, which only the command line has."""
        return (self.state.objects or {}).get(identity)

    def template(self, identity: ObjectId) -> Template | None:
        """An object that Karmada could propagate, if only as its binding shows it."""
        if not can_be_claimed(identity):
            return None
        table = tables.WORKLOADS.get((identity.group, identity.kind))
        if table:
            row = self.state.rows(table).get(identity.key)
            if row or self.state.knows(table):
                return row
        stored = self.stored(identity)
        if stored:
            return template_of(identity, stored.document)
        binding = self.binding(identity)
        return binding.template if binding and binding.subject.name else None

    def selected_by(self, selector: ResourceSelector) -> list[Template]:
        """The known objects that a usable selector matches."""
        if selector.name and selector.namespace:
            named = self.template(ObjectId(selector.group, selector.kind, selector.namespace, selector.name))
            candidates: Collection[Template] = [named] if named else []
        else:
            candidates = self._candidates(selector)
        self.budget.spend(100 + len(candidates) * matching_cost(selector.label_selector))
        return [template for template in candidates if match_of(selector, template)]

    def _candidates(self, selector: ResourceSelector) -> Collection[Template]:
        kind = selector.group, selector.kind
        found: dict[ObjectId, Template] = {}
        if kind in tables.WORKLOADS:
            labels = selector.label_selector.match_labels if selector.label_selector and not selector.name else {}
            index = self.state.index(tables.WorkloadIndex)
            workloads = index.candidates(selector.kind, selector.namespace, selector.name, labels)
            if self.knows_every(*kind):
                return workloads
            found = {template.id: template for template in workloads}
        else:
            for identity, stored in self.state.objects_of(*kind).items():
                in_reach = selector.namespace in ("", identity.namespace) and selector.name in ("", identity.name)
                if in_reach and can_be_claimed(identity):
                    found[identity] = template_of(identity, stored.document)
        bound = self.bindings.of_kind(selector.api, selector.namespace)
        self.budget.spend(20 * len(bound))
        return ({binding.subject: binding.template for binding in bound} | found).values()

    @property
    def knows_policies(self) -> bool:
        return self.state.knows(tables.POLICIES) and self.state.knows(tables.CLUSTER_POLICIES)

    def policies(self) -> list[Claimant]:
        return [*self.state.rows(tables.POLICIES).values(), *self.state.rows(tables.CLUSTER_POLICIES).values()]

    def policy(self, key: Key) -> Claimant | None:
        if self._reviewed and self._reviewed.key == key:
            return self._reviewed
        return self.state.rows(tables.POLICIES if key[0] else tables.CLUSTER_POLICIES).get(key)

    def bid(self, policy: Claimant, template: Template) -> Bid:
        return Bid(policy, policy.selectors.match(template, self.budget))

    def bids(self, template: Template) -> list[Bid]:
        """The policies that match an object, with the one that would win it first."""
        policies = self.state.index(tables.PolicyIndex).candidates(template)
        if self._reviewed:
            policies[self._reviewed.key] = self._reviewed
        self.budget.spend(60 + 30 * len(policies))
        bids = [self.bid(policy, template) for policy in policies.values()]
        return ranked([bid for bid in bids if bid.match])

    def holder_or_winner(self, template: Template, claim: Key | None) -> Claimant | None:
        """The policy that has the claim or, if there is no claim, the one that would win the object."""
        if claim:
            return self.policy(claim)
        return next((bid.policy for bid in self.bids(template)), None)

    def missing_overrides(self, policy: Claimant) -> list[str]:
        """While one of its `dependentOverrides` is missing, a policy neither claims nor refreshes."""
        namespace = policy.key[0]
        table = tables.OVERRIDE_NAMES if namespace else tables.CLUSTER_OVERRIDE_NAMES
        if not policy.spec.dependent_overrides or not self.state.knows(table):
            return []
        self.budget.spend(4 * len(policy.spec.dependent_overrides))
        return [name for name in policy.spec.dependent_overrides if (namespace, name) not in self.state.rows(table)]

    def lacks_priority_class(self, policy: Claimant) -> bool:
        """Without its PriorityClass, a policy claims but does not refresh."""
        priority = policy.spec.schedule_priority
        if priority is None or priority.priority_class_source != "KubePriorityClass":
            return False
        name = priority.priority_class_name
        exists = name in _SYSTEM_PRIORITY_CLASSES or ("", name) in self.state.rows(tables.PRIORITY_CLASSES)
        return not exists and self.state.knows(tables.PRIORITY_CLASSES) and self.settings.is_on(PRIORITY_SCHEDULING)

    def is_blocked(self, policy: Claimant) -> bool:
        return bool(self.missing_overrides(policy)) or self.lacks_priority_class(policy)

    def overrides(self, namespace: str) -> Iterable[StoredOverride]:
        """Those that reach objects of a namespace. The server keeps none."""
        yield from self.state.rows(tables.CLUSTER_OVERRIDES).values()
        yield from self.state.index(tables.OverrideIndex).within(namespace)
