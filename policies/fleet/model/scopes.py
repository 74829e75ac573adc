"""Whether a selected kind is known to have the other scope. usher has no discovery, so most kinds are unknown."""

from policies.kube.scopes import is_cluster_scoped

# A kind that is merely in a built-in group may be misspelt, or cluster-scoped and newer than usher.
_NAMESPACED = {
    "": (
        "ConfigMap",
        "Endpoints",
        "Event",
        "LimitRange",
        "PersistentVolumeClaim",
        "Pod",
        "PodTemplate",
        "ReplicationController",
        "ResourceQuota",
        "Secret",
        "Service",
        "ServiceAccount",
    ),
    "apps": ("ControllerRevision", "DaemonSet", "Deployment", "ReplicaSet", "StatefulSet"),
    "autoscaling": ("HorizontalPodAutoscaler",),
    "batch": ("CronJob", "Job"),
    "coordination.k8s.io": ("Lease",),
    "discovery.k8s.io": ("EndpointSlice",),
    "events.k8s.io": ("Event",),
    "networking.k8s.io": ("Ingress", "NetworkPolicy"),
    "policy": ("PodDisruptionBudget",),
    "rbac.authorization.k8s.io": ("Role", "RoleBinding"),
    "resource.k8s.io": ("ResourceClaim", "ResourceClaimTemplate"),
    "storage.k8s.io": ("CSIStorageCapacity",),
}


def is_namespaced(group: str, kind: str) -> bool:
    return kind in _NAMESPACED.get(group, ())


def has_other_scope(group: str, kind: str, namespace: str) -> bool:
    """Seen from an object in `namespace`, which is empty if that object is cluster-scoped."""
    return is_cluster_scoped(group, kind) if namespace else is_namespaced(group, kind)
