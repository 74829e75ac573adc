"""The review of a KAITO Deployment."""

from collections.abc import Callable, Iterator, Sequence
from functools import wraps
from itertools import islice

from policies.engine import Block, Problem, Problems, lazy
from policies.kaito.controller import Controller, controllers_in
from policies.kaito.explanation import explain_controller
from policies.kaito.recognition import WORKSPACE, role_and_tag
from policies.kaito.releases import KaitoSettings
from policies.kube.deployments import Deployment
from policies.kube.enabled import ControllerReview

# One argument can hold thousands of faults, and nobody reads past these.
MOST_REPORTED = 100


class KaitoReview(ControllerReview):
    noun = "gate"
    started, stopped = "turns on", "turns off"

    def applies(self) -> bool:
        return any(map(role_and_tag, self.obj.containers))

    @lazy
    def controllers(self) -> list[Controller]:
        return controllers_in(self.obj, self.config.settings(KaitoSettings))

    def enabled_in(self, deployment: Deployment) -> Sequence[str] | None:
        if deployment is self.obj:
            controllers = self.controllers
        else:
            controllers = controllers_in(deployment, self.config.settings(KaitoSettings))
        gates = next((controller.final_gates for controller in controllers if controller.role == WORKSPACE), None)
        return None if gates is None else sorted(name for name, is_on in gates.items() if is_on)

    def explain(self) -> Iterator[Block]:
        if not self.controllers:
            yield "This KAITO release is older than its feature gates, so nothing in it is judged."
        for controller in self.controllers:
            yield from explain_controller(controller)


def each_controller(check: Callable[[Controller], Problems]) -> Callable[[KaitoReview], Iterator[Problem]]:
    """Make a rule over a Deployment from one over a container."""

    @wraps(check)
    def check_all(review: KaitoReview) -> Problems:
        return islice((problem for controller in review.controllers for problem in check(controller)), MOST_REPORTED)

    return check_all
