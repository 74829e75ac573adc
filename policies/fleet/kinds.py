"""KubeFleet's kinds. The stored version comes first: a v1 MemberCluster lacks `status.namespaces`."""

from policies.engine import Kind

_GROUP = "placement.kubernetes-fleet.io"
_VERSIONS = ("v1beta1", "v1")
_OVERRIDE_VERSIONS = (*_VERSIONS, "v1alpha1")

CLUSTER_PLACEMENT = Kind(_GROUP, "ClusterResourcePlacement", "clusterresourceplacements", _VERSIONS)
PLACEMENT = Kind(_GROUP, "ResourcePlacement", "resourceplacements", _VERSIONS, namespaced=True)
CLUSTER_OVERRIDE = Kind(_GROUP, "ClusterResourceOverride", "clusterresourceoverrides", _OVERRIDE_VERSIONS)
OVERRIDE = Kind(_GROUP, "ResourceOverride", "resourceoverrides", _OVERRIDE_VERSIONS, namespaced=True)
MEMBER_CLUSTER = Kind("cluster.kubernetes-fleet.io", "MemberCluster", "memberclusters", _VERSIONS)
