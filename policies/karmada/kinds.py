"""The kinds of Karmada's control plane."""

from policies.engine import Key, Kind, ObjectId, Ref

CLUSTER = Kind("cluster.karmada.io", "Cluster", "clusters", ("v1alpha1",))
POLICY = Kind("policy.karmada.io", "PropagationPolicy", "propagationpolicies", ("v1alpha1",), namespaced=True)
CLUSTER_POLICY = Kind("policy.karmada.io", "ClusterPropagationPolicy", "clusterpropagationpolicies", ("v1alpha1",))
OVERRIDE_POLICY = Kind("policy.karmada.io", "OverridePolicy", "overridepolicies", ("v1alpha1",), namespaced=True)
CLUSTER_OVERRIDE_POLICY = Kind("policy.karmada.io", "ClusterOverridePolicy", "clusteroverridepolicies", ("v1alpha1",))
BINDING = Kind("work.karmada.io", "ResourceBinding", "resourcebindings", ("v1alpha2", "v1alpha1"), namespaced=True)
CLUSTER_BINDING = Kind("work.karmada.io", "ClusterResourceBinding", "clusterresourcebindings", ("v1alpha2", "v1alpha1"))

STATEFUL_SET = Kind("apps", "StatefulSet", "statefulsets", ("v1",), namespaced=True)
DAEMON_SET = Kind("apps", "DaemonSet", "daemonsets", ("v1",), namespaced=True)
JOB = Kind("batch", "Job", "jobs", ("v1",), namespaced=True)
PRIORITY_CLASS = Kind("scheduling.k8s.io", "PriorityClass", "priorityclasses", ("v1",))

# `apiVersion` and `kind`.
Api = tuple[str, str]


def group_of(api_version: str) -> str:
    return api_version.rpartition("/")[0]


def policy_id(key: Key) -> ObjectId:
    """A key stands for a propagation policy of either kind, since only one of them has a namespace."""
    return Ref(POLICY if key[0] else CLUSTER_POLICY, key).id


def override_id(key: Key) -> ObjectId:
    return Ref(OVERRIDE_POLICY if key[0] else CLUSTER_OVERRIDE_POLICY, key).id
