"""The two rules against a change that does too much."""

from collections.abc import Iterator, Sequence
from typing import get_args

from policies.engine.change import Write
from policies.engine.findings import Problem
from policies.engine.forecasting import Forecast, Outcome
from policies.engine.kinds import ObjectId, Ref
from policies.engine.object_rules import LOSES_EVERYTHING, TOO_WIDE
from policies.engine.overrides import OVERRIDE
from policies.engine.phrasing import describe_effect
from policies.engine.predictions import CLUSTERS, Effect
from policies.engine.predictor import Predictor
from policies.engine.request import Operation
from policies.engine.rules import Found, Rule
from policies.engine.text import counted

# They carry out deletions that somebody has already been allowed: of a namespace, or of an owner.
_KUBERNETES_ITSELF = (
    "system:kube-controller-manager",
    "system:serviceaccount:kube-system:generic-garbage-collector",
    "system:serviceaccount:kube-system:namespace-controller",
)


def too_wide(forecast: Forecast, write: Write, unchecked: list[tuple[str, str]]) -> Found:
    found: Found = []
    limits = forecast.change.config.guard.limits
    for outcome in _guarding(forecast, write, list(limits)):
        key, limit = limits[outcome.predictor.about]
        unchecked += ((TOO_WIDE.id, gap) for gap in outcome.gaps)
        past = [effect for effect in _blamed_on(write, outcome, forecast) if len(effect.lost) > limit]
        past = _apart_from_awaiting_deployer(past, TOO_WIDE, unchecked)
        if past:
            found.append((TOO_WIDE, _too_wide(past, key, limit, write, outcome.predictor, forecast)))
    return found


def _too_wide(
    past: Sequence[Effect], key: str, limit: int, write: Write, predictor: Predictor, forecast: Forecast
) -> Problem:
    def may_deny(effect: Effect) -> bool:
        return _surely_lost(effect) > limit and not _is_a_tenants_placement(effect.subject, write, predictor)

    worst = max(past, key=lambda effect: (may_deny(effect), len(effect.lost)))
    message = f"{_described(worst, past, write)}. That is more than guard.{key} allows ({limit}); {_advice(write)}"
    if write.request.origin == "check" and write.kind not in predictor.guarded:
        message += ". usher's webhook is not sent this write, so only the command line stops it"
    is_guess = _rests_on_an_assumed_namespace(worst, forecast)
    if is_guess:
        message += " (not refused: a namespace is only assumed; give it with --namespace)"
    is_stale = not forecast.change.state.stale.isdisjoint(predictor.needs)
    only_warns = is_stale or is_guess or not may_deny(worst)
    return Problem("", message, key, _subject_ref(worst, write, forecast), only_warns)


def _is_a_tenants_placement(subject: ObjectId, write: Write, predictor: Predictor) -> bool:
    """Anyone can make a placement in their own namespace, so at admission it must not block a write elsewhere."""
    is_placement = any((kind.group, kind.name) == (subject.group, subject.kind) for kind in predictor.guarded)
    return is_placement and write.request.origin == "admission" and subject.namespace not in ("", write.id.namespace)


def loses_everything(forecast: Forecast, write: Write, unchecked: list[tuple[str, str]]) -> Found:
    found: Found = []
    for outcome in _guarding(forecast, write, [CLUSTERS]):
        emptied = [
            effect
            for effect in _blamed_on(write, outcome, forecast, operations=["UPDATE"])
            if effect.empties and not _is_deleted(effect.subject, forecast)
        ]
        emptied = _apart_from_awaiting_deployer(emptied, LOSES_EVERYTHING, unchecked)
        if emptied:
            worst = max(emptied, key=lambda effect: (not effect.doubt, len(effect.lost)))
            advice = "if that is not meant, usher explain gives each cluster's reason"
            message = f"{_described(worst, emptied, write)}. It would run nowhere; {advice}"
            is_guess = _rests_on_an_assumed_namespace(worst, forecast)
            found.append((LOSES_EVERYTHING, Problem("", message, warn_only=bool(worst.doubt) or is_guess)))
    return found


