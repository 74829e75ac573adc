"""Request in, decision out. The server, the command line and the audit all come through here."""

from collections.abc import Collection, Iterable, Sequence
from functools import cache

from policies.engine import patch
from policies.engine.budget import OverBudgetError
from policies.engine.config import Config, ConfigError, parse_config
from policies.engine.decision import Crash, Decision, Detail, Mutated
from policies.engine.decoding import TooManyValuesError, document_of
from policies.engine.dispatch import Checklist, checklists_for
from policies.engine.family import Family, Policy
from policies.engine.forecasting import Forecast
from policies.engine.inspection import Inspection
from policies.engine.kinds import Kind, Ref
from policies.engine.manifest import Manifest
from policies.engine.object_rules import OBJECT_RULES
from policies.engine.request import Request
from policies.engine.rules import Found
from policies.engine.state import State
from policies.engine.validation import Rulebook, Validation
from policies.engine.views import Document

# Callers choose the kinds that they ask about, so the memo of checklists needs a bound.
_MOST_CHECKLISTS = 4096


class Engine:
    """`config` is a parsed configuration, or the mapping that a configuration file holds."""

    def __init__(self, families: Sequence[Family], config: Config | Document | None = None) -> None:
        self.config = config if isinstance(config, Config) else parse_config(config, families)
        self.families = [family for family in families if self.config.enables(family)]
        self.policies: list[Policy] = [policy for family in self.families for policy in family.policies]
        self.kinds = _declared_kinds(self.families)
        every_rule = [*OBJECT_RULES, *(rule for f in families for policy in f.policies for rule in policy.rules)]
        self.rule_ids = frozenset(rule.id for rule in every_rule)
        self._checklists: dict[tuple[str, ...], tuple[Checklist, ...]] = {}
        self._rulebook = Rulebook(
            self.families,
            self.config,
            self.kinds,
            {rule.id: rule for rule in every_rule},
            cache(lambda rule: self.config.mode(rule.id, rule.default)),
            self._checklists_for,
            bool(self.config.guard.limits),
        )

    @property
    def judged_kinds(self) -> list[Kind]:
        """The kinds whose stored objects are judged, as the state knows them."""
        named = (kind for policy in self.policies if policy.audited for kind in policy.kinds)
        return list(dict.fromkeys(self.kinds[kind.group, kind.name] for kind in named))

    def new_state(self, *, watched_only: bool = False) -> State:
        """An empty, incomplete state with the tables and indexes that the families declare.

        The server asks for `watched_only`, which leaves out what only the command line reads.
        """
        tables = [table for family in self.families for table in family.tables]
        unfilled = [table for table in tables if watched_only and not table.is_watched(self.config)]
        state = State(tables, (index for family in self.families for index in family.indexes), unfilled)
        if not watched_only:
            state.objects = {}
        return state

    def state_of(self, documents: Iterable[Document]) -> State:
        """The state of a cluster that holds these objects and no others."""
        state = self.new_state()
        for document in documents:
            Manifest(document, self).store(state)
        state.complete.update(self.kinds.values())
        state.has_every_object = True
        return state

    def request(self, new: Document | None, old: Document | None = None, *, time: float) -> Request:
        """The creation, update or (without `new`) deletion of an object, at `time` seconds since the epoch."""
        stored = None if old is None else Manifest(old, self)
        if new is not None:
            return Manifest(new, self).request("UPDATE" if stored else "CREATE", "check", time, stored)
        if stored is None:
            raise ValueError("a request needs a new or an old object")
        return stored.request("DELETE", "check", time)

    def validate(
        self,
        request: Request,
        state: State,
        confirmed: Collection[Ref] | None = None,
        *,
        details: Collection[Detail] = ("facts", "effects"),
    ) -> Decision:
        """Judge a request. With `confirmed`, a denial may rest only on those objects, which were read live.

        `details` names the fields of the decision to fill beyond the verdict. Each of them costs time.
        """
        request.budget.spent = 0
        return Validation(self._rulebook, request, state, None).decide(confirmed, details, [])

    def validate_among(
        self, request: Request, forecast: Forecast, details: Collection[Detail], extra: Found | None = None
    ) -> Decision:
        """Judge one write of a larger change. `extra` is what was found in the change as a whole."""
        return Validation(self._rulebook, request, forecast.change.state, forecast).decide(None, details, extra or [])

    def mutate(self, request: Request, state: State) -> Mutated:
        """The patch for a request. An object with a mistyped field gets none: validation is about to refuse it."""
        result, inspection = Mutated(), Inspection(request, state, self.config)
        for checklist in self._checklists_for(request):
            if checklist.mutations and request.object:
                try:
                    self._mutate(checklist, inspection, result)
                except (TooManyValuesError, OverBudgetError):
                    continue
                except Exception as error:
                    result.crashes.append(Crash(", ".join(mutation.id for mutation in checklist.mutations), error))
        return result

    def _mutate(self, checklist: Checklist, inspection: Inspection, result: Mutated) -> None:
        opened = inspection.open(checklist)
        if opened is None:
            return
        review, mistyped = opened
        inspection.reviews += (review,)
        if mistyped or inspection.run(checklist.limits, review):
            return
        for mutation in checklist.mutations:
            for edit in mutation.mutate(review):
                document = result.document or document_of(inspection.request.object or b"{}")
                if operation := patch.apply(document, edit):
                    result.document = document
                    result.patch.append(operation)
                    result.applied.append(mutation.id)

    def _checklists_for(self, request: Request) -> tuple[Checklist, ...]:
        key = (request.kind, request.group, request.version, request.operation, request.subresource)
        checklists = self._checklists.get(key)
        if checklists is None:
            if len(self._checklists) >= _MOST_CHECKLISTS:
                self._checklists.clear()
            checklists = self._checklists[key] = checklists_for(request, self.policies, self.config)
        return checklists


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
