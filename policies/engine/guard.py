"""The two rules against a change that does too much."""

from collections.abc import Iterator, Sequence

from policies.engine.change import Write
from policies.engine.findings import Problem
from policies.engine.forecasting import Forecast, Outcome
from policies.engine.kinds import ObjectId, Ref
from policies.engine.object_rules import LOSES_EVERYTHING, TOO_WIDE
from policies.engine.overrides import OVERRIDE
from policies.engine.phrasing import describe_effect
from policies.engine.predictions import CLUSTERS, Effect
from policies.engine.rules import Found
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
        if not past:
            continue
        worst = max(past, key=lambda effect: (_surely_lost(effect), len(effect.lost)))
        stale = not forecast.change.state.stale.isdisjoint(outcome.predictor.needs)
        message = (
            f"{_described(worst, past, write)}. That is more than guard.{key} allows ({limit}); "
            f'make the change in smaller steps, or annotate the object with {OVERRIDE}: "{TOO_WIDE.id}"'
            f"{' before you delete it' if write.request.operation == 'DELETE' else ''}"
        )
        only_warns = stale or _surely_lost(worst) <= limit
        found.append((TOO_WIDE, Problem("", message, key, _subject_ref(worst, write, forecast), only_warns)))
    return found


def loses_everything(forecast: Forecast, write: Write) -> Found:
    found: Found = []
    for outcome in _guarding(forecast, write, [CLUSTERS]):
        emptied = [
            effect
            for effect in _blamed_on(write, outcome, forecast)
            if effect.empties and not _is_deleted(effect.subject, forecast)
        ]
        if emptied:
            worst = max(emptied, key=lambda effect: (not effect.doubt, len(effect.lost)))
            message = (
                f"{_described(worst, emptied, write)}. It would run nowhere; if that is not meant, look for a typo"
            )
            found.append((LOSES_EVERYTHING, Problem("", message, warn_only=bool(worst.doubt))))
    return found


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


def _blamed_on(write: Write, outcome: Outcome, forecast: Forecast) -> Iterator[Effect]:
    """Each loss is reported once, however many writes bring it about: on its subject, or else on its first cause."""
    for effect in outcome.by_cause.get(write.id, ()):
        if effect.when == "now" and effect.lost:
            subject_is_cause = effect.subject in forecast.writes and effect.subject in effect.causes
            if write.id == (effect.subject if subject_is_cause else effect.causes[0]):
                yield effect


def _surely_lost(effect: Effect) -> int:
    return effect.latest.surely_lost if effect.doubt else len(effect.lost)


def _described(worst: Effect, effects: Sequence[Effect], write: Write) -> str:
    subject = "" if worst.subject == write.id else f"{worst.subject}: "
    others = f" (likewise {counted(len(effects) - 1, 'other object')})" if len(effects) > 1 else ""
    return f"{subject}{describe_effect(worst, write.request.verbose)}{others}"


def _subject_ref(effect: Effect, write: Write, forecast: Forecast) -> tuple[Ref, ...]:
    """The server reads a cached subject live before it refuses for its sake."""
    subject = effect.subject
    kinds = (kind for kind in forecast.change.state.tables if (kind.group, kind.name) == (subject.group, subject.kind))
    return () if subject == write.id else tuple(Ref(kind, subject.key) for kind in kinds)