def _apart_from_awaiting_deployer(
    effects: Sequence[Effect], rule: Rule, unchecked: list[tuple[str, str]]
) -> list[Effect]:
    """A deployer still fills in placeholders and applies patches, so a loss that may stem from those is not checked."""
    doubts = {effect.doubt for effect in effects if effect.awaits_deployer}
    unchecked += ((rule.id, doubt) for doubt in sorted(doubts))
    return [effect for effect in effects if not effect.awaits_deployer]


def _advice(write: Write) -> str:
    annotation = f'{OVERRIDE}: "{TOO_WIDE.id}"'
    if write.request.operation == "DELETE":
        return f"if that is meant, annotate the object in the cluster with {annotation} before you delete it"
    return f"make the change in smaller steps, or annotate the object with {annotation}"


def _rests_on_an_assumed_namespace(effect: Effect, forecast: Forecast) -> bool:
    """If the deployer puts a cause in another namespace, it is another object, and the loss may not happen."""
    return any(forecast.writes[cause].request.namespace_assumed for cause in effect.causes if cause in forecast.writes)


def _guarding(forecast: Forecast, write: Write, about: Sequence[str]) -> list[Outcome]:
    request = write.request
    predictors = [
        predictor
        for predictor in forecast.predictors
        if predictor.about in about and predictor.is_moved_by(write) and not predictor.is_by_upstream(request)
    ]
    if not predictors or _finishes_a_deletion(write, forecast):
        return []
    return [outcome for outcome in forecast.outcomes(about) if outcome.predictor in predictors]


def _finishes_a_deletion(write: Write, forecast: Forecast) -> bool:
    metadata = (write.old or {}).get("metadata")
    return (
        write.request.user.username in _KUBERNETES_ITSELF
        or (isinstance(metadata, dict) and bool(metadata.get("deletionTimestamp")))
        or (write.id.group, write.id.kind) == ("", "Namespace")
        or _is_deleted(ObjectId("", "Namespace", "", write.id.namespace), forecast)
    )


def _is_deleted(identity: ObjectId, forecast: Forecast) -> bool:
    return identity in forecast.writes and forecast.writes[identity].request.operation == "DELETE"


def _blamed_on(
    write: Write, outcome: Outcome, forecast: Forecast, operations: Sequence[Operation] = get_args(Operation)
) -> Iterator[Effect]:
    """Each loss is reported once, however many writes bring it about: on its subject, or else on its first cause.

    Only writes with one of these `operations` count as causes.
    """

    def counts(cause: ObjectId) -> bool:
        return cause in forecast.writes and forecast.writes[cause].request.operation in operations

    for effect in outcome.by_cause.get(write.id, ()):
        if effect.when == "now" and effect.lost and not effect.latest.only_follows:
            # An effect can have thousands of causes, but a subject causes few effects.
            is_own_cause = any(each is effect for each in outcome.by_cause.get(effect.subject, ()))
            causes = [effect.subject] if is_own_cause and counts(effect.subject) else effect.causes
            if write.id == next(filter(counts, causes), None):
                yield effect


def _surely_lost(effect: Effect) -> int:
    return effect.latest.surely_lost if effect.doubt else len(effect.lost)


def _described(worst: Effect, effects: Sequence[Effect], write: Write) -> str:
    subject = "" if worst.subject == write.id else f"{worst.subject}: "
    others = {effect.subject for effect in effects} - {worst.subject}
    likewise = f" (likewise {counted(len(others), 'other object')})" if others else ""
    return f"{subject}{describe_effect(worst, write.request.verbose)}{likewise}"


def _subject_ref(effect: Effect, write: Write, forecast: Forecast) -> tuple[Ref, ...]:
    """The server reads a cached subject live before it refuses for its sake."""
    subject = effect.subject
    kinds = (kind for kind in forecast.change.state.tables if (kind.group, kind.name) == (subject.group, subject.kind))
    return () if subject == write.id else tuple(Ref(kind, subject.key) for kind in kinds)
