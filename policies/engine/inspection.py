"""Runs the rules over one request and collects what they find. `grading.py` then decides what is denied."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from msgspec import Struct

from policies.engine.budget import OverBudgetError
from policies.engine.decision import Crash
from policies.engine.decoding import Mistyped, TooManyValuesError, decode, exceeds
from policies.engine.dispatch import Checklist, Group
from policies.engine.findings import Unchecked, overlap
from policies.engine.kinds import Kind, Ref
from policies.engine.object_rules import (
    COUNTED_FROM_BYTES,
    FIELD_TYPE,
    LOSES_EVERYTHING,
    MOST_VALUES,
    TOO_DEEP,
    TOO_LARGE,
    TOO_MANY_VALUES,
    wrong_type,
)
from policies.engine.predictions import Effect
from policies.engine.request import Request
from policies.engine.review import Review
from policies.engine.rules import Found
from policies.engine.settings import Config
from policies.engine.state import State

# How the reason starts for a rule that went unchecked for want of complete state.
NEEDS_STATE = "needs the cluster's"
OVER_BUDGET = "it would take too long at admission; the command line has no such limit"
# With more wrong types than this, what other rules say is noise, and sifting it would be quadratic.
_MOST_MISTYPED = 100
# Reporting a problem takes about 20 microseconds in all, and one object can hold tens of thousands.
_MOST_PROBLEMS_AT_ADMISSION = 1000


def missing_state(kinds: Iterable[Kind]) -> str:
    return f"{NEEDS_STATE} {', '.join(sorted(kind.name for kind in kinds))} objects"


class Inspection(Struct):
    """One pass of the rules over one request."""

    request: Request
    state: State
    config: Config
    find_effects: Callable[[], Sequence[Effect | Unchecked]] | None = None

    # One for each policy that applies.
    reviews: tuple[Review[Any], ...] = ()
    unchecked: list[tuple[str, str]] = []
    # The objects for want of which rules went unchecked.
    missing: list[Ref] = []
    crashes: list[Crash] = []
    oversized: bool = False
    # Ids of the rules that were stopped before they had reported everything.
    unfinished: list[str] = []

    def open(self, checklist: Checklist) -> tuple[Review[Any], list[Mistyped]] | None:
        """The review under one policy, unless the policy does not apply. May raise TooManyValuesError."""
        policy, request = checklist.policy, self.request
        text = request.object or request.old_object or b"{}"
        obj, mistyped = decode(text, policy.view, MOST_VALUES)
        old = decode(request.old_object, policy.view)[0] if request.old_object and request.object else None
        review = policy.review(request, obj, old, self.state, self.config, self.reviews)
        if not review.applies():
            return None
        if len(text) > COUNTED_FROM_BYTES and exceeds(obj, MOST_VALUES):
            raise TooManyValuesError
        review.find_effects = self.find_effects
        return review, mistyped

    def inspect(self, checklists: Iterable[Checklist]) -> Found:
        request = self.request
        found: Found = []
        for checklist in checklists:
            try:
                opened = self.open(checklist)
            except TooManyValuesError:
                self.oversized = True
                # A DELETE is how such an object is got rid of.
                return [] if request.operation == "DELETE" else [(TOO_LARGE, TOO_MANY_VALUES)]
            except Exception as error:
                self.crashes.append(Crash(checklist.policy.review.__name__, error))
                continue
            if opened is None:
                continue
            review, mistyped = opened
            self.reviews += (review,)
            if request.too_deep:
                self.oversized = True
                return [(TOO_LARGE, TOO_DEEP)]
            if checklist.limits and (past_limits := self.run(checklist.limits, review)):
                self.oversized = True
                return found + past_limits
            problems = self.run(checklist.rules, review)
            # A policy for any kind reads no typed field, and neither a DELETE nor a status write can mend one.
            if mistyped and checklist.kind and request.object and not request.subresource:
                problems = [*((FIELD_TYPE, wrong_type(bad)) for bad in mistyped), *_apart_from(mistyped, problems)]
            found += problems
        return found

    def run(self, groups: Iterable[Group], review: Review[Any]) -> Found:
        found: Found = []
        state = self.state
        for when, rules in groups:
            if when and not self._holds(when, review, rules[0].id):
                continue
            for rule in rules:
                if rule.needs and not state.is_complete(*rule.needs):
                    self.unchecked.append((rule.id, missing_state(state.incomplete(*rule.needs))))
                    continue
                try:
                    reported = 0
                    for problem in rule.check(review):
                        if isinstance(problem, Unchecked):
                            self.unchecked.append((rule.id, problem.reason))
                            self.missing += problem.missing
                            continue
                        found.append((rule, problem))
                        reported += 1
                        if reported >= _MOST_PROBLEMS_AT_ADMISSION and self.request.budget.is_limited:
                            raise OverBudgetError
                except Exception as error:
                    self._stopped(rule.id, error)
        return found

    def may_lose_everything(self) -> bool:
        return any(
            self._holds(type(review).may_lose_everything, review, LOSES_EVERYTHING.id) for review in self.reviews
        )

    def audit_annotations(self) -> dict[str, str]:
        annotations: dict[str, str] = {}
        for review in self.reviews:
            annotations |= review.audit_annotations()
        return annotations

    def _holds(self, when: Callable[[Any], object], review: Review[Any], rule_id: str) -> bool:
        try:
            return bool(when(review))
        except Exception as error:
            self._stopped(rule_id, error)
            return False

    def _stopped(self, rule_id: str, error: Exception) -> None:
        if isinstance(error, OverBudgetError):
            self.unchecked.append((rule_id, OVER_BUDGET))
            self.unfinished.append(rule_id)
        else:
            self.crashes.append(Crash(rule_id, error))


def _apart_from(mistyped: list[Mistyped], found: Found) -> Found:
    """A mistyped value reads as absent, so what a rule says of it or of what holds it would mislead."""
    if len(mistyped) > _MOST_MISTYPED:
        return []
    return [
        (rule, problem) for rule, problem in found if not any(overlap(problem.field, bad.field) for bad in mistyped)
    ]
