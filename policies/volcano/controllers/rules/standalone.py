"""Rules about the standalone HyperNode controller. It counts only in the trusted namespaces."""

from policies.engine import Problem, Problems, Rules
from policies.engine.kinds import display_name
from policies.volcano.controllers.review import ManagerReview, StandaloneReview
from policies.volcano.controllers.tables import STANDALONE
from policies.volcano.settings import VolcanoSettings

RULES = Rules[StandaloneReview]()
MANAGER_RULES = Rules[ManagerReview]()

_HYPERNODE_CONTROLLER = "hyperNode-controller"


@MANAGER_RULES.warn("volcano.two-hypernode-controllers")
def two_hypernode_controllers(review: ManagerReview) -> Problems:
    """hyperNode-controller starts while the standalone HyperNode controller runs too, under another lease."""
    trusted = review.config.settings(VolcanoSettings).namespaces
    others = [key for key in review.state.rows(STANDALONE) if key != review.key and key[0] in trusted]
    if not others:
        return
    other = min(others)
    subject = "a Deployment in another namespace"
    if review.request.may_quote(other[0]):
        subject = f"the Deployment {display_name(other)}"
    for manager in review.judged:
        if _HYPERNODE_CONTROLLER in (manager.listed or ()):
            message = f"{subject} reconciles HyperNodes too, so the two would fight"
            yield Problem(manager.list_field, f"{message}; leave {_HYPERNODE_CONTROLLER} out here, or remove that one")


@RULES.warn("volcano.untrusted-namespace")
def untrusted_namespace(review: StandaloneReview) -> Problems:
    """The audit found a standalone HyperNode controller outside `families.volcano.namespaces`, where it is ignored."""
    namespace = review.request.namespace
    if namespace not in review.config.settings(VolcanoSettings).namespaces:
        message = "this looks like Volcano's HyperNode controller, but usher does not count one in this namespace"
        yield Problem("metadata.namespace", f"{message}; if it is real, add {namespace} to families.volcano.namespaces")
