"""What Volcano and KAITO Deployments share: the fact `enabled`, its annotation and its preview."""

from collections.abc import Iterator, Sequence

from policies.engine import Edit, Facts, Problem, Problems, Review, lazy
from policies.engine.text import counted, listed, quoted
from policies.kube.deployments import Deployment

ENABLED = "kube-usher/enabled"
_ALL = 50


class ControllerReview(Review[Deployment]):
    # What the names in `enabled` are, and the verbs for them.
    noun = "controller"
    started, stopped = "starts", "stops"

    def enabled_in(self, deployment: Deployment) -> Sequence[str] | None:
        """The sorted names that are on, or None if the object does not show them or the process would exit."""
        raise NotImplementedError

    @lazy
    def enabled(self) -> Sequence[str] | None:
        return self.enabled_in(self.obj)

    def facts(self) -> Facts:
        return {} if self.enabled is None else {"enabled": list(self.enabled)}

    def preview(self) -> str | None:
        if self.enabled is None:
            return None
        total = f"{counted(len(self.enabled), self.noun)} on"
        before = self.enabled_in(self.old) if self.old else None
        if before is None:
            return f"{total}: {listed(self.enabled, _ALL)}" if self.enabled else total
        gained = [name for name in self.enabled if name not in before]
        lost = [name for name in before if name not in self.enabled]
        changes = [
            f"{verb} {listed(names, _ALL)}" for verb, names in ((self.started, gained), (self.stopped, lost)) if names
        ]
        return "; ".join([total, *(changes or ["no change"])])


def annotate(review: ControllerReview) -> Iterator[Edit]:
    """Keep the annotation true. It is removed where the fact is unknown."""
    yield Edit(("metadata", "annotations", ENABLED), None if review.enabled is None else ",".join(review.enabled))


def stale_annotation(review: ControllerReview) -> Problems:
    """Only the audit can find this: at admission the mutation has just corrected it."""
    written = review.obj.metadata.annotations.get(ENABLED)
    if review.request.origin != "audit" or written is None:
        return
    if review.enabled is None or written != ",".join(review.enabled):
        message = f"{quoted(written)} is out of date, as a write bypassed usher; apply the Deployment again"
        yield Problem(f"metadata.annotations[{ENABLED}]", message, written)
