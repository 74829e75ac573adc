"""Runs the predictors over a change, each at most once and only when its effects are asked for."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext

import msgspec

from policies.engine.assumptions import placeholder_doubt
from policies.engine.budget import OverBudgetError
from policies.engine.change import Change, Write
from policies.engine.decision import Crash
from policies.engine.decoding import decode
from policies.engine.family import Family, Policy
from policies.engine.findings import Unchecked
from policies.engine.inspection import OVER_BUDGET, missing_state
from policies.engine.kinds import ObjectId
from policies.engine.lazy import lazy
from policies.engine.predictions import Effect, Prediction, compare
from policies.engine.predictor import Predictor
from policies.engine.request import Request
from policies.engine.review import Review
from policies.engine.views import Json


class Outcome:
    """What one predictor made of a change."""

    def __init__(self, predictor: Predictor) -> None:
        self.predictor = predictor
        self.effects: list[Effect] = []
        # Why effects may be missing.
        self.gaps: list[str] = []
        self.crash: Crash | None = None

    @lazy
    def by_cause(self) -> dict[ObjectId, list[Effect]]:
        by_cause: dict[ObjectId, list[Effect]] = {}
        for effect in self.effects:
            for cause in effect.causes:
                by_cause.setdefault(cause, []).append(effect)
        return by_cause


class Forecast:
    def __init__(
        self, families: Sequence[Family], change: Change, doubts: Mapping[ObjectId, str] | None = None
    ) -> None:
        self.change = change
        self._doubts = doubts or {}
        self.writes = {write.id: write for write in change.writes}
        self.predictors = [
            *(predictor(change) for family in families for predictor in family.predictors),
            *(_FromReviews(change, family, policy) for family, policy in _predicting_policies(families)),
        ]
        self._outcomes: dict[Predictor, Outcome] = {}

    def outcomes(self, about: Collection[str] | None = None) -> list[Outcome]:
        """Of the predictors that the change concerns, or of those among them that are about one of these."""
        chosen = [predictor for predictor in self._concerned if about is None or predictor.about in about]
        for predictor in chosen:
            if predictor not in self._outcomes:
                self._outcomes[predictor] = self._run(predictor)
        return [self._outcomes[predictor] for predictor in chosen]

    def caused_by(self, identity: ObjectId) -> list[Effect]:
        if identity not in self.writes:
            return []
        return [effect for outcome in self.outcomes() for effect in outcome.by_cause.get(identity, ())]

    def crashes_for(self, identity: ObjectId) -> list[Crash]:
        """The bugs met so far in the predictors that this write concerns."""
        write = self.writes.get(identity)
        outcomes = self._outcomes.values()
        return [each.crash for each in outcomes if each.crash and write and each.predictor.is_moved_by(write)]

    @lazy
    def _concerned(self) -> list[Predictor]:
        writes = self.change.writes
        return [each for each in self.predictors if self.change.exhaustive or any(map(each.is_moved_by, writes))]

    def _run(self, predictor: Predictor) -> Outcome:
        outcome = Outcome(predictor)
        if missing := set(predictor.needs) - self.change.state.complete:
            outcome.gaps.append(missing_state(missing))
            return outcome
        try:
            for effect in predictor.effects():
                if isinstance(effect, Unchecked):
                    outcome.gaps.append(effect.reason)
                else:
                    outcome.effects.append(self._with_deployers_doubt(effect))
        except OverBudgetError:
            outcome.gaps.append(OVER_BUDGET)
        except Exception as error:
            outcome.crash = Crash(type(predictor).__name__, error)
        return outcome

    @lazy
    def _deployer_doubts(self) -> dict[ObjectId, str]:
        """For each written object that its deployer will still change, how it will."""
        doubts = (
            (each.id, placeholder_doubt(each.request) or self._doubts.get(each.id)) for each in self.change.writes
        )
        return {identity: doubt for identity, doubt in doubts if doubt}

    def _with_deployers_doubt(self, effect: Effect) -> Effect:
        doubt = next(filter(None, map(self._deployer_doubts.get, effect.causes)), None)
        if doubt is None or effect.after is None:
            return effect
        after = msgspec.structs.replace(effect.after, doubt=doubt, surely_lost=0)
        return msgspec.structs.replace(effect, after=after, latest=after, awaits_deployer=True)


def _predicting_policies(families: Iterable[Family]) -> Iterator[tuple[Family, Policy]]:
    for family in families:
        for policy in family.policies:
            if policy.review.predictions is not Review.predictions:
                yield family, policy


class _FromReviews(Predictor):
    """The predictor of a policy whose review yields predictions: it reviews each version, and compares the two."""

    about = ""

    def __init__(self, change: Change, family: Family, policy: Policy) -> None:
        super().__init__(change)
        self._policy = policy
        self._read_kinds = {table.kind for table in family.tables}

    def is_moved_by(self, write: Write) -> bool:
        offline = self.state.objects is not None
        return write.kind in self._policy.kinds or (offline and write.kind in self._read_kinds)

    def models(self, write: Write) -> bool:
        request = write.request
        return write.kind in self._policy.kinds and bool(self._predict(request, request.object or request.old_object))

    def effects(self) -> Iterator[Effect]:
        change = self.change
        versions = {write.id: write.request for write in change.writes_of(*self._policy.kinds)}
        others = [write.id for write in change.writes_of(*self._read_kinds) if write.id not in versions]
        offline = self.state.objects is not None
        if others or change.exhaustive:
            versions = dict(self._stored_requests()) | versions
        # A review ignores the stored row of its own object, so one write needs no change to the state.
        with change.undone() if offline else nullcontext():
            before = {identity: self._predict(each, each.old_object) for identity, each in versions.items()}
        with change.applied() if offline else nullcontext():
            after = {identity: self._predict(each, each.object) for identity, each in versions.items()}
        written = {write.id for write in change.writes}
        for identity, request in versions.items():
            old, new = before[identity], after[identity]
            for key in {**old, **new}:
                # An object that still exists and has no prediction is unknown, which is not the same as empty.
                if key in new or request.object is None:
                    yield compare(old.get(key), new.get(key), [identity] if identity in written else others)

    def current(self, identity: ObjectId) -> Iterator[Prediction]:
        for _, request in self._stored_requests(identity):
            yield from self._predict(request, request.object).values()

    def _stored_requests(self, only: ObjectId | None = None) -> Iterator[tuple[ObjectId, Request]]:
        kinds = {(kind.group, kind.name) for kind in self._policy.kinds}
        objects = self.state.objects or {}
        for identity in objects if only is None else objects.keys() & {only}:
            if (identity.group, identity.kind) in kinds:
                document = objects[identity].document
                text = msgspec.json.encode(document)
                request = Request(
                    group=identity.group,
                    version=str(document["apiVersion"]).rpartition("/")[2],
                    kind=identity.kind,
                    namespace=identity.namespace,
                    name=identity.name,
                    operation="UPDATE",
                    origin="audit",
                    time=self.change.time,
                    object=text,
                    old_object=text,
                )
                yield identity, request

    def _predict(self, request: Request, text: Json | None) -> dict[tuple[ObjectId, str, str], Prediction]:
        if text is None or not any(request.version in kind.versions for kind in self._policy.kinds):
            return {}
        alone = msgspec.structs.replace(request, operation="CREATE", object=text, old_object=None)
        review = self._policy.review(alone, decode(text, self._policy.view)[0], None, self.state, self.change.config)
        predictions = review.predictions() if review.applies() else ()
        return {(each.subject, each.about, each.when): each for each in predictions}
