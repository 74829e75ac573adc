"""The KAITO controllers that run in the cluster, and the NodeClasses that they depend on."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from msgspec import Struct

from policies.engine import Index, Key, Kind, Ref, State, Table, lazy
from policies.engine.config import Config
from policies.engine.groups import remove_from_group
from policies.kaito.model.class_list import MANAGED_BY, DeclaredClass
from policies.kaito.model.controller import CLASS_GROUP, CLASS_KIND, PROVISIONER, Controller, controllers_in
from policies.kaito.model.recognition import role_and_tag
from policies.kaito.settings import KaitoSettings
from policies.kube.deployments import DEPLOYMENT, Container, Deployment

# Configured releases differ in their gates, which nothing here reads.
_BUILT_IN = KaitoSettings()


class RunningController(NamedTuple):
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


class ControllerRow(Struct, dict=True):
    """The KAITO containers of a running Deployment.

    Their command lines are read on first use. That happens only in a trusted namespace, so a tenant's huge look-alike
    costs the cache no more than any other Deployment.
    """

    containers: tuple[Container, ...]

    @lazy
    def controllers(self) -> list[RunningController]:
        return [_summary(controller) for controller in controllers_in(self.containers, _BUILT_IN)]


def _summary(controller: Controller) -> RunningController:
    readable = None not in (controller.value(CLASS_GROUP), controller.value(CLASS_KIND))
    classes = controller.class_list.classes if readable and controller.class_list else None
    # A hidden argument could replace the provisioner, but its classes stay protected.
    written = controller.flags.get(PROVISIONER)
    in_karpenter_mode = controller.parsed.is_open and written is not None and written.value == "karpenter"
    provisioner = "karpenter" if in_karpenter_mode else controller.provisioner
    return RunningController(controller.role, controller.cloud, provisioner, controller.class_kind, classes or None)


def _keep(deployment: Deployment) -> ControllerRow | None:
    containers = tuple(filter(role_and_tag, deployment.containers))
    return ControllerRow(containers) if containers and deployment.is_running else None


CONTROLLERS = Table(DEPLOYMENT, Deployment, _keep)


class ControllersByNamespace(Index):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.rows: dict[str, dict[str, ControllerRow]] = {}
        state.follow(CONTROLLERS, self._changed)

    def _changed(self, key: Key, old: ControllerRow | None, new: ControllerRow | None) -> None:
        namespace, name = key
        if new:
            self.rows.setdefault(namespace, {})[name] = new
        else:
            remove_from_group(self.rows, namespace, name)


def is_trusted(namespace: str, config: Config) -> bool:
    return namespace in config.settings(KaitoSettings).namespaces


def trusted_deployments(state: State, config: Config) -> Iterator[tuple[Ref, ControllerRow]]:
    rows = state.index(ControllersByNamespace).rows
    for namespace in sorted(rows.keys() & config.settings(KaitoSettings).namespaces) if rows else ():
        for name in sorted(rows[namespace]):
            yield Ref(DEPLOYMENT, (namespace, name)), rows[namespace][name]


def running(state: State, config: Config) -> Iterator[tuple[Ref, RunningController]]:
    """The controllers in the trusted namespaces, each with its Deployment."""
    for deployment, row in trusted_deployments(state, config):
        for controller in row.controllers:
            yield deployment, controller


def deployments_needing(ref: Ref, labels: Mapping[str, str], state: State, config: Config) -> list[Ref]:
    """The trusted Deployments that need a class with these labels."""
    owners = (owner for owner, controller in running(state, config) if controller.depends_on(ref, labels))
    return list(dict.fromkeys(owners))
