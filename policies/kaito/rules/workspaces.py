"""What a Workspace asks for and would not get.

Its writer may be a tenant, so at admission no message shows how the controller is set up or which classes exist.
"""

from collections.abc import Iterator

from policies.engine import Problem, Problems, Ref, Review, Rules, State, Unchecked
from policies.engine.inspection import missing_state
from policies.engine.text import quoted
from policies.kaito.model import history
from policies.kaito.model.controller import CLASSES, PROVISIONER
from policies.kaito.model.recognition import WORKSPACE, role_and_tag
from policies.kaito.model.releases import release_of
from policies.kaito.settings import KaitoSettings
from policies.kaito.tables import RunningController, running, trusted_deployments
from policies.kaito.views import Workspace
from policies.kube.deployments import DEPLOYMENT, Container

RULES = Rules[Review[Workspace]](when=lambda review: review.obj.metadata.deletion_timestamp is None)

_CLASS_NAME = "kaito.sh/node-class-name"
_AZURE_PREFIX = "standard_"


@RULES.warn("kaito.workspace-class", upstream="KAITO's webhook or controller, except for the wrong mode")
def workspace_class(review: Review[Workspace]) -> Iterator[Problem | Unchecked]:
    """A Workspace names a NodeClass that is undeclared or missing, or KAITO is not in karpenter mode."""
    name = review.obj.metadata.annotations.get(_CLASS_NAME)
    if not name:
        return
    if not review.state.is_complete(DEPLOYMENT):
        yield Unchecked(missing_state([DEPLOYMENT]))
        return
    faults = [(owner, _class_fault(name, owner, each, review.state)) for owner, each in _controllers(review)]
    # One controller that can serve the class is enough.
    if not faults or any(fault is None for _, fault in faults):
        return
    owner, fault = faults[0]
    if not (fault and review.request.may_quote("")):
        fault = (
            f"KAITO would not launch this Workspace's nodes from a class {quoted(name)}; "
            "remove the annotation, or ask the cluster's administrator which classes KAITO offers"
        )
    yield Problem(f"metadata.annotations[{_CLASS_NAME}]", fault, name, rests_on=(owner,))


@RULES.warn("kaito.preferred-nodes")
def preferred_nodes(review: Review[Workspace]) -> Problems:
    """A Workspace lists `resource.preferredNodes`, which nothing reads from KAITO 0.8.0 on."""
    if not review.obj.resource.preferred_nodes:
        return
    settings = review.config.settings(KaitoSettings)
    containers = (each for _, row in trusted_deployments(review.state, review.config) for each in row.containers)
    if not any(_reads_preferred_nodes(container, settings) for container in containers):
        message = (
            f"KAITO ignores this list from {history.PREFERRED_NODES_IGNORED_FROM} on, so the model may run on any node "
            "that matches; label the nodes you want, select them with resource.labelSelector, and remove the list"
        )
        yield Problem("resource.preferredNodes", message)


@RULES.warn("kaito.tuning-instance-type")
def tuning_instance_type(review: Review[Workspace]) -> Iterator[Problem | Unchecked]:
    """The instance type of a tuning Workspace is not of the form that KAITO's cloud uses, so no tuning Job is made.
    KAITO's webhook checks the type only for inference."""
    written = review.obj.resource.instance_type
    if review.obj.tuning is None or not written:
        return
    if not review.state.is_complete(DEPLOYMENT):
        yield Unchecked(missing_state([DEPLOYMENT]))
        return
    controllers = _controllers(review)
    if not controllers or any(_may_be_of(controller.cloud, written) for _, controller in controllers):
        return
    owner, controller = controllers[0]
    remedy = "use one of that cloud's GPU types"
    where = "the cloud that this cluster runs on"
    if review.request.may_quote(owner.key[0]):
        where = f"{controller.cloud}, where KAITO ({owner}) runs"
        remedy += f", such as {'g5.12xlarge' if controller.cloud == 'aws' else 'Standard_NC24ads_A100_v4'}"
    message = f"{quoted(written)} is not an instance type of {where}, so no tuning Job would be made; {remedy}"
    yield Problem("resource.instanceType", message, written, rests_on=(owner,))


def _controllers(review: Review[Workspace]) -> list[tuple[Ref, RunningController]]:
    return [(owner, each) for owner, each in running(review.state, review.config) if each.role == WORKSPACE]


def _class_fault(name: str, owner: Ref, controller: RunningController, state: State) -> str | None:
    if controller.provisioner is None:
        return None
    if controller.provisioner != "karpenter":
        return f"KAITO ({owner}) ignores this without --{PROVISIONER}=karpenter; remove the annotation"
    if controller.classes is not None and name not in controller.classes:
        return f"KAITO ({owner}) does not declare {quoted(name)}, and would provision nothing; add it to --{CLASSES}"
    kind = controller.class_kind
    if kind and state.is_complete(kind) and not state.holds(Ref(kind, ("", name))):
        remedy = "restart KAITO to create it" if controller.classes else "create it or correct the name"
        return f"there is no {kind.name} {quoted(name)}, so the Workspace would get no node; {remedy}"
    return None


def _reads_preferred_nodes(container: Container, settings: KaitoSettings) -> bool:
    role, tag = role_and_tag(container) or ("", "")
    release = release_of(tag, settings)
    # There is no `Release` for one that is older than all that usher judges.
    return role == WORKSPACE and (release is None or not release.is_at_least(history.PREFERRED_NODES_IGNORED_FROM))


def _may_be_of(cloud: str | None, instance_type: str) -> bool:
    """The lists in KAITO's `pkg/sku/` change, so this tests only the prefix, which azure and arc have and aws lacks."""
    return cloud not in history.CLOUDS or instance_type.lower().startswith(_AZURE_PREFIX) == (cloud != "aws")
