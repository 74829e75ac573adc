"""Turns problems into findings: modes first, then every reason for which a denial is only a warning."""

import operator
from collections import Counter
from collections.abc import Callable, Collection, Iterable

import msgspec

from policies.engine.config import Config, Mode
from policies.engine.decision import Decision
from policies.engine.decoding import decode
from policies.engine.findings import Finding, Problem, Severity, overlap
from policies.engine.inspection import Found, inspect
from policies.engine.kinds import Ref
from policies.engine.overrides import Override
from policies.engine.plans import Plan
from policies.engine.request import Request
from policies.engine.review import lazy
from policies.engine.rules import Rule
from policies.engine.state import State
from policies.engine.text import printable
from policies.engine.views import Object

_fingerprint = msgspec.json.Encoder(order="deterministic", enc_hook=repr).encode


class Weighing(msgspec.Struct, dict=True):
    request: Request
    plans: tuple[Plan, ...]
    state: State
    config: Config
    mode: Callable[[Rule], Mode]
    override: Override | None
    confirmed: Collection[Ref] | None

    def weigh(self, found: Found, decision: Decision) -> None:
        findings: dict[Finding, None] = {}
        # The faults that our own rules report, for which a schema's words are not needed.
        faults: list[Finding] = []
        for rule, problem in sorted(found, key=lambda pair: pair[0].restates_schema):
            mode = self.mode(rule)
            if mode == "off":
                continue
            severity: Severity = "warn"
            note = ""
            if mode == "deny" and not problem.warn_only:
                severity, note = self._weigh_denial(rule, problem, decision)
            message = f"{problem.message} ({note})" if note else problem.message
            finding = Finding(rule.id, severity, printable(problem.field), printable(message))
            if rule.restates_schema and _restates(finding, faults):
                continue
            if rule.default == "deny" and problem.field and not (rule.restates_schema or problem.warn_only):
                faults.append(finding)
            findings[finding] = None
        decision.findings = sorted(findings, key=lambda finding: finding.severity != "deny")

    def _weigh_denial(self, rule: Rule, problem: Problem, decision: Decision) -> tuple[Severity, str]:
        if excuse := self._excuse(rule, problem):
            return "warn", excuse
        refusal = None
        if self.override and rule.id in self.override.rule_ids:
            refusal = self.override.refusal(rule, self.request, self.config.override_groups)
            if refusal is None:
                if rule.id not in decision.overridden:
                    decision.overridden.append(rule.id)
                return "warn", "overridden"
        decision.denied = True
        decision.rests_on += problem.rests_on
        if self._recreated:
            decision.rests_on.append(self._recreated)
        return "deny", refusal or ""

    def _excuse(self, rule: Rule, problem: Problem) -> str | None:
        # Each fault of the old object excuses one, so that one more of the same is still refused.
        if (rule.forgives_old or self._is_terminating) and self._earned_by_old:
            fault = rule.id, _fingerprint(problem.value)
            self._earned_by_old[fault] -= 1
            if self._earned_by_old[fault] >= 0:
                return "not refused: the stored object has this too"
        if not self.state.stale.isdisjoint({*rule.needs, *(ref.kind for ref in problem.rests_on)}):
            return "not refused: usher's view of the cluster is out of date"
        if any(map(self._is_unconfirmed, problem.rests_on)):
            return "not refused: usher could not confirm it with the API server"
        if self._recreated and self.state.holds(self._recreated):
            return "not refused: the object already exists"
        if self._recreated and self._is_unconfirmed(self._recreated):
            return "not refused: the object may already exist"
        return None

    def _is_unconfirmed(self, ref: Ref) -> bool:
        return self.confirmed is not None and ref not in self.confirmed

    @lazy
    def _earned_by_old(self) -> Counter[tuple[str, bytes]]:
        """What an update that changes nothing would be denied for. Rules about a change find nothing in one."""
        if self.request.operation != "UPDATE" or not self.request.old_object:
            return Counter()
        unchanged = msgspec.structs.replace(self.request, object=self.request.old_object, too_deep=False)
        found = inspect(unchanged, self.plans, self.state, self.config, Decision())
        return Counter((rule.id, _fingerprint(problem.value)) for rule, problem in found if not problem.warn_only)

    @lazy
    def _is_terminating(self) -> bool:
        """No rule may keep a deleted object from losing its finalizers."""
        return decode(self.request.old_object or b"{}", Object)[0].metadata.deletion_timestamp is not None

    @lazy
    def _recreated(self) -> Ref | None:
        """The object itself, if a duplicate CREATE of it must reach the API server's own answer."""
        request = self.request
        if request.operation == "CREATE" and request.origin == "admission":
            for plan in self.plans:
                if plan.kind and plan.policy.spare_duplicates:
                    return Ref(plan.kind, (request.namespace, request.name))
        return None


def _restates(finding: Finding, faults: Iterable[Finding]) -> bool:
    """A fault that is only a warning here does not hide the schema's refusal, which the API server will give."""
    # A rule on the whole spec may be about any of its fields.
    related = overlap if "." in finding.field else operator.eq
    return any(
        related(finding.field, fault.field) and (fault.severity == "deny" or finding.severity == "warn")
        for fault in faults
    )
