"""The rules on `CLOUD_PROVIDER`. A message may name a cloud that KAITO knows, but never repeats any other value."""

from policies.engine import Problem, Problems, Rules
from policies.kaito.model import history
from policies.kaito.model.controller import CLOUD_PROVIDER, NO_PROVISIONING, PROVISIONER, Controller
from policies.kaito.model.recognition import WORKSPACE
from policies.kaito.review import KaitoReview, each_controller
from policies.kaito.rules.flags import GIVEN_TWICE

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
    fault = _what_is_wrong(cloud, bool(entries))
    at_start = release.is_at_least(_CHECKED_AT_START_FROM)
    consequence = "exit at start" if at_start else "refuse whatever needs a new node"
    message = f"{CLOUD_PROVIDER} {fault}, so {release} would {consequence}; use exactly one of {', '.join(accepted)}"
    field = f"{controller.path}.env[{entries[-1]}]" if entries else f"{controller.path}.env"
    warn_only = (
        (release.is_unknown and cloud != "")
        or (not at_start and _may_run_without_provisioning(controller))
        or _wrapper_may_set_it(controller)
    )
    yield Problem(field, message, cloud, warn_only=warn_only)


@RULES.warn(GIVEN_TWICE)
@each_controller
def cloud_given_twice(controller: Controller) -> Problems:
    """CLOUD_PROVIDER is given twice with different values, and only the last one counts."""
    if controller.cloud is not None and len(controller.clouds) > 1:
        message = f"{CLOUD_PROVIDER} is given more than once, and only the last entry counts; keep one"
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


def _what_is_wrong(cloud: str, is_set: bool) -> str:
    if not cloud:
        return "is empty" if is_set else "is not set"
    if cloud not in history.CLOUDS and cloud.strip().lower() in history.CLOUDS:
        return "has capitals or white space"
    return "names a cloud that this release does not know"


def _entries(controller: Controller) -> list[int]:
    return [i for i, entry in enumerate(controller.container.env) if entry.name == CLOUD_PROVIDER]


def _may_run_without_provisioning(controller: Controller) -> bool:
    if controller.role != WORKSPACE or NO_PROVISIONING not in controller.release.gates:
        return False
    return controller.gate_list is None or controller.gate_list.values.get(NO_PROVISIONING, False)


def _wrapper_may_set_it(controller: Controller) -> bool:
    container = controller.container
    return controller.is_wrapped and any(CLOUD_PROVIDER in text for text in (*container.command, *container.args))
