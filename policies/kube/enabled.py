"""What Volcano and KAITO Deployments share: the fact `enabled`, its prediction and its annotation."""

from collections.abc import Iterator, Sequence

from policies.engine import Edit, Facts, ObjectId, Prediction, Problem, Problems, Review, lazy, predictions
from policies.engine.text import quoted
from policies.kube.deployments import DEPLOYMENT, Deployment

ENABLED = "kube-usher/enabled"


class ControllerReview(Review[Deployment]):
    fact_names = ("enabled",)
    # What the names in `enabled` are, and the verbs for them.
    noun = "controller"
    started, stopped = "starts", "stops"

    def enabled_in(self, deployment: Deployment) -> Sequence[str] | None:
        """The sorted names that are on, or None if the object does not show them or the process would exit."""
        raise NotImplementedError

    @lazy
    def enabled(self) -> Sequence[str] | None:
        return self.enabled_in(self.obj)

    @property
    def owns_annotation(self) -> bool:
        """If two families recognise one Deployment, the first one gives the fact and keeps the annotation."""
        return not any(isinstance(review, ControllerReview) for review in self._earlier)

    def facts(self) -> Facts:
        return {"enabled": list(self.enabled)} if self.enabled is not None and self.owns_annotation else {}

    def predictions(self) -> Iterator[Prediction]:
        if self.enabled is not None:
            yield Prediction(
                subject=ObjectId(DEPLOYMENT.group, DEPLOYMENT.name, *self.key),
                api_version=DEPLOYMENT.api_version(),
                about=predictions.ENABLED,
                targets=predictions.targets(self.enabled),
                noun=self.noun,
                verbs=(self.started, self.stopped),
            )


def annotate(review: ControllerReview) -> Iterator[Edit]:
    """Keep the annotation true. It is removed where the fact is unknown."""
    if review.owns_annotation:
        yield Edit(("metadata", "annotations", ENABLED), None if review.enabled is None else ",".join(review.enabled))


def stale_annotation(review: ControllerReview) -> Problems:
    """Only the audit can find this: at admission the mutation has just corrected it."""
    written = review.obj.metadata.annotations.get(ENABLED)
    if review.request.origin != "audit" or written is None or not review.owns_annotation:
        return
    if review.enabled is None or written != ",".join(review.enabled):
        message = f"{quoted(written)} is out of date, as a write bypassed usher; apply the Deployment again"
        yield Problem(f"metadata.annotations[{ENABLED}]", message, written)
