"""One user's policy on one request, with all its bindings."""

from collections.abc import Callable, Iterator, Sequence
from hashlib import sha256
from typing import NamedTuple

from policies.custom.admission.bindings import runs_for
from policies.custom.admission.documents import BindingSpec, PolicySpec
from policies.custom.admission.evaluation import Evaluation, Outcome
from policies.custom.admission.expressions import CompiledPolicy
from policies.custom.admission.inputs import ObjectValues
from policies.custom.admission.matching import Attributes, reads_namespaces
from policies.custom.admission.parameters import ParameterSource
from policies.custom.admission.target import target_of
from policies.custom.cel.runtime import Meter
from policies.engine import Object, Ref, Review, Unchecked, lazy
from policies.engine.views import Document

# The CPU time that the loops of policies may take in one review. Every other review waits meanwhile.
LOOP_SECONDS = 0.25
# What a policy still gets when earlier ones have used that up, so that their cost does not make it deny.
_LEAST_LOOP_SECONDS = 0.005
# The API server drops an audit annotation with a longer key.
_LONGEST_KEY = 63


class UserPolicy(NamedTuple):
    name: str
    spec: PolicySpec
    compiled: CompiledPolicy
    bindings: Sequence[BindingSpec]
    parameters: ParameterSource | None
    clock: Callable[[], float]

    @property
    def denies(self) -> bool:
        return not self.bindings or any("Deny" in binding.validation_actions for binding in self.bindings)

    @property
    def reads_namespaces(self) -> bool:
        matches = (self.spec.match_constraints, *(binding.match_resources for binding in self.bindings))
        return self.compiled.uses("namespaceObject") or any(map(reads_namespaces, matches))


class UserPolicyReview(Review[Object]):
    """Each policy has a subclass that sets `policy`."""

    policy: UserPolicy

    @lazy
    def _evaluations(self) -> list[list[Evaluation]]:
        """One list for each operation. The audit tries two, because it cannot know how an object came to be."""
        operations = ("CREATE", "UPDATE") if self.request.origin == "audit" else (self.request.operation,)
        labels = [view.metadata.labels for view in (self.obj, self.old) if view is not None]
        policy, evaluations = self.policy, []
        for operation in operations:
            attributes = Attributes(self.request, operation, target_of(self.request), labels, self.state)
            runs = runs_for(policy.spec, policy.bindings, policy.parameters, attributes)
            evaluations.append([Evaluation(self, attributes, run) for run in runs])
        return evaluations

    def applies(self) -> bool:
        return any(self._evaluations)

    def outcomes(self) -> Iterator[Outcome]:
        if not all(self._evaluations):
            yield Unchecked("it judges only a CREATE or only an UPDATE, and a stored object is neither")
            return
        first, *others = ([pair for each in runs for pair in each.outcomes()] for runs in self._evaluations)
        # The audit reports faults of the object itself: it could be neither created nor written again as it is.
        rewritten = dict(others[0]) if others else None
        reasons_given = set()
        for check, outcome in first:
            if rewritten is not None and check not in rewritten:
                continue
            if rewritten is not None and isinstance(rewritten[check], Unchecked):
                outcome = rewritten[check]
            if not isinstance(outcome, Unchecked):
                yield outcome
            elif outcome not in reasons_given:
                reasons_given.add(outcome)
                yield outcome

    def audit_annotations(self) -> dict[str, str]:
        """Different values from several bindings or parameters are joined, as the API server joins them."""
        values: dict[str, dict[str, None]] = {}
        for evaluation in self._evaluations[0]:
            for key, value in evaluation.annotations:
                values.setdefault(_annotation_key(self.policy.name, key), {})[value] = None
        return {key: ", ".join(distinct) for key, distinct in values.items()}

    @lazy
    def meter(self) -> Meter:
        """At admission all policies share the time for loops."""
        sharing = self._earlier if self.request.budget.is_limited else ()
        spent = sum(review.meter.spent for review in sharing if isinstance(review, UserPolicyReview))
        return Meter(self.policy.clock, max(LOOP_SECONDS - spent, _LEAST_LOOP_SECONDS))

    @lazy
    def objects(self) -> ObjectValues:
        """All policies on a request share these, because decoding an object costs more than most of them do."""
        shared = (review.objects for review in self._earlier if isinstance(review, UserPolicyReview))
        return next(shared, None) or ObjectValues(self.request)

    @lazy
    def changes_only_metadata(self) -> bool:
        return self.old_document is not None and _body(self.old_document) == _body(self.document)

    def sources_of_facts(self, names: set[str]) -> Iterator[Ref]:
        for review in self._earlier if names else ():
            if not names.isdisjoint(review.fact_names or review.facts()):
                yield from review.facts_rest_on()

    def subjects_of_effects(self) -> Iterator[Ref]:
        kinds = {(kind.group, kind.name): kind for kind in self.state.tables}
        for subject in (effect.subject for effect in self.effects):
            if subject != self.request.id and (subject.group, subject.kind) in kinds:
                yield Ref(kinds[subject.group, subject.kind], subject.key)


def _body(document: Document) -> Document:
    return {key: value for key, value in document.items() if key not in ("metadata", "status")}


def _annotation_key(policy: str, key: str) -> str:
    """The API server puts the webhook's name and a slash before it, so the policy's name goes into the key itself."""
    whole = f"{policy}.{key}"
    if len(whole) <= _LONGEST_KEY:
        return whole
    digest = sha256(whole.encode()).hexdigest()[:8]
    return f"{digest}-{whole[len(digest) + 1 - _LONGEST_KEY :]}"
