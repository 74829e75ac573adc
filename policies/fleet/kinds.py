"""KubeFleet's kinds. The stored version comes first: a v1 MemberCluster lacks `status.namespaces`."""

from typing import NamedTuple

from policies.engine import Key, Kind, ObjectId, Ref

GROUP = "placement.kubernetes-fleet.io"
_VERSIONS = ("v1beta1", "v1")
_WITH_ALPHA = (*_VERSIONS, "v1alpha1")

CLUSTER_PLACEMENT = Kind(GROUP, "ClusterResourcePlacement", "clusterresourceplacements", _VERSIONS)
PLACEMENT = Kind(GROUP, "ResourcePlacement", "resourceplacements", _VERSIONS, namespaced=True)
CLUSTER_BINDING = Kind(GROUP, "ClusterResourceBinding", "clusterresourcebindings", _VERSIONS)
BINDING = Kind(GROUP, "ResourceBinding", "resourcebindings", ("v1beta1",), namespaced=True)
CLUSTER_OVERRIDE = Kind(GROUP, "ClusterResourceOverride", "clusterresourceoverrides", _WITH_ALPHA)
OVERRIDE = Kind(GROUP, "ResourceOverride", "resourceoverrides", _WITH_ALPHA, namespaced=True)
CLUSTER_STRATEGY = Kind(GROUP, "ClusterStagedUpdateStrategy", "clusterstagedupdatestrategies", _WITH_ALPHA)
STRATEGY = Kind(GROUP, "StagedUpdateStrategy", "stagedupdatestrategies", _VERSIONS, namespaced=True)
CLUSTER_RUN = Kind(GROUP, "ClusterStagedUpdateRun", "clusterstagedupdateruns", _WITH_ALPHA)
RUN = Kind(GROUP, "StagedUpdateRun", "stagedupdateruns", _VERSIONS, namespaced=True)
MEMBER_CLUSTER = Kind("cluster.kubernetes-fleet.io", "MemberCluster", "memberclusters", _VERSIONS)


class KindPair(NamedTuple):
    """Most of KubeFleet's kinds exist once for the whole hub, and once for a namespace."""

    cluster_scoped: Kind
    namespaced: Kind

    def of(self, namespace: str) -> Kind:
        return self.namespaced if namespace else self.cluster_scoped

    def ref(self, key: Key) -> Ref:
        return Ref(self.of(key[0]), key)

    def includes(self, identity: ObjectId) -> bool:
        return identity.group == GROUP and identity.kind in (self.cluster_scoped.name, self.namespaced.name)


PLACEMENT_KINDS = KindPair(CLUSTER_PLACEMENT, PLACEMENT)
BINDING_KINDS = KindPair(CLUSTER_BINDING, BINDING)
OVERRIDE_KINDS = KindPair(CLUSTER_OVERRIDE, OVERRIDE)
STRATEGY_KINDS = KindPair(CLUSTER_STRATEGY, STRATEGY)
RUN_KINDS = KindPair(CLUSTER_RUN, RUN)
