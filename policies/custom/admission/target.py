"""What a request is about. The API server says so; for a manifest of an undeclared kind it has to be worked out."""

from typing import NamedTuple

from policies.engine.request import Request

# The kinds without a namespace, in each built-in group that has kinds with one.
_CLUSTER_SCOPED = {
    "": ("Namespace", "Node", "PersistentVolume", "ComponentStatus"),
    "apps": (),
    "autoscaling": (),
    "batch": (),
    "coordination.k8s.io": (),
    "discovery.k8s.io": (),
    "events.k8s.io": (),
    "networking.k8s.io": ("IngressClass", "IPAddress", "ServiceCIDR"),
    "policy": (),
    "rbac.authorization.k8s.io": ("ClusterRole", "ClusterRoleBinding"),
    "resource.k8s.io": ("DeviceClass", "DeviceTaintRule", "ResourceSlice"),
}
_CLUSTER_GROUPS = (
    "admissionregistration.k8s.io",
    "apiextensions.k8s.io",
    "apiregistration.k8s.io",
    "flowcontrol.apiserver.k8s.io",
    "node.k8s.io",
)


class Target(NamedTuple):
    resource: str
    # Empty for an object of the cluster. None for a manifest that names none, of a kind that may have one.
    namespace: str | None


def target_of(request: Request) -> Target:
    if (request.group, request.kind) == ("", "Namespace"):
        return Target("namespaces", "")
    if request.resource:
        return Target(request.resource, request.namespace)
    namespace = request.namespace or None
    if request.group in _CLUSTER_GROUPS or request.kind in _CLUSTER_SCOPED.get(request.group, ()):
        namespace = ""
    elif request.group in _CLUSTER_SCOPED:
        namespace = namespace or "default"
    return Target(_plural(request.kind), namespace)


def _plural(kind: str) -> str:
    """kubectl's guess, except that a Gateway makes gateways."""
    name = kind.lower()
    if name.endswith("endpoints"):
        return name
    if name.endswith("y") and not name.endswith(("ay", "ey", "oy", "uy")):
        return f"{name[:-1]}ies"
    return f"{name}es" if name.endswith("s") else f"{name}s"
