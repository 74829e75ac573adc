"""The NodeClass that a Workspace asks for."""

from collections.abc import Iterator

from policies.engine import Kind, Object, Problem, Ref, Review, Rules, State, Unchecked
from policies.engine.text import quoted
from policies.kaito.controller import CLASSES, PROVISIONER
from policies.kaito.recognition import WORKSPACE
from policies.kaito.running import Running, running
from policies.karpenter.deletion import unknown_objects
from policies.kube.deployments import DEPLOYMENT

WORKSPACE_KIND = Kind("kaito.sh", "Workspace", "workspaces", ("v1beta1", "v1alpha1"), namespaced=True)

RULES = Rules[Review[Object]]()

_CLASS_NAME = "kaito.sh/node-class-name"


@RULES.warn("kaito.workspace-class", upstream="KAITO's webhook or controller, except for the wrong mode")
def workspace_class(review: Review[Object]) -> Iterator[Problem | Unchecked]:
    """A Workspace names a NodeClass that is undeclared or missing, or KAITO is not in karpenter mode."""
    name, state = review.obj.metadata.annotations.get(_CLASS_NAME), review.state
    if not name or review.obj.metadata.deletion_timestamp is not None:
        return
    if not state.is_complete(DEPLOYMENT):
        yield unknown_objects(DEPLOYMENT)
        return
    problems = []
    for owner, controller in running(state):
        if controller.role == WORKSPACE:
            fault = _fault(name, owner, controller, state)
            # One controller that can serve the class is enough.
            if fault is None:
                return
            problems.append(Problem(f"metadata.annotations[{_CLASS_NAME}]", fault, name, rests_on=(owner,)))
    yield from problems[:1]


def _fault(name: str, owner: Ref, controller: Running, state: State) -> str | None:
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
