"""One run of a policy on one request.

It follows k8s.io/apiserver/pkg/admission/plugin/policy/validating/validator.go, and adds one thing: what usher does
not know, or only assumes, leads to "not checked" and never to a denial.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import msgspec

from policies.custom.admission.bindings import BindingError, Run
from policies.custom.admission.expressions import Check, Expression
from policies.custom.admission.facts import worth_reading
from policies.custom.admission.inputs import request_value
from policies.custom.admission.manifests import absent_until_admission, as_admitted, is_filled_in_later
from policies.custom.admission.matching import Attributes, LabelUnknown
from policies.custom.admission.namespaces import Namespace, NamespaceUnknown, find_namespace, namespace_ref
from policies.custom.admission.parameters import Parameter
from policies.custom.cel.errors import EvaluationError, LimitError, MissingKeyError, UnsupportedError
from policies.custom.cel.runtime import Scope
from policies.custom.cel.source import Read
from policies.custom.unknowns import PARTIAL_OBJECT, is_partial, placeholder_read_by
from policies.custom.values import fit_for_cel
from policies.engine import Problem, Ref, Unchecked, lazy
from policies.engine.assumptions import placeholder_doubt
from policies.engine.findings import Ratcheting
from policies.engine.phrasing import effect_as_json
from policies.engine.text import did_you_mean
from policies.engine.views import Json

if TYPE_CHECKING:
    from policies.custom.admission.review import UserPolicyReview

Outcome = Problem | Unchecked

_ADMISSION_ONLY = frozenset(Read("request", field) for field in ("userInfo", "options", ""))
# These are not part of the object, so a failure that reads them cannot have been stored with it.
_ABOUT_THE_WRITE = _ADMISSION_ONLY | {Read("request", "operation"), Read("request", "dryRun")}
_ABOUT_THE_NAME = frozenset(Read("request", field) for field in ("name", "namespace"))
# The words with which an expression asks whether a field is there.
_PRESENCE_TESTS = frozenset(("has", "?", "in"))
_LONGEST_ANNOTATION = 10 * 1024
_NO_CHECK = ""
_NEEDS_AUTHORIZER = Unchecked("the verdict depends on authorizer, which only the API server can ask")


class Evaluation:
    def __init__(self, review: "UserPolicyReview", attributes: Attributes, run: Run) -> None:
        self._review = review
        self._compiled = review.policy.compiled
        self._attributes = attributes
        self._run = run
        self._parameter = run.parameter if isinstance(run.parameter, Parameter) else None
        self._scopes: dict[tuple[bool, bool], Scope] = {}
        # The keys and values of the audit annotations, once `outcomes` has run.
        self.annotations: list[tuple[str, str]] = []

    def outcomes(self) -> Iterator[tuple[object, Outcome]]:
        """Each with what identifies it: the check and the parameter."""
        doubt = self._run.doubt
        if doubt and not isinstance(doubt, NamespaceUnknown | LabelUnknown):
            yield _NO_CHECK, doubt
            return
        for label, outcome in self._outcomes():
            # Whether the policy applies does not matter to an object that passes it.
            yield (label, self._parameter and self._parameter.id), doubt or outcome

    def _outcomes(self) -> Iterator[tuple[str, Outcome]]:
        if isinstance(self._run.parameter, BindingError):
            yield _NO_CHECK, self._binding_failure(self._run.parameter)
            return
        conditions = [(check, self._value_of(check)) for check in self._compiled.conditions]
        if any(result is False for _, result in conditions):
            return
        # Where only the authorizer could exempt a request, one that passes the validations needs no exemption.
        may_be_exempt = any(result is _NEEDS_AUTHORIZER for _, result in conditions)
        undecided = [pair for pair in conditions if pair[1] is not True and pair[1] is not _NEEDS_AUTHORIZER]
        if undecided:
            # A condition that is unknown may be false, and then an error in another would not count.
            check, result = min(undecided, key=lambda pair: not isinstance(pair[1], Unchecked))
            yield check.label, self._outcome(check, _NEEDS_AUTHORIZER if may_be_exempt else result)
            return
        for check in self._compiled.validations:
            result = self._value_of(check)
            if result is not True:
                yield check.label, self._outcome(check, _NEEDS_AUTHORIZER if may_be_exempt else result)
        if may_be_exempt:
            return
        for key, check in self._compiled.annotations.items():
            result = self._value_of(check)
            if isinstance(result, EvaluationError):
                yield check.label, self._outcome(check, result)
            elif isinstance(result, str) and result.strip() and not self._run.doubt:
                self.annotations.append((key, result.strip()[:_LONGEST_ANNOTATION]))

    def _value_of(self, check: Check) -> object:
        """The result of the expression, or else an Unchecked or an EvaluationError."""
        if unknown := self._unknown_input(check.expression):
            return unknown
        try:
            return self._scope_for(check.expression).evaluate(check.expression.program)
        except UnsupportedError as error:
            return Unchecked(f"{check.label} could not be evaluated: {error}")
        except EvaluationError as error:
            # Every call on `authorizer` fails, and CEL ignores that where the rest of the expression decides.
            if check.expression.uses("authorizer"):
                return _NEEDS_AUTHORIZER
            # At admission a limit is a failure, or padding an object would get it past any policy.
            if isinstance(error, LimitError) and self._review.request.origin != "admission":
                return Unchecked(f"{check.label} could not be evaluated: {error}")
            if isinstance(error, MissingKeyError) and is_filled_in_later(error.key, self._review.request):
                return _left_to_the_server(error.key)
            return error

    def _unknown_input(self, expression: Expression) -> Unchecked | None:
        review, attributes = self._review, self._attributes
        request = review.request
        if request.origin != "admission" and not expression.reads.isdisjoint(_ADMISSION_ONLY):
            return Unchecked("it reads request.userInfo or request.options, which only admission knows")
        if attributes.target.namespace is None and expression.reads_namespace:
            return attributes.namespace_doubt
        if is_partial(review) or (expression.uses("oldObject") and not request.old_is_whole):
            return PARTIAL_OBJECT
        if expression.uses("namespaceObject") and isinstance(self._namespace, Unchecked):
            return attributes.namespace_doubt or self._namespace
        if expression.uses("params") and isinstance(self._run.parameter, Unchecked):
            return self._run.parameter
        if expression.uses("params") and self._parameter and not self._parameter.stored.whole:
            return Unchecked(f"the snapshot holds only a part of {self._parameter.id}; give it with --policy")
        return self._unknown_prediction(expression)

    def _unknown_prediction(self, expression: Expression) -> Unchecked | None:
        review = self._review
        for name in expression.facts:
            if name not in review.known_facts:
                hint = did_you_mean(name, review.known_facts) or ": it has no such fact, or the state is missing"
                return Unchecked(f"facts.{name} is not known for this object{hint}")
        if not expression.uses("effects"):
            return None
        if review.request.origin == "audit":
            return Unchecked("it reads effects, which only a write has")
        gaps = review.effect_gaps
        return Unchecked(f"the effects are not all known: {gaps[0].reason}") if gaps else None

    @lazy
    def _namespace(self) -> Namespace | NamespaceUnknown | None:
        name = self._attributes.target.namespace
        return find_namespace(self._review.state, name) if name else None

    @lazy
    def _values(self) -> dict[str, Any]:
        request, attributes, uses = self._review.request, self._attributes, self._compiled.uses
        objects, old = self._review.objects, None
        if uses("oldObject"):
            # The audit's UPDATE writes the stored object again.
            old = objects.old if attributes.operation == request.operation else objects.new
        parameter = self._parameter if uses("params") else None
        namespace = self._namespace if uses("namespaceObject") else None
        return {
            "object": objects.new if uses("object") else None,
            "oldObject": old,
            "request": request_value(attributes) if uses("request") else None,
            "params": fit_for_cel(as_admitted(parameter.stored.document, parameter.id.group)) if parameter else None,
            "namespaceObject": fit_for_cel(namespace.as_stored()) if isinstance(namespace, Namespace) else None,
            "authorizer": None,
        }

    def _scope_for(self, expression: Expression) -> Scope:
        """Facts and effects are costly, so they are worked out only when an expression that reads them is due."""
        wanted = with_facts, with_effects = expression.uses("facts"), expression.uses("effects")
        if wanted not in self._scopes:
            facts = self._facts(self._compiled.facts) if with_facts else None
            effects = [effect_as_json(effect) for effect in self._review.effects] if with_effects else None
            self._scopes[wanted] = Scope(self._values | {"facts": facts, "effects": effects}, self._review.meter)
        return self._scopes[wanted]

    def _facts(self, names: list[str]) -> object:
        known = self._review.known_facts if names else {}
        # By way of JSON, since CEL takes no tuple.
        return msgspec.json.decode(msgspec.json.encode({name: known[name] for name in names if name in known}))

    def _outcome(self, check: Check, result: object) -> Outcome:
        """For a result that is not a pass."""
        if result is _NEEDS_AUTHORIZER and self._review.request.origin == "admission":
            # Nothing else would tell anyone that the policy lets this write through.
            message = f"not enforced, because only the API server can ask authorizer: {check.message or check.label}"
            return Problem("", message, check.label, warn_only=True)
        if isinstance(result, Unchecked):
            return result
        deciding = [check.expression, *(condition.expression for condition in self._compiled.conditions)]
        for expression in deciding:
            if assumption := self._assumption_in(expression):
                return assumption
        if not isinstance(result, EvaluationError):
            return self._problem(check, self._message(check), deciding)
        reason = f"{check.label} could not be evaluated: {result}"
        if self._review.policy.spec.failure_policy == "Ignore":
            return Unchecked(reason)
        if isinstance(result, MissingKeyError):
            reason += "; set that field, or guard it with has() in the policy"
        elif isinstance(result, LimitError):
            reason += "; that is usher's limit, so shorten the lists that it reads, or give the object an exception"
        return self._problem(check, reason, deciding)

    def _assumption_in(self, expression: Expression) -> Unchecked | None:
        request = self._review.request
        if expression.reads_namespace and self._attributes.namespace_doubt:
            return self._attributes.namespace_doubt
        if request.origin != "check":
            return None
        words = expression.program.words
        if expression.uses("object") and not words.isdisjoint(_PRESENCE_TESTS):
            field = absent_until_admission(words, self._review.objects.new or {}, request) if request.object else None
            if field:
                return _left_to_the_server(field)
        placeholders = (placeholder_read_by(words, request, text) for text in self._texts_read_by(expression))
        return next(filter(None, placeholders), None) or self._deployer_behind_predictions(expression)

    def _texts_read_by(self, expression: Expression) -> Iterator[Json | None]:
        request = self._review.request
        if expression.uses("object") or not expression.reads.isdisjoint(_ABOUT_THE_NAME):
            yield request.object
        if expression.uses("oldObject"):
            yield request.old_object
        if self._parameter and expression.uses("params"):
            yield msgspec.json.encode(self._parameter.stored.document)
        if expression.uses("namespaceObject") and isinstance(self._namespace, Namespace):
            yield msgspec.json.encode(self._namespace)

    def _deployer_behind_predictions(self, expression: Expression) -> Unchecked | None:
        review = self._review
        # An effect's own doubt is more exact: it covers placeholders in other objects, and leaves out those whose
        # values the stored object shows.
        effects = review.effects if expression.uses("effects") else ()
        doubts = [effect.doubt for effect in effects if effect.awaits_deployer]
        if expression.uses("facts") or (expression.uses("effects") and not effects):
            doubts.append(placeholder_doubt(review.request))
        return next((Unchecked(doubt) for doubt in doubts if doubt), None)

    def _message(self, check: Check) -> str:
        wording = check.message_expression
        if wording is None or self._unknown_input(wording):
            return check.message
        return self._scope_for(wording).message(wording.program) or check.message

    def _binding_failure(self, error: BindingError) -> Outcome:
        if self._review.policy.spec.failure_policy == "Ignore":
            return Unchecked(error.reason)
        warn_only = self._only_warns or not error.is_certain
        return Problem("", error.reason, error.reason, self._rests_on([]), warn_only, ratchets="never")

    @property
    def _only_warns(self) -> bool:
        """Where no binding at all denies, the rule's default says so, and the configuration can change that."""
        return self._review.policy.denies and not self._run.denies

    def _problem(self, check: Check, message: str, deciding: list[Expression]) -> Problem:
        predicts = any(expression.uses("facts") or expression.uses("effects") for expression in deciding)
        stale = predicts and bool(self._review.state.stale)
        if stale:
            message += " (not refused: usher's view of the cluster is out of date)"
        fault = (check.expression.program.text, self._parameter and self._parameter.id)
        value = (fault, self._facts(check.expression.facts))
        ratchets = self._ratcheting(check.expression)
        return Problem("", message, value, self._rests_on(deciding), self._only_warns or stale, ratchets)

    def _ratcheting(self, expression: Expression) -> Ratcheting:
        """The API server forgives nothing. Facts change with the cluster, so a policy that reads them is milder."""
        judges_the_write = expression.uses("oldObject") or expression.uses("effects")
        if judges_the_write or not expression.reads.isdisjoint(_ABOUT_THE_WRITE):
            return "never"
        if self._compiled.uses("facts") and self._review.changes_only_metadata:
            return "always"
        # An expression over the object fails alike for one violation and for two, so a repair could hide a new one.
        return "in-a-repair" if expression.uses("facts") and not expression.uses("object") else "never"

    def _rests_on(self, deciding: list[Expression]) -> tuple[Ref, ...]:
        review, refs = self._review, []
        if review.request.origin != "admission":
            return ()
        name = self._attributes.target.namespace
        if name and (self._run.selects_by_namespace or any(each.uses("namespaceObject") for each in deciding)):
            refs.append(namespace_ref(name))
        refs += review.sources_of_facts({fact for expression in deciding for fact in expression.facts})
        if any(expression.uses("effects") for expression in deciding):
            refs += review.subjects_of_effects()
        return tuple(worth_reading(refs, review.state))


def _left_to_the_server(field: str) -> Unchecked:
    return Unchecked(f"it reads {field}, which the manifest leaves for the API server to fill in")
