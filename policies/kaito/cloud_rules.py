"""The rules on `CLOUD_PROVIDER`, the only variable whose value appears in messages."""

from policies.engine import Problem, Problems, Rules
from policies.engine.text import quoted
from policies.kaito import history
from policies.kaito.controller import CLOUD_PROVIDER, NO_PROVISIONING, PROVISIONER, Controller
from policies.kaito.flag_rules import GIVEN_TWICE
from policies.kaito.recognition import WORKSPACE
from policies.kaito.review import KaitoReview, each_controller

RULES = Rules[KaitoReview]()

_CHECKED_AT_START_FROM = "0.11.0"
_WITH_GPU_PROVISIONER = {
    "aws": "its NodeClaims would name an EC2NodeClass default that it does not create",
    "arc": "the API server would refuse its NodeClaims",
}


@RULES.deny("kaito.cloud-provider", upstream="the controller exits; before 0.11.0 it refuses each Workspace")
@each_controller
def cloud_provider(controller: Controller) -> Problems:
    """CLOUD_PROVIDER is unset, empty, or not exactly azure, aws or (from 0.4.5) arc.
    It is a warning where the controller might work all the same, as with a new value on an unknown release."""
    cloud, release = controller.cloud, controller.release
    accepted = [name for name, first in history.CLOUDS.items() if release.is_at_least(first)]
    if cloud is None or cloud in accepted:
        return
    entries = _entries(controller)
    fault = f"is {quoted(cloud)}" if cloud else "is empty" if entries else "is not set"
    at_start = release.is_at_least(_CHECKED_AT_START_FROM)
    consequence = "exit at start" if at_start else "refuse whatever needs a new node"
    message = f"{CLOUD_PROVIDER} {fault}, so {release} would {consequence}; use exactly one of {', '.join(accepted)}"
    field = f"{controller.path}.env[{entries[-1]}]" if entries else f"{controller.path}.env"
    mild = (
        (release.is_unknown and cloud != "")
        or (not at_start and _may_run_without_provisioning(controller))
        or _wrapper_may_set_it(controller)
    )
    yield Problem(field, message, cloud, warn_only=mild)


@RULES.warn(GIVEN_TWICE)
@each_controller
def cloud_given_twice(controller: Controller) -> Problems:
    """CLOUD_PROVIDER is given twice with different values, and only the last one counts."""
    if controller.cloud is not None and len(controller.clouds) > 1:
        message = (
            f"{CLOUD_PROVIDER} is given more than once, and only {quoted(controller.cloud)} counts; keep one entry"
        )
        yield Problem(f"{controller.path}.env", message, CLOUD_PROVIDER)


@RULES.warn("kaito.provisioner-cloud", upstream="fails at each NodeClaim")
@each_controller
def provisioner_cloud(controller: Controller) -> Problems:
    """The node provisioner is azure-gpu-provisioner, which is the default, and the cloud is aws or arc."""
    cloud = controller.cloud
    if controller.provisioner == "azure-gpu-provisioner" and cloud in _WITH_GPU_PROVISIONER:
        remedy = "karpenter" if cloud == "aws" else "byo"
        message = (
            f"KAITO would use azure-gpu-provisioner on {cloud}, where {_WITH_GPU_PROVISIONER[cloud]}; "
            f"use --{PROVISIONER}={remedy}"
        )
        yield Problem(controller.field(PROVISIONER), message, cloud)


def _entries(controller: Controller) -> list[int]:
    return [i for i, entry in enumerate(controller.container.env) if entry.name == CLOUD_PROVIDER]


def _may_run_without_provisioning(controller: Controller) -> bool:
    if controller.role != WORKSPACE or NO_PROVISIONING not in controller.release.gates:
        return False
    return controller.gate_list is None or controller.gate_list.values.get(NO_PROVISIONING, False)


def _wrapper_may_set_it(controller: Controller) -> bool:
    container = controller.container
    return controller.is_wrapped and any(CLOUD_PROVIDER in text for text in (*container.command, *container.args))
