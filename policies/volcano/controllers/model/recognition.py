"""Which objects are Volcano's. Each CEL condition lets the API server send the same objects that a review accepts."""

from policies.kube.deployments import CONTAINERS, Container, Deployment
from policies.volcano.config_maps import CONTROLLER_KEY, CONTROLLER_NAME_ENDING, SCHEDULER_KEY, SCHEDULER_NAME_ENDING

PROGRAM = "vc-controller-manager"
DEFAULT_CONTROLLER_CONFIG_MAP = f"volcano{CONTROLLER_NAME_ENDING}"

_APP = "volcano-controller"
_NAME_ENDING = "-controllers"
_STANDALONE_PROGRAM = "vc-hypernode-controller-manager"
_STANDALONE_APP = "volcano-hypernode-controller"


def _is_labelled(holder: str) -> str:
    labels = f"{holder}.metadata.labels"
    return f"has({holder}.metadata) && has({labels}) && 'app' in {labels} && {labels}['app'] == '{_APP}'"


MANAGER_CONDITION = (
    "has(object.spec) && has(object.spec.template) && has(object.spec.template.spec)"
    f" && has(object.{CONTAINERS}) && object.{CONTAINERS}.exists(c,"
    f" (has(c.image) && c.image.matches('(^|/){PROGRAM}(:[^/]*)?(@|$)'))"
    f" || (has(c.command) && size(c.command) > 0 && c.command[0].matches('(^|/){PROGRAM}$'))"
    f" || (has(c.name) && c.name.endsWith('{_NAME_ENDING}')"
    f" && (({_is_labelled('object')}) || ({_is_labelled('object.spec.template')}))))"
)
DISCOVERY_CONDITION = (
    f"has(object.metadata) && has(object.metadata.name) && (object.metadata.name == '{DEFAULT_CONTROLLER_CONFIG_MAP}'"
    f" || (object.metadata.name.endsWith('{CONTROLLER_NAME_ENDING}')"
    f" && ((has(object.data) && '{CONTROLLER_KEY}' in object.data)"
    f" || (oldObject != null && has(oldObject.data) && '{CONTROLLER_KEY}' in oldObject.data))))"
)
SCHEDULER_CONDITION = (
    f"has(object.metadata) && has(object.metadata.name) && object.metadata.name.endsWith('{SCHEDULER_NAME_ENDING}')"
    f" && has(object.data) && '{SCHEDULER_KEY}' in object.data"
)


def image_name(container: Container) -> str:
    return container.repository.rpartition("/")[2]


def manager_containers(deployment: Deployment) -> list[tuple[int, Container]]:
    """The containers that run the controller manager, with their positions."""
    numbered = list(enumerate(deployment.containers))
    found = [(i, each) for i, each in numbered if _runs(each, PROGRAM)]
    if found or not _has_app(deployment, _APP):
        return found
    return [(i, each) for i, each in numbered if each.name.endswith(_NAME_ENDING)]


def runs_standalone_controller(deployment: Deployment) -> bool:
    has_program = any(_runs(container, _STANDALONE_PROGRAM) for container in deployment.containers)
    return deployment.is_running and (has_program or _has_app(deployment, _STANDALONE_APP))


def _runs(container: Container, program: str) -> bool:
    return program in (image_name(container), container.program)


def _has_app(deployment: Deployment, app: str) -> bool:
    return app in (deployment.metadata.labels.get("app"), deployment.spec.template.metadata.labels.get("app"))
