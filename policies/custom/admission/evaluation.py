"""One policy on one request."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import msgspec

from policies.custom.admission.documents import BindingSpec, PolicySpec
from policies.custom.admission.expressions import Check, Compiled, Expression
from policies.custom.admission.inputs import object_value, request_value
from policies.custom.admission.matching import UNKNOWN_NAMESPACE, Attributes, match
from policies.custom.admission.target import target_of
from policies.custom.cel.runtime import Meter, Scope
from policies.custom.cel.source import Read
from policies.engine import Object, Problem, Review, Unchecked, lazy
from policies.engine.text import did_you_mean

# Of CPU, for all the loops of one policy in one review. Every other review waits for this long.
LOOP_SECONDS = 0.25
_ADMISSION_ONLY = frozenset(Read("request", field) for field in ("userInfo", "options", ""))

Outcome = Problem | Unchecked


class UserPolicy(NamedTuple):
    spec: PolicySpec
    compiled: Compiled
    bindings: Sequence[BindingSpec]
    clock: Callable[[], float]

    @property
    def denies(self) -> bool:
        return not self.bindings or any("Deny" in binding.validation_actions for binding in self.bindings)


class PolicyReview(Review[Object]):
    """Each policy has a subclass that sets `policy`."""

    policy: UserPolicy

    @lazy
    def _evaluations(self) -> list["Evaluation"]:
        operations = ("CREATE", "UPDATE") if self.request.origin == "audit" else (self.request.operation,)
        return [Evaluation(self, operation) for operation in operations]

    def applies(self) -> bool:
        return any(evaluation.matched is not False for evaluation in self._evaluations)

    def outcomes(self) -> Iterator[Outcome]:
        if len(self._evaluations) == 1:
            yield from (outcome for _, outcome in self._evaluations[0].outcomes())
            return
        # The audit cannot know how an object came to be. A fault of the object itself, and not of one way
        # to write it, is one for which it could be neither created nor written again as it is.
        if any(evaluation.matched is False for evaluation in self._evaluations):
            yield Unchecked("it judges only a CREATE or only an UPDATE, and a stored object is neither")
            return
        created, rewritten = (dict(evaluation.outcomes()) for evaluation in self._evaluations)
        for check, outcome in created.items():
            if check in rewritten:
                yield rewritten[check] if isinstance(rewritten[check], Unchecked) else outcome


class Evaluation:
    def __init__(self, review: PolicyReview, operation: str) -> None:
        self._review = review
        self._policy = policy = review.policy
        labels = [view.metadata.labels for view in (review.obj, review.old) if view is not None]
        self._attributes = Attributes(review.request, operation, target_of(review.request), labels)
        self.matched = match(policy.spec.match_constraints, self._attributes)
        self._warn_only = False
        if self.matched is not False and policy.bindings:
            self._bind()

    def _bind(self) -> None:
        matches = [(match(binding.match_resources, self._attributes), binding) for binding in self._policy.bindings]
        actions = {action for found, binding in matches if found is True for action in binding.validation_actions}
        if not actions:
            self.matched = next((found for found, _ in matches if found is not False), False)
        # Where no binding denies, the rule's default says so, and the configuration can change that.
        self._warn_only = self._policy.denies and "Deny" not in actions

    def outcomes(self) -> Iterator[tuple[Check | None, Outcome]]:
        if isinstance(self.matched, Unchecked):
            yield None, self.matched
            return
        conditions = [(check, self._test(check)) for check in self._policy.compiled.conditions]
        if any(result is False for _, result in conditions):
            return
        undecided = [(check, result) for check, result in conditions if result is not True]
        # A condition that is unknown may be false, and then an error in another would not count.
        undecided.sort(key=lambda pair: not isinstance(pair[1], Unchecked))
        results = undecided[:1] or ((check, self._test(check)) for check in self._policy.compiled.validations)
        for check, result in results:
            if result is False:
                yield check, self._problem(check, self._message(check))
            elif isinstance(result, Exception):
                yield check, self._failure(check, result)
            elif isinstance(result, Unchecked):
                yield check, result

    def _test(self, check: Check) -> bool | Unchecked | Exception:
        if unknown := self._unknown_input(check.expression):
            return unknown
        try:
            return bool(self._scope.evaluate(check.expression.program))
        except Exception as error:
            lacks_namespace = self._attributes.target.namespace is None and 'no such key "namespace"' in str(error)
            return UNKNOWN_NAMESPACE if lacks_namespace else error

    def _unknown_input(self, expression: Expression) -> Unchecked | None:
        if self._review.request.origin != "admission" and not expression.reads.isdisjoint(_ADMISSION_ONLY):
            return Unchecked("it reads request.userInfo or request.options, which only admission knows")
        if self._attributes.target.namespace is None and Read("request", "namespace") in expression.reads:
            return UNKNOWN_NAMESPACE
        for name in expression.facts:
            if name not in (known := self._review.known_facts):
                hint = did_you_mean(name, known) or ": it has no such fact, or the cluster's state is missing"
                return Unchecked(f"facts.{name} is not known for this object{hint}")
        return None

    @lazy
    def _facts(self) -> dict[str, Any]:
        names = [read.field for read in self._policy.compiled.reads if read.variable == "facts"]
        known = self._review.known_facts if names else {}
        # By way of JSON, since CEL takes no tuple.
        facts: dict[str, Any] = msgspec.json.decode(msgspec.json.encode({n: known[n] for n in names if n in known}))
        return facts

    @lazy
    def _scope(self) -> Scope:
        request, attributes, uses = self._review.request, self._attributes, self._policy.compiled.uses
        old = request.old_object if attributes.operation == request.operation else request.object
        values = {
            "object": object_value(request.object, attributes) if uses("object") else None,
            "oldObject": object_value(old, attributes) if uses("oldObject") else None,
            "request": request_value(attributes) if uses("request") else None,
            "facts": self._facts,
        }
        return Scope(values, Meter(self._policy.clock, LOOP_SECONDS))

    def _message(self, check: Check) -> str:
        wording = check.message_expression
        if wording is None or self._unknown_input(wording):
            return check.message
        return self._scope.message(wording.program) or check.message

    def _failure(self, check: Check, error: Exception) -> Outcome:
        reason = f"{check.label} could not be evaluated: {str(error)[:120]}"
        if self._policy.spec.failure_policy == "Ignore":
            return Unchecked(reason)
        remedy = "; set that field, or guard it with has() in the policy" if "no such key" in reason else ""
        return self._problem(check, reason + remedy)

    def _problem(self, check: Check, message: str) -> Problem:
        compiled = self._policy.compiled
        if not compiled.uses("facts"):
            return Problem("", message, warn_only=self._warn_only)
        stale = bool(self._review.state.stale) and any(one.expression.facts for one in (check, *compiled.conditions))
        if stale:
            message += " (not refused: usher's view of the cluster is out of date)"
        body = {key: value for key, value in self._review.document.items() if key not in ("metadata", "status")}
        value = (check.expression.program.text, body, self._facts)
        return Problem("", message, value, warn_only=self._warn_only or stale)
