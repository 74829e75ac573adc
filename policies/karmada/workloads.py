"""Deployments as Karmada reads them, and an index for resource selectors."""

from collections import Counter
from collections.abc import Collection, Mapping
from typing import Any

from msgspec import Struct, field

from policies.engine import Index, Key, State, Table, View
from policies.engine.kinds import display_name
from policies.karmada import resources
from policies.karmada.kinds import POLICY, Api
from policies.karmada.resources import Requests, ResourceList
from policies.kube.deployments import DEPLOYMENT

DEPLOYMENT_API: Api = (DEPLOYMENT.api_version(), DEPLOYMENT.name)


class _Resources(View):
    requests: ResourceList = {}
    limits: ResourceList = {}


class _Container(View):
    resources: _Resources = field(default_factory=_Resources)


class _Present(View):
    """A mapping of which only the presence counts."""


class _NodeAffinity(View):
    required_during_scheduling_ignored_during_execution: _Present | None = None


class _Affinity(View):
    node_affinity: _NodeAffinity = field(default_factory=_NodeAffinity)


class _Pod(View):
    containers: tuple[_Container, ...] = ()
    init_containers: tuple[_Container, ...] = ()
    overhead: ResourceList = {}
    node_selector: dict[str, Any] = {}
    affinity: _Affinity = field(default_factory=_Affinity)
    tolerations: tuple[_Present, ...] = ()


class _Template(View):
    spec: _Pod = field(default_factory=_Pod)


class _Spec(View):
    replicas: int = 1
    template: _Template = field(default_factory=_Template)


class _Claims(View):
    policy: str = field(default="", name="propagationpolicy.karmada.io/name")
    cluster_policy: str = field(default="", name="clusterpropagationpolicy.karmada.io/name")


class _Metadata(View):
    name: str = ""
    namespace: str = ""
    uid: str = ""
    labels: dict[str, str] = {}
    annotations: _Claims = field(default_factory=_Claims)


class _Deployment(View):
    metadata: _Metadata = field(default_factory=_Metadata)
    spec: _Spec = field(default_factory=_Spec)


class Workload(Struct, frozen=True, gc=False):
    """An object to place. Of one that is no cached Deployment, only the kind and perhaps the name are known."""

    api: Api
    key: Key
    replicas: int | None = None
    requests: Requests = ()
    # It has requests or constraints on nodes.
    demanding: bool = False
    uid: str = ""
    labels: dict[str, str] = {}
    # The policy that has claimed it. A ClusterPropagationPolicy has no namespace.
    claimed_by: Key | None = None

    def __str__(self) -> str:
        return f"{self.api[1]} {display_name(self.key)}" if self.key[1] else self.api[1]


def is_reserved(namespace: str) -> bool:
    """Karmada propagates nothing from these namespaces."""
    return namespace in ("karmada-system", "karmada-cluster") or namespace.startswith(("karmada-es-", "kube-"))


def _workload(deployment: _Deployment) -> Workload | None:
    metadata, pod = deployment.metadata, deployment.spec.template.spec
    if is_reserved(metadata.namespace):
        return None
    requests = _requests(pod)
    required_nodes = pod.affinity.node_affinity.required_during_scheduling_ignored_during_execution
    return Workload(
        api=DEPLOYMENT_API,
        key=(metadata.namespace, metadata.name),
        replicas=resources.as_replicas(deployment.spec.replicas),
        requests=requests,
        demanding=bool(requests or pod.node_selector or pod.tolerations or required_nodes),
        uid=metadata.uid,
        labels=metadata.labels,
        claimed_by=_claimant(metadata),
    )


def _claimant(metadata: _Metadata) -> Key | None:
    claims = metadata.annotations
    if claims.policy:
        return metadata.namespace, claims.policy
    return ("", claims.cluster_policy) if claims.cluster_policy else None


def _requests(pod: _Pod) -> Requests:
    """Unlike Kubernetes, Karmada takes a sidecar for a plain init container."""
    total = Counter[str]()
    for container in pod.containers:
        total.update(_amounts(container.resources.limits | container.resources.requests))
    for container in pod.init_containers:
        for name, amount in _amounts(container.resources.limits | container.resources.requests).items():
            total[name] = max(total[name], amount)
    total.update(_amounts(pod.overhead))
    return tuple(sorted(entry for entry in total.items() if entry[1] > 0))


def _amounts(written: ResourceList) -> dict[str, int]:
    return {
        name: resources.in_units(name, resources.read(text) or 0)
        for name, text in written.items()
        if resources.is_counted(name)
    }


WORKLOADS = Table(DEPLOYMENT, _Deployment, _workload, only_with=POLICY)


class WorkloadIndex(Index):
    """Deployments by namespace, by name and by label."""

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._groups: dict[tuple[str, ...], dict[Key, Workload]] = {}
        state.follow(WORKLOADS, self._follow)

    def candidates(self, namespace: str, name: str, labels: Mapping[str, str]) -> Collection[Workload]:
        """A small superset of the Deployments that have all of these. An empty argument asks for nothing."""
        everything = self.state.rows(WORKLOADS)
        if namespace and name:
            return [everything[namespace, name]] if (namespace, name) in everything else []
        groups = (self._groups.get(group, {}) for group in _groups(namespace, name, labels))
        return min(groups, key=len, default=everything).values()

    def _follow(self, key: Key, old: Workload | None, new: Workload | None) -> None:
        for group in _groups(*key, old.labels) if old else ():
            del self._groups[group][key]
            if not self._groups[group]:
                del self._groups[group]
        if new:
            for group in _groups(*key, new.labels):
                self._groups.setdefault(group, {})[key] = new


def _groups(namespace: str, name: str, labels: Mapping[str, str]) -> list[tuple[str, ...]]:
    own = [group for group in (("namespace", namespace), ("name", name)) if group[1]]
    return [*own, *(("label", key, value) for key, value in labels.items())]
