"""Runs the rules over one request and collects what they find, before any of it is weighed."""

from collections.abc import Iterable
from typing import Any

from policies.engine.config import Config
from policies.engine.decision import Crash, Decision
from policies.engine.decoding import Mistyped, TooManyValuesError, decode, exceeds
from policies.engine.findings import Problem, Unchecked, overlap
from policies.engine.object_rules import (
    COUNTED_FROM_BYTES,
    FIELD_TYPE,
    MOST_VALUES,
    TOO_DEEP,
    TOO_LARGE,
    TOO_MANY_VALUES,
    wrong_type,
)
from policies.engine.plans import Group, Plan
from policies.engine.request import Request
from policies.engine.review import Review
from policies.engine.rules import Rule
from policies.engine.state import State

Found = list[tuple[Rule, Problem]]

# How the reason starts for a rule that went unchecked for want of complete state.
NEEDS_STATE = "needs the cluster's"
# With more wrong types than this, what other rules say is noise, and sifting it would be quadratic.
_MOST_MISTYPED = 100


def open_review(
    plan: Plan, request: Request, state: State, config: Config, earlier: tuple[Review[Any], ...] = ()
) -> tuple[Review[Any], list[Mistyped]] | None:
    """The review of a request under one policy, unless the policy does not apply. May raise TooManyValuesError."""
    policy = plan.policy
    text = request.object or request.old_object or b"{}"
    obj, mistyped = decode(text, policy.view, MOST_VALUES)
    old = decode(request.old_object, policy.view)[0] if request.old_object and request.object else None
    review = policy.review(request, obj, old, state, config, earlier)
    if not review.applies():
        return None
    if len(text) > COUNTED_FROM_BYTES and exceeds(obj, MOST_VALUES):
        raise TooManyValuesError
    return review, mistyped


def inspect(request: Request, plans: Iterable[Plan], state: State, config: Config, decision: Decision) -> Found:
    """Return the problems, and note in `decision` the reviews, the crashes and what went unchecked."""
    found: Found = []
    for plan in plans:
        try:
            opened = open_review(plan, request, state, config, decision.reviews)
        except TooManyValuesError:
            decision.oversized = True
            # A DELETE is how such an object is got rid of.
            return [] if request.operation == "DELETE" else [(TOO_LARGE, TOO_MANY_VALUES)]
        except Exception as error:
            decision.crashes.append(Crash(plan.policy.review.__name__, error))
            continue
        if opened is None:
            continue
        review, mistyped = opened
        decision.reviews += (review,)
        if request.too_deep:
            decision.oversized = True
            return [(TOO_LARGE, TOO_DEEP)]
        if plan.limits and (past_limits := run(plan.limits, review, decision)):
            decision.oversized = True
            return found + past_limits
        problems = run(plan.rules, review, decision)
        # A policy for any kind reads no typed field, and neither a DELETE nor a status write can mend one.
        if mistyped and plan.kind and request.object and not request.subresource:
            problems = [*((FIELD_TYPE, wrong_type(bad)) for bad in mistyped), *_apart_from(mistyped, problems)]
        found += problems
    return found


def run(groups: Iterable[Group], review: Review[Any], decision: Decision) -> Found:
    found: Found = []
    complete = review.state.complete
    for when, rules in groups:
        try:
            if when and not when(review):
                continue
        except Exception as error:
            decision.crashes.append(Crash(rules[0].id, error))
            continue
        for rule in rules:
            if rule.needs and not rule.needs <= complete:
                missing = ", ".join(sorted(kind.name for kind in rule.needs - complete))
                decision.unchecked.append((rule.id, f"{NEEDS_STATE} {missing} objects"))
                continue
            try:
                for problem in rule.check(review):
                    if isinstance(problem, Unchecked):
                        decision.unchecked.append((rule.id, problem.reason))
                    else:
                        found.append((rule, problem))
            except Exception as error:
                decision.crashes.append(Crash(rule.id, error))
    return found


def _apart_from(mistyped: list[Mistyped], found: Found) -> Found:
    """A mistyped value reads as absent, so what a rule says of it or of what holds it would mislead."""
    if len(mistyped) > _MOST_MISTYPED:
        return []
    return [
        (rule, problem) for rule, problem in found if not any(overlap(problem.field, bad.field) for bad in mistyped)
    ]
