"""What is kept of Deployments and ConfigMaps."""

from policies.engine import Table
from policies.kube.deployments import DEPLOYMENT, Deployment
from policies.volcano.config_maps import CONFIG_MAP, ConfigMap
from policies.volcano.controllers.model.recognition import runs_standalone_controller
from policies.volcano.hypernode.kinds import HYPERNODE


def _keep_standalone(deployment: Deployment) -> bool | None:
    return True if runs_standalone_controller(deployment) else None


def _keep_controller_file(config_map: ConfigMap) -> str | None:
    return config_map.controller_file


# The running Deployments of the standalone HyperNode controller, in any namespace.
STANDALONE = Table(DEPLOYMENT, Deployment, _keep_standalone)
# The text of each controller manager's file, for plans.
CONTROLLER_FILES = Table(CONFIG_MAP, ConfigMap, _keep_controller_file, only_with=HYPERNODE, watched=False)
