"""A KAITO Deployment outside the namespaces that the configuration trusts."""

from policies.engine import Problem, Problems, Rules
from policies.engine.text import quoted
from policies.kaito.review import KaitoReview

RULES = Rules[KaitoReview]()


@RULES.warn("kaito.untrusted-namespace")
def untrusted_namespace(review: KaitoReview) -> Problems:
    """A KAITO controller runs outside `families.kaito.namespaces`, so it protects and restores no NodeClass and names
    no cloud. Only the audit reports this."""
    if review.request.origin == "audit" and review.obj.is_running and not review.is_trusted:
        message = (
            f"this looks like a KAITO controller, but usher does not trust the namespace {quoted(review.key[0])}, so "
            "it protects and restores no NodeClass; if it is the cluster's own, add that to families.kaito.namespaces"
        )
        yield Problem("metadata.namespace", message)
