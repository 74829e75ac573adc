"""Review in, decision out. The server, the command line and the audit all come through here."""

from collections.abc import Collection, Sequence
from functools import cache

from policies.engine import patch
from policies.engine.config import Config, ConfigError
from policies.engine.decision import Crash, Decision, Mutated
from policies.engine.decoding import TooManyValuesError, decode, document_of
from policies.engine.family import Family, Policy
from policies.engine.inspection import inspect, open_review, run
from policies.engine.kinds import Kind, Ref
from policies.engine.object_rules import BAD_OVERRIDE, OBJECT_RULES
from policies.engine.overrides import OVERRIDE, Override
from policies.engine.plans import Plan, plans_for
from policies.engine.request import Request
from policies.engine.state import State
from policies.engine.views import Object
from policies.engine.weighing import Weighing

# Callers choose the kinds that they ask about, so the memo of plans needs a bound.
_MOST_PLANS = 4096


class Engine:
    def __init__(self, families: Sequence[Family], config: Config | None = None) -> None:
        self.config = config or Config()
        self.families = [family for family in families if self.config.enables(family)]
        self.policies: list[Policy] = [policy for family in self.families for policy in family.policies]
        self.kinds = _declared_kinds(self.families)
        # Disabled families count: an override of one of their rules is no typo.
        every_rule = [*OBJECT_RULES, *(rule for f in families for policy in f.policies for rule in policy.rules)]
        self.rule_ids = frozenset(rule.id for rule in every_rule)
        self._mode = cache(self.config.mode)
        self._plans: dict[tuple[str, ...], tuple[Plan, ...]] = {}

    @property
    def judged_kinds(self) -> list[Kind]:
        """The kinds that a policy names, as the state knows them."""
        named = (kind for policy in self.policies for kind in policy.kinds)
        return list(dict.fromkeys(self.kinds[kind.group, kind.name] for kind in named))

    def new_state(self) -> State:
        """An empty, incomplete state with the tables and indexes that the families declare."""
        return State(
            (table for family in self.families for table in family.tables),
            (index for family in self.families for index in family.indexes),
        )

    def validate(self, request: Request, state: State, confirmed: Collection[Ref] | None = None) -> Decision:
        """Judge a request. With `confirmed`, a denial may rest only on those objects, which were read live."""
        decision = Decision()
        plans = self._plans_for(request)
        found = inspect(request, plans, state, self.config, decision)
        if decision.reviews:
            annotations = decision.reviews[0].obj.metadata.annotations
        else:
            annotations = decode(request.object, Object)[0].metadata.annotations if found and request.object else {}
        override = Override(annotations) if OVERRIDE in annotations else None
        if override and not request.subresource:
            found += ((BAD_OVERRIDE, problem) for problem in override.problems(self.rule_ids))
        if found:
            Weighing(request, plans, state, self.config, self._mode, override, confirmed).weigh(found, decision)
        return decision

    def mutate(self, request: Request, state: State) -> Mutated:
        """The patch for a request. An object with a mistyped field gets none: validation is about to refuse it."""
        result = Mutated()
        for plan in self._plans_for(request):
            if plan.mutations and request.object:
                try:
                    self._mutate(plan, request, state, result)
                except TooManyValuesError:
                    continue
                except Exception as error:
                    result.crashes.append(Crash(", ".join(mutation.id for mutation in plan.mutations), error))
        return result

    def _mutate(self, plan: Plan, request: Request, state: State, result: Mutated) -> None:
        opened = open_review(plan, request, state, self.config)
        if opened is None or opened[1] or run(plan.limits, opened[0], Decision()):
            return
        for mutation in plan.mutations:
            for edit in mutation.mutate(opened[0]):
                document = result.document or document_of(request.object or b"{}")
                if operation := patch.apply(document, edit):
                    result.document = document
                    result.patch.append(operation)
                    result.applied.append(mutation.id)

    def _plans_for(self, request: Request) -> tuple[Plan, ...]:
        key = (request.kind, request.group, request.version, request.operation, request.subresource)
        plans = self._plans.get(key)
        if plans is None:
            if len(self._plans) >= _MOST_PLANS:
                self._plans.clear()
            plans = self._plans[key] = plans_for(request, self.policies, self.config)
        return plans


def _declared_kinds(families: Sequence[Family]) -> dict[tuple[str, str], Kind]:
    """Kinds by group and name. Watched kinds come first, because the state knows them by that declaration."""
    kinds: dict[tuple[str, str], Kind] = {}
    for family in families:
        for table in family.tables:
            if kinds.setdefault((table.kind.group, table.kind.name), table.kind) != table.kind:
                raise ConfigError(f"the family {family.name} declares {table.kind.resource} unlike an earlier family")
    for family in families:
        for policy in family.policies:
            for kind in policy.kinds:
                kinds.setdefault((kind.group, kind.name), kind)
    return kinds
