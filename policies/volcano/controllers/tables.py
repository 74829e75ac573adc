"""What is kept of Deployments."""

from policies.engine import Table
from policies.kube.deployments import DEPLOYMENT, Deployment
from policies.volcano.controllers.model.recognition import runs_standalone_controller


def _keep_standalone(deployment: Deployment) -> bool | None:
    return True if runs_standalone_controller(deployment) else None


# The running Deployments of the standalone HyperNode controller, in any namespace.
STANDALONE = Table(DEPLOYMENT, Deployment, _keep_standalone)
