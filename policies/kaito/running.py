"""The KAITO controllers that run in the cluster, and the NodeClasses that they depend on."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from policies.engine import Kind, Ref, State, Table
from policies.kaito.class_list import MANAGED_BY, DeclaredClass
from policies.kaito.controller import CLASS_GROUP, CLASS_KIND, PROVISIONER, Controller, controllers_in
from policies.kaito.releases import KaitoSettings
from policies.kube.deployments import DEPLOYMENT, Deployment

# Configured releases differ in their gates, which nothing here reads.
_BUILT_IN = KaitoSettings()


class Running(NamedTuple):
    """As in `Controller`, None is what the Deployment does not show."""

    role: str
    cloud: str | None
    provisioner: str | None
    class_kind: Kind | None
    # None too where there is no list to read, as in 0.11.0, which takes its classes from a ConfigMap.
    classes: Mapping[str, DeclaredClass] | None

    def declaration(self, ref: Ref) -> DeclaredClass | None:
        return self.classes.get(ref.key[1]) if self.classes and ref.kind == self.class_kind else None

    def depends_on(self, ref: Ref, labels: Mapping[str, str]) -> bool:
        if self.provisioner != "karpenter":
            return False
        return labels.get(MANAGED_BY) == "kaito" if self.classes is None else self.declaration(ref) is not None


def _summary(controller: Controller) -> Running:
    readable = None not in (controller.value(CLASS_GROUP), controller.value(CLASS_KIND))
    classes = controller.class_list.classes if readable and controller.class_list else None
    # A hidden argument could replace the provisioner, but is no reason to let its classes go.
    written = controller.flags.get(PROVISIONER)
    in_karpenter_mode = controller.parsed.is_open and written is not None and written.value == "karpenter"
    provisioner = "karpenter" if in_karpenter_mode else controller.provisioner
    return Running(controller.role, controller.cloud, provisioner, controller.class_kind, classes or None)


def _keep(deployment: Deployment) -> tuple[Running, ...] | None:
    return (tuple(map(_summary, controllers_in(deployment, _BUILT_IN))) or None) if deployment.is_running else None


CONTROLLERS = Table(DEPLOYMENT, Deployment, _keep)


def running(state: State) -> Iterator[tuple[Ref, Running]]:
    for key, controllers in sorted(state.rows(CONTROLLERS).items()):
        for controller in controllers:
            yield Ref(DEPLOYMENT, key), controller


def dependants(ref: Ref, labels: Mapping[str, str], state: State) -> list[Ref]:
    """The Deployments that need a class with these labels."""
    return list(dict.fromkeys(owner for owner, controller in running(state) if controller.depends_on(ref, labels)))
