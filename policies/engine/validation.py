"""One request on its way to a decision: the policies' rules, the engine's own, and then the grading."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial

from msgspec import Struct

from policies.engine import assumptions, guard
from policies.engine.change import Change, Write
from policies.engine.decision import Decision, Detail
from policies.engine.decoding import decode
from policies.engine.describing import with_details
from policies.engine.dispatch import Checklist
from policies.engine.family import Family
from policies.engine.findings import Unchecked
from policies.engine.forecasting import Forecast
from policies.engine.grading import Grading
from policies.engine.inspection import Inspection
from policies.engine.kinds import Kind, Ref
from policies.engine.lazy import lazy
from policies.engine.object_rules import BAD_OVERRIDE, LOSES_EVERYTHING, TOO_WIDE
from policies.engine.overrides import OVERRIDE, OverrideAnnotation
from policies.engine.predictions import Effect
from policies.engine.request import Request
from policies.engine.rules import Found, Rule
from policies.engine.settings import Config, Mode
from policies.engine.state import State
from policies.engine.views import Metadata, Object

_NO_KINDS: frozenset[Kind] = frozenset()


class Rulebook(Struct, frozen=True):
    """What an engine holds for all requests."""

    families: Sequence[Family]
    config: Config
    kinds: Mapping[tuple[str, str], Kind]
    # Those of disabled families too: an override of one of their rules is not a typo.
    rules: Mapping[str, Rule]
    mode: Callable[[Rule], Mode]
    checklists: Callable[[Request], tuple[Checklist, ...]]
    has_guard: bool


class Validation(Struct, dict=True):
    rulebook: Rulebook
    request: Request
    state: State
    # The forecast of the whole change, if the request is one of several writes.
    shared_forecast: Forecast | None

    def decide(self, confirmed: Collection[Ref] | None, details: Collection[Detail], extra: Found) -> Decision:
        rulebook, request = self.rulebook, self.request
        checklists = rulebook.checklists(request)
        inspection = Inspection(request, self.state, rulebook.config, self._effects)
        if request.origin == "admission":
            found, needed_kinds = inspection.inspect(checklists), _NO_KINDS
        else:
            with self.state.noting_needs() as needed:
                found = inspection.inspect(checklists)
            needed_kinds = frozenset(needed)
        if found and request.origin == "check":
            found = self._without_assumed(found, inspection)
        if (rulebook.has_guard or request.operation == "UPDATE") and not inspection.oversized:
            found += self._guard(inspection)
        found += extra

        reviews = inspection.reviews
        metadata = reviews[0].obj.metadata if reviews else self._metadata if found or details else Metadata()
        override = OverrideAnnotation(metadata.annotations) if OVERRIDE in metadata.annotations else None
        if override and (reviews or found) and not request.subresource:
            found += self._override_problems(override, found, inspection)
        name = request.name or metadata.name
        decision = Decision(
            judged=bool(reviews),
            name=name,
            unchecked=tuple(inspection.unchecked),
            rests_on=tuple(inspection.missing),
            needed_kinds=needed_kinds,
            crashes=tuple(inspection.crashes),
            undecided=bool(inspection.crashes),
            oversized=inspection.oversized,
            audit_annotations=inspection.audit_annotations(),
        )
        if found:
            decision = Grading(inspection, checklists, found, name, rulebook.mode, override, confirmed).of(decision)
        if not details or inspection.oversized:
            return decision
        if decision.denied and request.origin == "admission":
            # The API server shows no preview beside a denial.
            details = [detail for detail in details if detail != "preview"]
        return with_details(decision, details, inspection, self._forecast_for(details))

    @lazy
    def _metadata(self) -> Metadata:
        return decode(self.request.object or self.request.old_object or b"{}", Object)[0].metadata

    @lazy
    def _write(self) -> Write | None:
        """None if nothing is written: in an audit, to a subresource, or where a manifest is applied unchanged."""
        request = self.request
        if request.origin == "audit" or request.subresource:
            return None
        if self.shared_forecast:
            return self.shared_forecast.writes.get(request.id)
        kind = self.rulebook.kinds.get((request.group, request.kind))
        if kind and request.version not in kind.versions:
            return None
        return Write(request, kind, request.name or self._metadata.name)

    @lazy
    def _forecast(self) -> Forecast:
        return self.shared_forecast or self._own_forecast(previewing=False)

    def _own_forecast(self, previewing: bool) -> Forecast:
        request, writes = self.request, filter(None, [self._write])
        change = Change(writes, self.state, self.rulebook.config, request.time, request.budget, previewing=previewing)
        return Forecast(self.rulebook.families, change)

    def _forecast_for(self, details: Collection[Detail]) -> Forecast | None:
        if "effects" in details:
            return self._forecast
        if "preview" in details:
            return self._forecast if self.shared_forecast or self.rulebook.has_guard else self._own_forecast(True)
        return None

    def _effects(self) -> list[Effect | Unchecked]:
        write = self._write
        if write is None:
            return []
        outcomes = (outcome for outcome in self._forecast.outcomes() if outcome.predictor.is_moved_by(write))
        gaps = [Unchecked(gap) for outcome in outcomes for gap in outcome.gaps]
        return [*self._forecast.caused_by(write.id), *gaps]

    def _guard(self, inspection: Inspection) -> Found:
        rulebook, request = self.rulebook, self.request
        checks_width = rulebook.has_guard and rulebook.mode(TOO_WIDE) != "off"
        checks_emptying = (
            request.operation == "UPDATE"
            and rulebook.mode(LOSES_EVERYTHING) != "off"
            and (rulebook.has_guard or request.origin == "check" or inspection.may_lose_everything())
        )
        if not (checks_width or checks_emptying) or self._write is None:
            return []
        found = guard.too_wide(self._forecast, self._write, inspection.unchecked) if checks_width else []
        if checks_emptying:
            found += guard.loses_everything(self._forecast, self._write, inspection.unchecked)
        inspection.crashes += self._forecast.crashes_for(self._write.id)
        return found

    def _without_assumed(self, found: Found, inspection: Inspection) -> Found:
        rejudge = partial(_found_in, self.rulebook, self.state, self._effects)
        found = assumptions.without_placeholder_faults(self.request, found, rejudge, inspection.unchecked)
        if self.request.namespace_assumed:
            found = assumptions.without_namespace_faults(self.request, found, rejudge, inspection.unchecked)
        return found

    def _override_problems(self, override: OverrideAnnotation, found: Found, inspection: Inspection) -> Found:
        rules = self.rulebook.rules
        problems = list(override.problems(rules)) if self.request.object else []
        if self.request.origin == "audit":
            active = {rule.id for rule, _ in found} | {rule_id for rule_id, _ in inspection.unchecked}
            # An override of a rule on deletions has to be there beforehand.
            named = (rules[rule_id] for rule_id in override.rule_ids if rule_id in rules)
            idle = [rule.id for rule in named if rule.id not in active and rule.on != ("DELETE",)]
            problems += override.leftovers(self.request.time, idle)
        return [(BAD_OVERRIDE, problem) for problem in problems]


def _found_in(
    rulebook: Rulebook, state: State, effects: Callable[[], list[Effect | Unchecked]], request: Request
) -> Found:
    return Inspection(request, state, rulebook.config, effects).inspect(rulebook.checklists(request))
