"""The kinds of Karmada's control plane."""

from policies.engine import Kind

CLUSTER = Kind("cluster.karmada.io", "Cluster", "clusters", ("v1alpha1",))
POLICY = Kind("policy.karmada.io", "PropagationPolicy", "propagationpolicies", ("v1alpha1",), namespaced=True)
CLUSTER_POLICY = Kind("policy.karmada.io", "ClusterPropagationPolicy", "clusterpropagationpolicies", ("v1alpha1",))
BINDING = Kind("work.karmada.io", "ResourceBinding", "resourcebindings", ("v1alpha2", "v1alpha1"), namespaced=True)

# `apiVersion` and `kind`.
Api = tuple[str, str]
