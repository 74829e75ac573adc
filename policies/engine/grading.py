"""Turns problems into findings, by going through every reason for which a denial is only a warning."""

import operator
from collections.abc import Callable, Collection, Iterable

from msgspec import Struct
from msgspec.structs import replace

from policies.engine.assumptions import assumed_namespace
from policies.engine.decision import Decision
from policies.engine.dispatch import Checklist
from policies.engine.findings import Finding, Problem, Severity, overlap
from policies.engine.inspection import Inspection
from policies.engine.kinds import Ref
from policies.engine.lazy import lazy
from policies.engine.object_rules import OBJECT_RULES
from policies.engine.overrides import OverrideAnnotation
from policies.engine.ratcheting import Ratchet
from policies.engine.rules import Found, Rule
from policies.engine.settings import Mode, RuleException
from policies.engine.text import printable, quoted


class Grading(Struct, dict=True):
    inspection: Inspection
    checklists: tuple[Checklist, ...]
    found: Found
    name: str
    mode: Callable[[Rule], Mode]
    override: OverrideAnnotation | None
    # The objects that were read live, if a denial may rest only on those.
    confirmed: Collection[Ref] | None

    # Grading fills these. The dictionaries are sets that keep their order.
    overridden: dict[str, None] = {}
    would_deny: dict[str, None] = {}
    rests_on: dict[Ref, None] = {}
    unchecked: dict[tuple[str, str], None] = {}

    def of(self, ungraded: Decision) -> Decision:
        findings = self._findings()
        denied = bool(findings) and findings[0].severity == "deny"
        return replace(
            ungraded,
            findings=findings,
            denied=denied,
            undecided=ungraded.undecided and not denied,
            overridden=tuple(self.overridden),
            would_deny=tuple(self.would_deny),
            rests_on=(*self.rests_on, *ungraded.rests_on),
            unchecked=(*ungraded.unchecked, *self.unchecked),
        )

    def _findings(self) -> tuple[Finding, ...]:
        # The faults that our own rules report, for which a schema's words are not needed.
        faults: list[Finding] = []
        # One message may stand for several faults. If any of them is denied, a warning would only repeat it.
        findings: dict[tuple[str, str, str], Finding] = {}
        for rule, problem in sorted(self.found, key=lambda pair: pair[0].restates_schema):
            exception = self._exception_for(rule)
            if self.mode(rule) == "off":
                continue
            if exception and exception.mode == "off":
                self._note_guessed_exception(rule, exception)
                continue
            severity, note = self._grade(rule, problem, exception)
            message = f"{problem.message} ({note})" if note else problem.message
            finding = Finding(rule.id, severity, printable(problem.field), printable(message))
            if rule.restates_schema and _restates(finding, faults):
                continue
            if rule.default == "deny" and problem.field and not (rule.restates_schema or problem.warn_only):
                faults.append(finding)
            place = rule.id, problem.field, problem.message
            if place not in findings or severity == "deny":
                findings[place] = finding
        return tuple(sorted(findings.values(), key=lambda finding: finding.severity != "deny"))

    def _grade(self, rule: Rule, problem: Problem, exception: RuleException | None) -> tuple[Severity, str]:
        """The severity, and what to add to the message about it."""
        mode = self.mode(rule)
        if problem.warn_only or "deny" not in (mode, rule.default) or self._is_only_advice(rule):
            return "warn", ""
        if reason := self._why_not_refused(rule, problem):
            return "warn", f"not refused: {reason}"
        refusal = None
        if self.override and rule.id in self.override.rule_ids:
            refusal = self.override.refusal(rule, self.inspection.request, self.inspection.config.override_groups)
            if refusal is None:
                self.overridden[rule.id] = None
                return "warn", "overridden"
        if mode == "warn" or exception:
            self.would_deny[rule.id] = None
            lowered_by = (
                f"an exception applies: {quoted(exception.reason)}" if exception else "the rule is in warn mode"
            )
            return "warn", f"would be denied, but {lowered_by}"
        self.rests_on |= dict.fromkeys((*problem.rests_on, *filter(None, [self._duplicate])))
        return "deny", refusal or ""

    def _is_only_advice(self, rule: Rule) -> bool:
        """Users' own policies still deny an object that an advisory policy judges."""
        advisory = [checklist.policy for checklist in self.checklists if checklist.policy.advisory]
        if not advisory or self.inspection.request.origin != "admission":
            return False
        return rule in OBJECT_RULES or any(rule in policy.rules for policy in advisory)

    def _exception_for(self, rule: Rule) -> RuleException | None:
        """Of several that apply, one that turns the rule off comes first."""
        request = self.inspection.request
        namespace = None if request.namespace_assumed else request.namespace
        applying = [
            exception
            for exception in self.inspection.config.exceptions
            if not exception.has_expired(request.time) and exception.covers(rule.id, namespace, self.name)
        ]
        return min(applying, key=lambda exception: exception.mode != "off", default=None)

    def _note_guessed_exception(self, rule: Rule, exception: RuleException) -> None:
        """The deployer may put the object in a namespace that the exception does not cover."""
        request = self.inspection.request
        if request.namespace_assumed and exception.namespaces:
            self.unchecked[rule.id, assumed_namespace(request)] = None

    def _why_not_refused(self, rule: Rule, problem: Problem) -> str | None:
        state = self.inspection.state
        if self._ratchet and self._ratchet.forgives(rule, problem):
            return "the stored object has this too"
        if state.stale and not state.stale.isdisjoint({*rule.needs, *(ref.kind for ref in problem.rests_on)}):
            return "usher's view of the cluster is out of date"
        if any(map(self._is_unconfirmed, problem.rests_on)):
            return "usher could not confirm it with the API server"
        if self._duplicate and state.holds(self._duplicate):
            return "the object already exists"
        if self._duplicate and self._is_unconfirmed(self._duplicate):
            return "the object may already exist"
        return None

    def _is_unconfirmed(self, ref: Ref) -> bool:
        return self.confirmed is not None and ref not in self.confirmed

    @lazy
    def _ratchet(self) -> Ratchet | None:
        request = self.inspection.request
        is_update = request.operation == "UPDATE" and request.old_object
        return Ratchet(self.inspection, self.checklists, self.found, self.mode) if is_update else None

    @lazy
    def _duplicate(self) -> Ref | None:
        """The object itself, if a duplicate CREATE of it must reach the API server's own answer."""
        request = self.inspection.request
        if request.operation == "CREATE" and request.origin == "admission":
            for checklist in self.checklists:
                if checklist.kind and checklist.policy.spare_duplicates:
                    return Ref(checklist.kind, (request.namespace, request.name))
        return None


def _restates(finding: Finding, faults: Iterable[Finding]) -> bool:
    """A fault that is only a warning here does not hide the schema's refusal, which the API server will give."""
    # A rule on the whole spec may be about any of its fields.
    related = overlap if "." in finding.field else operator.eq
    return any(
        related(finding.field, fault.field) and (fault.severity == "deny" or finding.severity == "warn")
        for fault in faults
    )
