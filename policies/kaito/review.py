"""The reviews of a KAITO Deployment, and of a NodeClass that KAITO may use."""

from collections.abc import Callable, Iterator, Sequence
from functools import wraps
from itertools import islice

from policies.engine import Block, Object, Problem, Problems, Ref, lazy
from policies.kaito.explanation import explain_controller
from policies.kaito.model.controller import Controller, controllers_in
from policies.kaito.model.recognition import WORKSPACE, role_and_tag
from policies.kaito.settings import KaitoSettings
from policies.kaito.tables import deployments_needing, is_trusted
from policies.karpenter.review import ClassReview
from policies.kube.deployments import Deployment
from policies.kube.enabled import ControllerReview

# One argument can hold thousands of faults, and nobody reads past these.
MOST_REPORTED = 100
_STEPS_PER_ITEM = 150
_STEPS_PER_CHARACTER = 25


class KaitoReview(ControllerReview):
    noun = "gate"
    started, stopped = "turns on", "turns off"

    def applies(self) -> bool:
        return any(map(role_and_tag, self.obj.containers))

    @property
    def is_trusted(self) -> bool:
        return is_trusted(self.request.namespace, self.config)

    @property
    def may_read_classes(self) -> bool:
        """Whether a finding may depend on what stored NodeClasses hold.

        Whoever writes Deployments in a trusted namespace can read them anyway, with KAITO's service account.
        """
        return self.request.may_quote("") or self.is_trusted

    @lazy
    def controllers(self) -> list[Controller]:
        # Gates and classes are parsed on first use, so they can be paid for once variables are substituted.
        self.request.budget.spend(sum(each.length for each in self._substituted) * _STEPS_PER_CHARACTER)
        return self._substituted

    @lazy
    def _substituted(self) -> list[Controller]:
        recognised = filter(role_and_tag, self.obj.containers)
        items = sum(container.count_items() for container in recognised)
        self.request.budget.spend(items * _STEPS_PER_ITEM)
        return controllers_in(self.obj.containers, self.config.settings(KaitoSettings))

    def enabled_in(self, deployment: Deployment) -> Sequence[str] | None:
        review = (
            self if deployment is self.obj else KaitoReview(self.request, deployment, None, self.state, self.config)
        )
        controllers = review.controllers
        gates = next((controller.final_gates for controller in controllers if controller.role == WORKSPACE), None)
        return None if gates is None else sorted(name for name, is_on in gates.items() if is_on)

    def explain(self) -> Iterator[Block]:
        if not self.controllers:
            yield "This KAITO release is older than its feature gates, so nothing in it is judged."
        for controller in self.controllers:
            yield from explain_controller(controller)
        if not (self.is_trusted or self.request.namespace_assumed):
            yield "Its namespace is not in families.kaito.namespaces, so it protects and restores no NodeClass."


class KaitoClassReview(ClassReview[Object]):
    @property
    def needed_by(self) -> list[Ref]:
        return deployments_needing(self.ref, self.obj.metadata.labels, self.state, self.config)

    def explain(self) -> Iterator[Block]:
        for owner in self.needed_by:
            yield f"KAITO ({owner}) depends on {self.ref}, and creates it only at start."


def each_controller(check: Callable[[Controller], Problems]) -> Callable[[KaitoReview], Iterator[Problem]]:
    """Make a rule over a Deployment from one over a container."""

    @wraps(check)
    def check_all(review: KaitoReview) -> Problems:
        return islice((problem for controller in review.controllers for problem in check(controller)), MOST_REPORTED)

    return check_all
